"""A page of rhymes, laid out the same way for Discord and the terminal."""

from collections.abc import Iterator, Sequence

from core.rhymes.query import Rhyme, Rhymes

PAGE = 40
_TITLES = {"perfect": "Perfect", "multi": "Multi-syllable", "slant": "Slant", "phrase": "Phrases"}
_GUESSED, _LEARNED = "?", "\u2020"


def sections(found: Rhymes, page: Sequence[Rhyme]) -> Iterator[tuple[str, list[Rhyme]]]:
    """A title and its rhymes, for each reading and kind; the kind with the best rhyme first."""
    for number, reading in enumerate(found.readings):
        rhymes = [rhyme for rhyme in page if rhyme.reading == number]
        said = f", said {reading}" if len(found.readings) > 1 else ""
        for kind in dict.fromkeys(rhyme.kind for rhyme in rhymes):
            yield _TITLES[kind] + said, [rhyme for rhyme in rhymes if rhyme.kind == kind]


def listed(rhymes: Sequence[Rhyme]) -> Iterator[str]:
    """A row for each syllable count."""
    for size in dict.fromkeys(rhyme.syllables for rhyme in rhymes):
        texts = (
            r.text + _GUESSED * r.guessed + _LEARNED * r.learned
            for r in rhymes
            if r.syllables == size
        )
        yield f"{size} syl: {', '.join(texts)}"


def legend(page: Sequence[Rhyme]) -> list[str]:
    marks = [f"{_GUESSED} pronunciation guessed"] * any(rhyme.guessed for rhyme in page)
    marks += [f"{_LEARNED} learned from this bot's corpus"] * any(rhyme.learned for rhyme in page)
    return ["; ".join(marks)] if marks else []
