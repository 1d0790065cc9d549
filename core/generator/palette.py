"""The words that may be written inside a line, a column each, and what each costs."""

from collections.abc import Sequence

import numpy as np

from core.generator.network import MOST_SYLLABLES
from core.generator.subjects import shipped_subjects
from core.generator.vocabulary import COMMA, FIRST_WORD, LINE, UNKNOWN, Vocabulary
from core.model_files import Array
from core.resources import data_words
from core.sounds.syllables import WEAK
from core.text.blocked import is_profane, is_slur
from core.vectors import shipped_vectors

KEYWORD = UNKNOWN  # That token is never written, so its column is lent to each line's keyword.
NEVER = -1e9

_LEAST_USES = 4  # In the tuning verses.
_MOST_WORDS = 4000
_RARITY = 0.1  # How much of a word's own commonness is discounted, against bland lines.
_REPEAT = 6.0  # For a word, or a form of it, that the verse already has.
_WEAK_REPEAT = 1.0
_SUBJECT, _MOST_PULL = 9.0, 0.4
_FORMS = 5
_SLIPPERY = 7.0


class Palette:
    def __init__(self, vocabulary: Vocabulary) -> None:
        counts = vocabulary.counts
        ranked = np.argsort(-counts[FIRST_WORD:], kind="stable")[:_MOST_WORDS] + FIRST_WORD
        usable = [n for n in ranked if counts[n] >= _LEAST_USES and not is_slur(vocabulary.keys[n])]
        self.ids = np.array([LINE, KEYWORD, COMMA, *usable])
        self.syllables = vocabulary.syllables[self.ids]
        self.commonness = np.log((counts + 1) / (counts + 1).sum()).astype(np.float32)  # By id.
        self._column = np.full(len(vocabulary), KEYWORD)
        self._column[self.ids] = np.arange(len(self.ids))

        keys = [vocabulary.keys[n] for n in self.ids]
        self._profane = np.array([is_profane(key) for key in keys])
        self._subjects = shipped_subjects().vectors(keys)
        self._repeat = np.array(
            [_WEAK_REPEAT if key in WEAK else _REPEAT for key in keys], np.float32
        )
        self._repeat[:FIRST_WORD] = 0, 0, _REPEAT / 2
        self._forms = _forms(keys)

        fits = self.syllables <= np.arange(MOST_SYLLABLES + 1)[:, None]
        fits[:, [LINE, KEYWORD]] = fits[0] = False
        # By the syllables left: each word's bonus for being rare, if it fits at all.
        self.by_room = np.where(fits, self.rarity(self.ids), NEVER).astype(np.float32)
        self.by_room[0, LINE] = 0
        self.by_room[:, np.isin(keys, list(data_words("slippery-words.txt")))] -= _SLIPPERY

    def rarity(self, ids: Array) -> Array:
        bonus: Array = -_RARITY * self.commonness[ids]
        return bonus

    def leanings(self, used: Sequence[int], keyword: int, subject: Array, profanity: bool) -> Array:
        """What each column gains throughout one line."""
        gains: Array = _SUBJECT * np.minimum(self._subjects @ subject, _MOST_PULL)
        seen = self._forms[self._column[list(used)]].ravel()
        gains[seen[self._repeat[seen] == _REPEAT]] = -_REPEAT
        gains[:FIRST_WORD] = 0
        gains[self._profane & (not profanity)] = NEVER
        if keyword:
            gains[self._column[keyword]] = NEVER
        return gains

    def repeats(self, paths: Array) -> tuple[Array, Array]:
        """For lines so far, of shape (beams, words): the columns that would repeat, and their loss."""
        columns = self._forms[paths].reshape(len(paths), -1)
        return columns, -self._repeat[columns]


def _forms(keys: Sequence[str]) -> Array:
    """For each word, itself and a few that start alike and mean alike: teach, teacher, teaching."""
    forms = np.full((len(keys), _FORMS), KEYWORD)
    forms[:, 0] = np.arange(len(keys))
    alike: dict[str, list[int]] = {}
    for column, key in enumerate(keys):
        if column >= FIRST_WORD and key not in WEAK:
            alike.setdefault(key[:3], []).append(column)
    for columns in map(np.array, alike.values()):
        meanings = shipped_vectors().meanings(keys[column] for column in columns)
        likeness = meanings @ meanings.T - 2 * np.eye(len(columns))
        nearest = np.argsort(-likeness, axis=1)[:, : _FORMS - 1]
        close = np.take_along_axis(likeness, nearest, axis=1) > 0.6
        forms[columns, 1 : 1 + nearest.shape[1]] = np.where(close, columns[nearest], KEYWORD)
    return forms
