"""The paper's source of rhymes: what the lines beside a line end in."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from core.scheme.lattice import earlier_pairs
from core.scheme.sound_model import LOOSE, SoundModel
from core.scheme.sound_training import Verses, expectations, stops_of
from core.sounds.pronouncer import syllables
from core.text.blocked import is_slur
from core.text.line import AD_LIBS, DANGLING
from core.text.words import is_latin

LONGEST_PHRASE = 3
_LEAST_RATIO = 0.5


class Sighting(NamedTuple):
    """Two lines of a verse that the labeler hears as rhyming."""

    verse: int
    earlier: list[str]  # Each line's last words.
    later: list[str]
    strength: float  # Less for lines further apart.


def sightings(model: SoundModel, verses: Iterable[Sequence[str]]) -> Iterator[Sighting]:
    source, done = map(stops_of, verses), 0
    while some := list(islice(source, 2000)):
        batch, stops = Verses.of(model, some), [line for verse in some for line in verse]
        sizes = np.diff(batch.bounds)
        verse_of, item, stop = (
            np.repeat(np.arange(len(some)), sizes),
            batch.endings.item,
            batch.endings.stop,
        )
        for places, heard, expected in expectations(model, batch):
            chance = expected.links()[earlier_pairs(places)[0]]
            best = heard.best[LOOSE, (chance > 0.5) & (heard.score[LOOSE] > _LEAST_RATIO)]
            left, right = heard.left[best], heard.right[best]
            columns = verse_of[item[left]] + done, item[left], stop[left], item[right], stop[right]
            for verse, a, way_a, b, way_b in zip(*(c.tolist() for c in columns), strict=True):
                if stops[a] and stops[b]:
                    yield Sighting(verse, stops[a][way_a], stops[b][way_b], 1 / (b - a))
        done += len(some)


def matches(query: Sequence[str], neighbour: Sequence[str]) -> Iterator[tuple[str, str]]:
    """(query, rhyme) texts: the two last words, and phrases with as many syllables as each other."""
    if query[-1] != neighbour[-1]:
        yield query[-1], neighbour[-1]
    theirs = _tails(neighbour)
    for size, text in _tails(query).items():
        if (
            size in theirs
            and " " in text + theirs[size]
            and text.split()[0] != theirs[size].split()[0]
        ):
            yield text, theirs[size]


def _tails(keys: Sequence[str]) -> dict[int, str]:
    """The last one, two and three words, by their syllables, up to four."""
    tails, size = {}, 0
    for count in range(1, min(len(keys), LONGEST_PHRASE) + 1):
        size += syllables(keys[-count])
        if size > 4:
            break
        if count == 1 or keys[-count] not in DANGLING:
            tails[size] = " ".join(keys[-count:])
    return tails


def can_offer(text: str) -> bool:
    """Whether a word or phrase is fit to be offered as a rhyme at all."""
    keys = text.split()
    last = keys[-1]
    if last in DANGLING or last in AD_LIBS or len(last) < 2 or len(text) > 40:
        return False
    return all(
        is_latin(k) and k.replace("'", "").replace(".", "").isalpha() and not is_slur(k)
        for k in keys
    )
