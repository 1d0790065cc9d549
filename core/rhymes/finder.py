"""RhymeFinder: from a query's candidates to the list that a person sees."""

from collections.abc import Iterator, Sequence

import numpy as np

from core.audience import Audience
from core.model_files import Array
from core.rhymes.book import Book
from core.rhymes.candidates import KINDS, MULTI, PERFECT, PHRASE, Candidates, Search
from core.rhymes.quality import quality
from core.rhymes.query import Rhyme, RhymeQuery, Rhymes
from core.rhymes.repeats import is_repeat
from core.scheme.sound_model import SoundModel
from core.sounds.endings import DEPTH
from core.sounds.pronouncer import pronounce
from core.text.words import keys as keys_of
from core.vectors import shipped_vectors

MIN_QUALITY = 0.2
_TOPIC = 14.0


class RhymeFinder:
    def __init__(self, model: SoundModel, book: Book) -> None:
        self.model, self.book = model, book
        self.search = Search(model, book)

    def find(self, query: RhymeQuery, audience: Audience, limit: int) -> Rhymes:
        keys = keys_of(query.word)[-DEPTH:]
        found, said = self.search(keys, audience)
        guessed = pronounce(keys[-1]).guessed and keys[-1] not in self.model.heard_as
        notes = [f"The pronunciation is guessed: {said[0]}."] * guessed
        if query.kind:
            found = found.where(found.kind == KINDS.index(query.kind))
        if query.syllables:
            found = found.where(self.book.entries["syllables"][found.entry] == query.syllables)
        topic = shipped_vectors().topic(keys_of(query.about)) if query.about else None
        if topic is not None:
            found = self._by_topic(found, topic)
        elif query.about:
            notes.append("I don't know that topic, so these are in their usual order.")

        least = MIN_QUALITY if query.min_quality is None else query.min_quality
        rhymes = self._listed(found.best_first(), keys, least, limit, by_topic=topic is not None)
        if not rhymes:
            filtered = query.kind or query.syllables or query.min_quality
            advice = "Nothing passes those filters; try loosening them."
            notes.append(advice if filtered else "I know no rhyme for that.")
        return Rhymes(rhymes, said, guessed, notes)

    def _by_topic(self, found: Candidates, topic: Array) -> Candidates:
        found = found.where(found.ratio > 2)
        last_words = (self.book.texts[entry].rpartition(" ")[2] for entry in found.entry.tolist())
        nearness = np.maximum(shipped_vectors().meanings(last_words) @ topic, 0)
        return found._replace(score=0.5 * found.score + 0.3 * found.ratio + _TOPIC * nearness)

    def _listed(
        self, found: Candidates, keys: Sequence[str], least: float, limit: int, *, by_topic: bool
    ) -> list[Rhyme]:
        seen: set[str] = set()
        reserved: dict[int, Iterator[Rhyme]] = {}
        for places, chosen in () if by_topic else _reservations(found, keys, limit):
            reserved |= dict.fromkeys(places, self._offers(found.where(chosen), keys, least, seen))
        rest = self._offers(found, keys, least, seen)
        scores = np.exp((found.score[:limit] - found.score[:1]) / 4).round(3).tolist()
        rhymes: list[Rhyme] = []
        for place, score in enumerate(scores):
            if rhyme := next(reserved.get(place, rest), None) or next(rest, None):
                rhymes.append(rhyme._replace(score=score))
        return rhymes

    def _offers(
        self, found: Candidates, keys: Sequence[str], least: float, seen: set[str]
    ) -> Iterator[Rhyme]:
        """In order, those that are not yet `seen`, are no mere repeat and pass the quality threshold."""
        heard_as = self.model.heard_as
        ours = " ".join(heard_as.get(key, key) for key in keys)
        sizes, guesses = self.book.entries["syllables"], self.book.entries["guessed"]
        for entry, kind, learned, reading in zip(
            found.entry, found.kind, found.learned, found.reading, strict=True
        ):
            text = self.book.texts[entry]
            if text in seen or is_repeat(keys, text.split()):
                continue
            if (likeness := round(quality(ours, heard_as.get(text, text)), 2)) >= least:
                seen.add(text)
                guessed = bool(guesses[entry]) and text not in heard_as
                about = int(sizes[entry]), 0, likeness, guessed, bool(learned), int(reading)
                yield Rhyme(self.book.shown[entry], KINDS[kind], *about)


def _reservations(
    found: Candidates, keys: Sequence[str], limit: int
) -> Iterator[tuple[range, Array]]:
    """Places in the list for the kinds that people look for, however rarely each word is used."""
    readings = int(found.reading.max(initial=0)) + 1
    for reading in range(readings):
        yield (
            range(1 + reading, 24, 5 - readings),
            (found.kind == PERFECT) & (found.reading == reading),
        )
    yield range(0, limit, 2) if len(keys) > 1 else range(7, limit, 8), found.kind == PHRASE
    beats = sum(phone[-1] in "12" for phone in pronounce(keys[-1]).readings[0])
    if len(keys) == 1 and beats > 1:
        yield range(3), (found.kind == MULTI) & (found.ratio > 4)
