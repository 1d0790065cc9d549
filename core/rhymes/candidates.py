"""Everything in the book that rhymes with a query, scored by sound, by use and by attested pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.audience import Audience
from core.model_files import Array
from core.rhymes.book import Book
from core.rhymes.query import RhymeKind
from core.scheme.sound_model import LOOSE, SoundModel
from core.sounds import measure
from core.sounds.endings import DEPTH, Sounds
from core.sounds.respelling import respell
from core.sounds.syllables import PROMOTED, VOWELS, WEAK, end_readings

KINDS: tuple[RhymeKind, ...] = (*measure.KINDS, "phrase")
PERFECT, MULTI, SLANT, PHRASE = range(len(KINDS))

_LEAST_RATIO = 1.0
_BY_SOUND = 150.0  # The search by sound counts for as much as this many attested rhymes.
_SHARPNESS, _USE = 1.3, 0.85  # The powers of the ratio, and of how often an entry ends a line.
_PHRASE_USE = 0.05
_LEARNED = 8.0  # What one member's use counts for, against one line of the shipped statistics.
_WRENCHED = 1.2  # What it costs to need a stress that speech does not give: "histoREE".
_BLURRED = (VOWELS.index("AX"), VOWELS.index("ER"))


class Candidates(NamedTuple):
    entry: Array
    ratio: Array  # By the one measure.
    score: Array
    kind: Array  # Indices into KINDS.
    same_vowel: Array  # Whether the last stressed vowels are the very same.
    learned: Array
    reading: Array

    def where(self, chosen: Array) -> "Candidates":
        return Candidates(*(column[chosen] for column in self))

    def best_first(self) -> "Candidates":
        return self.where((-self.score).argsort(kind="stable"))


class Search:
    def __init__(self, model: SoundModel, book: Book) -> None:
        self._model, self._book = model, book
        self._ways, self._item = Sounds(*book.endings.sounds), book.endings.item
        self._is_phrase, self._size = (
            book.entries["words"] > 1,
            book.entries["syllables"][self._item],
        )
        self._use = book.entries["count"] ** _USE * np.where(self._is_phrase, _PHRASE_USE, 1)
        # The ways of words, and of phrases, by their last stressed vowel.
        on_vowel = [
            np.flatnonzero(self._ways.anchor_family == vowel) for vowel in range(len(VOWELS))
        ]
        self._words = [ways[~self._is_phrase[self._item[ways]]] for ways in on_vowel]
        self._word_sounds = [book.endings.sounds.take(ways, axis=1) for ways in self._words]
        self._phrases = [ways[self._is_phrase[self._item[ways]]] for ways in on_vowel]

    def __call__(self, keys: Sequence[str], audience: Audience) -> tuple[Candidates, list[str]]:
        """What this audience may see, and the query's readings."""
        ours = self._model.endings([[keys]]).sounds
        groups, said = _readings(keys, Sounds(*ours), self._model.heard_as.get(keys[-1], keys[-1]))
        pairs = self._book.pairs_of(" ".join(keys), audience.scope)
        parts = [
            self._for_reading(ours[:, ways], len(keys) > 1, pairs, audience, n)
            for n, ways in enumerate(groups)
        ]
        return Candidates(*map(np.concatenate, zip(*parts, strict=True))), said

    def _for_reading(
        self, ours: Array, is_phrase: bool, pairs: Array, audience: Audience, reading: int
    ) -> Candidates:
        entries = self._book.entries
        attested = self._book.endings.first[pairs["entry"][~self._is_phrase[pairs["entry"]]]]
        found = [self._for_way(ours[:, [n]], is_phrase, attested) for n in range(ours.shape[1])]
        entry, ratio, kind, same_vowel = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-ratio, entry))
        order = order[np.diff(entry[order], prepend=-1) > 0]  # Each entry's best way.
        allowed = self._book.visible(entries["scope"][entry[order]], audience.scope)
        order = order[allowed & (audience.profanity | ~entries["profane"][entry[order]])]
        entry, ratio = entry[order], ratio[order]

        chance = np.exp(_SHARPNESS * ratio) * self._use[entry]
        chance *= _BY_SOUND / max(chance.sum(), 1e-9)
        pairs = pairs[np.isin(pairs["entry"], entry)]
        place, learned = np.searchsorted(entry, pairs["entry"]), entries["learned"][entry]
        np.add.at(chance, place, pairs["count"] * np.where(pairs["learned"], _LEARNED, 1))
        learned[place[pairs["learned"]]] = True
        score = np.log(chance / max(chance.sum(), 1e-9))
        return Candidates(
            entry,
            ratio,
            score,
            kind[order],
            same_vowel[order],
            learned,
            np.full(len(entry), reading),
        )

    def _for_way(
        self, ours: Array, is_phrase: bool, attested: Array
    ) -> tuple[Array, Array, Array, Array]:
        """Words on the same vowel, attested words on other vowels, and phrases."""
        way, theirs = Sounds(*ours[:, 0]), self._ways
        phrases, blurred = self._whole_run(way, is_phrase)
        extra = np.concatenate(
            [attested[theirs.anchor_family[attested] != way.anchor_family], phrases]
        )
        ways = np.concatenate([self._words[way.anchor_family], extra])
        sounds = np.hstack(
            [self._word_sounds[way.anchor_family], self._book.endings.sounds.take(extra, axis=1)]
        )
        ratio = measure.score(self._model.weights[LOOSE], measure.features(ours, sounds))
        kind, first = measure.kinds(ours, sounds), len(ways) - len(phrases)
        # A phrase has already matched every vowel, so its consonants count for less.
        kind[first:], ratio[first:] = PHRASE, 4.5 + ratio[first:] / 3 - 1.5 * blurred
        heard = Sounds(*sounds)
        wrenched = (heard.stress0 == PROMOTED) & ((self._size[ways] > 1) | (kind != PERFECT))
        ratio -= _WRENCHED * wrenched
        kind[wrenched & (kind != PHRASE)] = SLANT
        kept = ratio > _LEAST_RATIO
        return self._item[ways[kept]], ratio[kept], kind[kept], heard.anchor[kept] == way.anchor

    def _whole_run(self, way: Sounds, is_phrase: bool) -> tuple[Array, Array]:
        """Phrases with the query's vowels from its first stress on, and how loosely each fits."""
        ours = [way.family0, way.family1, way.family2, way.family3]
        stressed = [way.stress0, way.stressed1, way.stressed2, way.stressed3]
        size = max((n + 1 for n in range(DEPTH) if stressed[n]), default=0)
        if size < 2 and is_phrase:
            size = int(np.count_nonzero(ours[:2]))
        theirs, ways = self._ways, self._phrases[way.anchor_family][: None if size > 1 else 0]
        sizes = self._size[ways]
        ways = ways[(sizes >= size) & (sizes <= size + 1) & (theirs.depth[ways] == way.depth)]
        blurred = (self._size[ways] > size) * 0.7
        columns = (theirs.family0, theirs.family1, theirs.family2, theirs.family3)
        for vowel, column in zip(ours[:size], columns, strict=False):
            vowels = column[ways]
            kept = np.isin(vowels, _BLURRED) if vowel in _BLURRED else vowels == vowel
            ways, blurred = ways[kept], (blurred + (vowels != vowel))[kept]
        return ways, blurred


def _readings(keys: Sequence[str], heard: Sounds, spoken: str) -> tuple[list[Array], list[str]]:
    """The query's ways, grouped and respelt. Another stressed vowel is another reading: wind, live."""
    sounds = end_readings(spoken)
    if keys[-1] in WEAK or spoken != keys[-1]:
        strong = (heard.stress0 > 0) | (len(keys) > 1) | (not heard.stress0.any())
        return [np.flatnonzero(strong)], [respell(sounds[0])]
    beat = np.where(heard.stress0 == PROMOTED, np.roll(heard.anchor_family, 1), heard.anchor_family)
    groups = [np.flatnonzero(beat == vowel) for vowel in dict.fromkeys(beat.tolist())][:2]
    return groups, [respell(sounds[ways[0]]) for ways in groups]
