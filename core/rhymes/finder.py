"""RhymeFinder: rank the book by sound, by use, and by what lines were really rhymed with."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.audience import Audience
from core.model_files import Array
from core.rhymes.book import Book
from core.rhymes.quality import quality
from core.rhymes.query import Rhyme, RhymeKind, RhymeQuery, Rhymes
from core.rhymes.repeats import is_repeat
from core.scheme.sound_model import LOOSE, SoundModel
from core.sounds import measure
from core.sounds.endings import DEPTH, Sounds
from core.sounds.pronouncer import pronounce
from core.sounds.respelling import respell
from core.sounds.syllables import PROMOTED, VOWELS, WEAK, end_readings
from core.text.words import keys as keys_of
from core.vectors import shipped_vectors

MIN_QUALITY = 0.2
_LEAST_RATIO = 1.0
_BY_SOUND = 150.0  # The search by sound counts for as much as this many attested rhymes.
_SHARPNESS = 1.3
_USE = 0.85
_LEARNED = 8.0  # What one member's use counts for, against one line of the shipped statistics.
_WRENCHED = 1.2  # What it costs to need a stress that speech does not give: "histoREE".
_TOPIC = 14.0
_BLURRED = [VOWELS.index("AX"), VOWELS.index("ER")]
_CONSIDERED = 3000


class Candidates(NamedTuple):
    """Entries of the book that rhyme with one reading of a query."""

    entry: Array
    ratio: Array  # By the one measure.
    score: Array
    kind: Array  # Indices into KINDS.
    same_vowel: Array  # Whether the last stressed vowels are the very same.
    learned: Array
    reading: Array

    def where(self, chosen: Array) -> "Candidates":
        return Candidates(*(column[chosen] for column in self))


KINDS: tuple[RhymeKind, ...] = (*measure.KINDS, "phrase")
_PERFECT, _MULTI, _SLANT, _PHRASE = range(len(KINDS))


class RhymeFinder:
    def __init__(self, model: SoundModel, book: Book) -> None:
        self.model, self.book = model, book
        self._ways, self._item = Sounds(*book.endings.sounds), book.endings.item
        self._is_phrase = (book.entries["words"] > 1)[self._item]
        self._size = book.entries["syllables"][self._item]

    def find(self, query: RhymeQuery, audience: Audience, limit: int) -> Rhymes:
        keys = keys_of(query.word)[-DEPTH:]
        found, said = self.candidates(keys, audience)
        guessed = pronounce(keys[-1]).guessed and keys[-1] not in self.model.heard_as
        notes = [f"The pronunciation is guessed: {said[0]}."] * guessed
        if query.kind:
            found = found.where(found.kind == KINDS.index(query.kind))
        if query.syllables:
            found = found.where(self.book.entries["syllables"][found.entry] == query.syllables)
        found = found.where((-found.score).argsort(kind="stable")[:_CONSIDERED])
        topic = shipped_vectors().topic(keys_of(query.about)) if query.about else None
        if topic is not None:
            found = self._by_topic(found, topic)
        elif query.about:
            notes.append("I don't know that topic, so these are in their usual order.")

        least = MIN_QUALITY if query.min_quality is None else query.min_quality
        rhymes = self._best(found, keys, least, limit, lifted=topic is None)
        if not rhymes:
            filtered = query.kind or query.syllables or query.min_quality
            notes.append(
                "Nothing passes those filters; try loosening them."
                if filtered
                else "I know no rhyme for that."
            )
        return Rhymes(rhymes, said, guessed, notes)

    def candidates(self, keys: Sequence[str], audience: Audience) -> tuple[Candidates, list[str]]:
        """Everything that rhymes and that this audience may see, and the query's readings."""
        ours = self.model.endings([[keys]]).sounds
        groups, said = _readings(keys, Sounds(*ours), self.model.heard_as.get(keys[-1], keys[-1]))
        pairs = self.book.pairs_of(" ".join(keys), audience.scope)
        parts = [
            self._for_reading(ours[:, ways], keys, pairs, audience, n)
            for n, ways in enumerate(groups)
        ]
        return Candidates(*map(np.concatenate, zip(*parts, strict=True))), said

    def _for_reading(
        self, ours: Array, keys: Sequence[str], pairs: Array, audience: Audience, reading: int
    ) -> Candidates:
        book = self.book
        attested = np.bincount(
            pairs["entry"],
            pairs["count"] * np.where(pairs["learned"], _LEARNED, 1),
            len(book.texts),
        )
        found = [
            self._for_way(ours[:, [n]], len(keys) > 1, attested > 0) for n in range(ours.shape[1])
        ]
        entry, ratio, kind, same_vowel = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-ratio, entry))
        order = order[np.diff(entry[order], prepend=-1) > 0]  # Each entry's best way.
        about = book.entries[entry[order]]
        order = order[
            book.visible(about["scope"], audience.scope) & (audience.profanity | ~about["profane"])
        ]
        entry, ratio, about = entry[order], ratio[order], book.entries[entry[order]]

        by_sound = (
            np.exp(_SHARPNESS * ratio)
            * about["count"] ** _USE
            * np.where(about["words"] > 1, 0.05, 1)
        )
        chance = _BY_SOUND * by_sound / max(by_sound.sum(), 1e-9) + attested[entry]
        learned = about["learned"] | np.isin(entry, pairs["entry"][pairs["learned"]])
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
        way, theirs = Sounds(*ours[:, 0]), self._ways
        words = (
            (theirs.anchor_family == way.anchor_family) | attested[self._item]
        ) & ~self._is_phrase
        phrases, blurred = self._whole_run(way, is_phrase)
        ways = np.concatenate([np.flatnonzero(words), phrases])
        sounds = self.book.endings.sounds.take(ways, axis=1)
        ratio = measure.score(self.model.weights[LOOSE], measure.features(ours, sounds))
        kind = measure.kinds(ours, sounds)
        first = len(ways) - len(phrases)
        kind[first:], ratio[first:] = _PHRASE, 4.5 + ratio[first:] / 3 - 1.5 * blurred
        wrenched = (theirs.stress0[ways] == PROMOTED) & (
            (self._size[ways] > 1) | (kind != _PERFECT)
        )
        ratio -= _WRENCHED * wrenched
        kind[wrenched & (kind != _PHRASE)] = _SLANT
        same_vowel = theirs.anchor[ways] == way.anchor
        kept = ratio > _LEAST_RATIO
        return self._item[ways[kept]], ratio[kept], kind[kept], same_vowel[kept]

    def _whole_run(self, way: Sounds, is_phrase: bool) -> tuple[Array, Array]:
        """Phrases with the query's vowels from its first stress on, and how many weak ones differ."""
        ours = [way.family0, way.family1, way.family2, way.family3]
        stressed = [way.stress0 > 0, way.stressed1, way.stressed2, way.stressed3]
        size = max((n + 1 for n in range(DEPTH) if stressed[n]), default=0)
        if size < 2 and is_phrase:
            size = int(np.count_nonzero(ours[:2]))
        theirs = self._ways
        near = (
            self._is_phrase
            & (self._size >= size)
            & (self._size <= size + 1)
            & (theirs.depth == way.depth)
        )
        ways = np.flatnonzero(near & (theirs.anchor_family == way.anchor_family) & (size > 1))
        blurred = (self._size[ways] > size) * 0.7
        for vowel, column in zip(
            ours[:size],
            (theirs.family0, theirs.family1, theirs.family2, theirs.family3),
            strict=False,
        ):
            differs = column[ways] != vowel
            kept = ~differs | (np.isin(column[ways], _BLURRED) & (vowel in _BLURRED))
            ways, blurred = ways[kept], (blurred + differs)[kept]
        return ways, blurred

    def _by_topic(self, found: Candidates, topic: Array) -> Candidates:
        found = found.where(found.ratio > 2)
        last_words = (self.book.texts[entry].rpartition(" ")[2] for entry in found.entry.tolist())
        nearness = np.maximum(shipped_vectors().meanings(last_words) @ topic, 0)
        found = found._replace(score=0.5 * found.score + 0.3 * found.ratio + _TOPIC * nearness)
        return found.where((-found.score).argsort(kind="stable"))

    def _best(
        self, found: Candidates, keys: Sequence[str], least: float, limit: int, *, lifted: bool
    ) -> list[Rhyme]:
        """The top of the list. Rarer kinds that users look for are given places near it."""
        seen: set[str] = set()
        reserved: dict[int, Iterator[Rhyme]] = {}
        if lifted:
            readings = np.unique(found.reading)
            for reading in readings:
                perfect = found.where((found.kind == _PERFECT) & (found.reading == reading))
                reserved |= dict.fromkeys(
                    range(1 + reading, min(limit, 24), 3 if len(readings) > 1 else 4),
                    self._offers(perfect, keys, least, seen),
                )
            phrases = self._offers(found.where(found.kind == _PHRASE), keys, least, seen)
            reserved |= dict.fromkeys(
                range(0, limit, 2) if len(keys) > 1 else range(7, limit, 8), phrases
            )
            multis = self._offers(
                found.where((found.kind == _MULTI) & (found.ratio > 4)), keys, least, seen
            )
            if (
                len(keys) == 1
                and sum(phone[-1] in "12" for phone in pronounce(keys[-1]).readings[0]) > 1
            ):
                reserved |= dict.fromkeys((0, 1, 2), multis)
        rest, top = self._offers(found, keys, least, seen), found.score.max(initial=-np.inf)
        rhymes: list[Rhyme] = []
        while len(rhymes) < limit and (
            rhyme := next(reserved.get(len(rhymes), rest), None) or next(rest, None)
        ):
            rhymes.append(rhyme)
        scores = np.exp((np.sort(found.score)[::-1][: len(rhymes)] - top) / 4)
        return [
            rhyme._replace(score=round(score, 3))
            for rhyme, score in zip(rhymes, scores.tolist(), strict=True)
        ]

    def _offers(
        self, found: Candidates, keys: Sequence[str], least: float, seen: set[str]
    ) -> Iterator[Rhyme]:
        heard_as = self.model.heard_as
        ours = " ".join(heard_as.get(key, key) for key in keys)
        for entry, _, _, kind, _, learned, reading in zip(*found, strict=True):
            text, about = self.book.texts[entry], self.book.entries[entry]
            if text in seen or is_repeat(keys, text.split()):
                continue
            likeness = quality(ours, heard_as.get(text, text))
            if likeness >= least:
                seen.add(text)
                size, guessed = (
                    int(about["syllables"]),
                    bool(about["guessed"]) and text not in heard_as,
                )
                yield Rhyme(
                    self.book.shown[entry],
                    KINDS[kind],
                    size,
                    0,
                    round(likeness, 2),
                    guessed,
                    bool(learned),
                    int(reading),
                )


def _readings(keys: Sequence[str], heard: Sounds, spoken: str) -> tuple[list[Array], list[str]]:
    """The query's ways, grouped and respelt. Another stressed vowel is another reading: wind, live."""
    sounds = end_readings(spoken)
    if keys[-1] in WEAK or spoken != keys[-1]:
        strong = (heard.stress0 > 0) | (len(keys) > 1) | (not heard.stress0.any())
        return [np.flatnonzero(strong)], [respell(sounds[0])]
    beat = np.where(heard.stress0 == PROMOTED, np.roll(heard.anchor_family, 1), heard.anchor_family)
    groups = [np.flatnonzero(beat == vowel) for vowel in dict.fromkeys(beat.tolist())][:2]
    return groups, [respell(sounds[ways[0]]) for ways in groups]
