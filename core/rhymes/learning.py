"""Add a corpus's own words, phrases and rhymes to the book, keeping private what one member used."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from heapq import nlargest
from typing import TypeVar

from core.audience import Member
from core.rhymes.book import EVERYWHERE, Book, Entry, Pair
from core.rhymes.neighbours import can_offer, matches, sightings
from core.rhymes.phrases import is_phrase_shaped
from core.scheme.sound_model import SoundModel

K = TypeVar("K", bound=Hashable)

_MOST_ENTRIES, _MOST_PAIRS = 40_000, 400_000
_ENTRY_USES = 6.0  # What one use in the corpus counts for, beside the shipped counts.


class _Uses(defaultdict[K, float]):
    """How often each thing was used. A member counts once, however often they repeat it."""

    def __init__(self) -> None:
        super().__init__(float)
        self.members: dict[K, set[Member]] = defaultdict(set)

    def add(self, thing: K, author: Member | None, weight: float) -> None:
        if author is None:
            self[thing] += weight
        else:
            self.members[thing].add(author)

    def scoped(self, most: int) -> Iterator[tuple[K, float, str]]:
        """What an import or two members used is for everyone; the rest stays where it came from."""
        for thing, members in self.members.items():
            users = len({member.user for member in members})
            for scope in (
                [EVERYWHERE] if users > 1 or thing in self else sorted({m.scope for m in members})
            ):
                yield thing, users + self.get(thing, 0), scope
        for thing in nlargest(most, self.keys() - self.members.keys(), key=lambda t: (self[t], t)):
            yield thing, self[thing], EVERYWHERE


def learn(
    book: Book, model: SoundModel, verses: Sequence[tuple[Member | None, Sequence[str]]]
) -> Book:
    texts: _Uses[str] = _Uses()
    pairs: _Uses[tuple[str, str]] = _Uses()
    fit: dict[str, bool] = {}
    for seen in sightings(model, (lines for _, lines in verses)):
        author = verses[seen.verse][0]
        for pair in (*matches(seen.earlier, seen.later), *matches(seen.later, seen.earlier)):
            for text in pair:
                if text not in fit:
                    fit[text] = can_offer(text) and (
                        " " not in text or is_phrase_shaped(text.split())
                    )
            if fit[pair[0]] and fit[pair[1]]:
                pairs.add(pair, author, seen.strength / 2)
                texts.add(pair[1], author, seen.strength / 2)
    entries = [
        Entry(
            text,
            text.replace(".", "").upper() if text.endswith(".") and " " not in text else text,
            uses * _ENTRY_USES / (1 + uses / 20),
            scope,
        )
        for text, uses, scope in texts.scoped(_MOST_ENTRIES)
        if text not in book.rows
    ]
    found = [
        Pair(query, rhyme, uses, scope) for (query, rhyme), uses, scope in pairs.scoped(_MOST_PAIRS)
    ]
    return book.extended(entries, found, model.heard_as, learned=True)
