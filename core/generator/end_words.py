"""Which words a generated line may end on, so that its rhyme is unmistakable."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from core.audience import Audience
from core.generator.subjects import shipped_subjects
from core.generator.vocabulary import Vocabulary
from core.model_files import Array
from core.rhymes.candidates import MULTI
from core.rhymes.finder import RhymeFinder
from core.sounds.pronouncer import Phones, pronounce
from core.sounds.syllables import WEAK
from core.text.blocked import is_profane
from core.vectors import shipped_vectors

_CLEAR, _AUDIBLE = 4.0, 2.0  # Log ratios: what is wanted, and what will do where rhymes are scarce.
_PLENTY = 12
_MULTI_BONUS = 1.5
_LEAST_USES = 4
_MERGED = {"AA", "AO"}


@lru_cache(maxsize=2**15)
def beat(key: str) -> str:
    """A word's last stressed vowel, in its usual reading."""
    readings = pronounce(key).readings
    return _beat(readings[0]) if readings else ""


def _beat(phones: Phones) -> str:
    vowels = [phone for phone in phones if phone[-1].isdigit()]
    return next((vowel for vowel in reversed(vowels) if vowel[-1] != "0"), vowels[-1])[:-1]


class EndWords:
    def __init__(self, vocabulary: Vocabulary, finder: RhymeFinder) -> None:
        self.finder = finder
        self._usable = np.array(
            [
                uses >= _LEAST_USES and key in finder.book.rows and key not in WEAK
                and len(set(map(_beat, pronounce(key).readings))) == 1
                for key, uses in zip(vocabulary.keys, vocabulary.counts, strict=True)
            ]
        )  # fmt: skip
        self._profane = np.array([is_profane(key) for key in vocabulary.keys])
        self.meanings = shipped_vectors().meanings(vocabulary.keys)
        self.subjects = shipped_subjects().vectors(vocabulary.keys)
        self._id_of_entry = np.array(vocabulary.encode(finder.book.texts))
        self._beats = np.array(
            [beat(key) if ok else "" for key, ok in zip(vocabulary.keys, self._usable, strict=True)]
        )

    def free(self, audience: Audience, unlike: Sequence[str] = ()) -> Array:
        """The ids that can start a new rhyme, on another vowel than those of the words `unlike`."""
        taken = {beat(key) for key in unlike}
        taken |= _MERGED if taken & _MERGED else set()
        allowed = self._usable & (audience.profanity | ~self._profane)
        return np.flatnonzero(allowed & ~np.isin(self._beats, list(taken)))

    def rhyming(self, keys: Sequence[str], audience: Audience) -> tuple[Array, Array]:
        """The ids that rhyme with a line's last words, and a bonus for how well."""
        found, _ = self.finder.search(keys, audience)
        ids = self._id_of_entry[found.entry]
        spoken = [self.finder.model.heard_as.get(key, key) for key in keys]
        beats = [beat(spoken[-1])]
        if spoken[-1] in WEAK:  # "hit me" may rhyme on either word.
            beats += [beat(key) for key in spoken[-2:-1]]
        kept = self._usable[ids] & (found.reading == 0) & np.isin(self._beats[ids], beats)
        clear = kept & (found.ratio > _CLEAR) & found.same_vowel
        kept = clear if clear.sum() >= _PLENTY else kept & (found.ratio > _AUDIBLE)
        bonus = np.minimum(found.ratio, 6) + _MULTI_BONUS * (found.kind == MULTI)
        return ids[kept], bonus[kept]
