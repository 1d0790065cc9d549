"""The rhyme book: every word and phrase that may be offered, and what each has been rhymed with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core import model_files
from core.audience import Audience
from core.model_files import Array, Arrays
from core.sounds.endings import Endings
from core.sounds.pronouncer import pronounce, syllables
from core.text.blocked import is_profane

ENTRY = np.dtype([("count", "f4"), ("syllables", "i1"), ("words", "i1"), ("guessed", "?"),
                  ("profane", "?"), ("scope", "i4"), ("learned", "?")])  # fmt: skip
PAIR = np.dtype(
    [("query", "i4"), ("entry", "i4"), ("count", "f4"), ("scope", "i4"), ("learned", "?")]
)
EVERYWHERE = ""


class Entry(NamedTuple):
    text: str  # Keys joined by spaces.
    shown: str
    uses: float  # At the end of a line.
    scope: str = EVERYWHERE


class Pair(NamedTuple):
    query: str
    rhyme: str
    uses: float
    scope: str = EVERYWHERE


@dataclass(frozen=True)
class Book:
    texts: list[str]  # A text that is private to two scopes has an entry for each.
    shown: list[str]
    entries: Array
    endings: Endings
    queries: list[str]
    pairs: Array  # Sorted by query; `entry` is the first entry with that text.
    scopes: list[str]

    @classmethod
    def empty(cls) -> "Book":
        return cls([], [], np.zeros(0, ENTRY), Endings.of([]), [], np.zeros(0, PAIR), [EVERYWHERE])

    def extended(
        self,
        entries: Sequence[Entry],
        pairs: Sequence[Pair],
        heard_as: Mapping[str, str],
        *,
        learned: bool,
    ) -> "Book":
        """With more entries and pairs. A pair whose rhyme has no entry is left out."""
        scopes, queries = model_files.numbered(self.scopes), dict(self._queries)
        rows = []
        for entry in entries:
            keys = [heard_as.get(key, key) for key in entry.text.split()]
            guessed = any(pronounce(key).guessed for key in entry.text.split())
            size, profane = sum(map(syllables, keys)), any(map(is_profane, entry.text.split()))
            scope = scopes.setdefault(entry.scope, len(scopes))
            rows.append((entry.uses, size, len(keys), guessed, profane, scope, learned))
        texts = [entry.text for entry in entries]
        book = replace(
            self,
            texts=self.texts + texts,
            shown=self.shown + [entry.shown for entry in entries],
            entries=np.concatenate([self.entries, np.array(rows, ENTRY)]),
            endings=Endings.joined(
                [self.endings, Endings.of(([t.split()] for t in texts), heard_as)]
            ),
        )
        links = [
            (queries.setdefault(pair.query, len(queries)), book.rows[pair.rhyme], pair.uses,
             scopes.setdefault(pair.scope, len(scopes)), learned)
            for pair in pairs if pair.rhyme in book.rows
        ]  # fmt: skip
        table = np.concatenate([self.pairs, np.array(links, PAIR)])
        table = table[table["query"].argsort(kind="stable")]
        return replace(book, queries=list(queries), pairs=table, scopes=list(scopes))

    def visible(self, scopes: Array, scope: str) -> Array:
        mask: Array = (scopes == 0) | (scopes == self._scopes.get(scope, 0))
        return mask

    def pairs_of(self, query: str, scope: str) -> Array:
        number = self._queries.get(query, -1)
        start, end = np.searchsorted(self._pair_queries, [number, number + 1])
        found = self.pairs[start:end]
        pairs: Array = found[self.visible(found["scope"], scope)]
        return pairs

    def news(self, audience: Audience, count: int) -> list[tuple[str, str]]:
        """Rhymes that only the corpus has taught: new words first, then the most used."""
        pairs = self.pairs[
            self.pairs["learned"] & self.visible(self.pairs["scope"], audience.scope)
        ]
        shipped = self.pairs[~self.pairs["learned"]]
        pairs = pairs[~np.isin(_pair_ids(pairs), _pair_ids(shipped))]
        found: dict[frozenset[str], tuple[str, str]] = {}
        for pair in pairs[np.lexsort((-pairs["count"], ~self.entries["learned"][pairs["entry"]]))]:
            texts = self.texts[pair["entry"]], self.queries[pair["query"]]
            if audience.profanity or not any(
                is_profane(key) for text in texts for key in text.split()
            ):
                found.setdefault(frozenset(texts), texts)
            if len(found) == count:
                break
        return list(found.values())

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each text's first entry."""
        return dict(zip(reversed(self.texts), reversed(range(len(self.texts))), strict=True))

    @cached_property
    def _queries(self) -> dict[str, int]:
        return model_files.numbered(self.queries)

    @cached_property
    def _scopes(self) -> dict[str, int]:
        return model_files.numbered(self.scopes)

    @cached_property
    def _pair_queries(self) -> Array:
        return self.pairs["query"].astype(np.intp)

    def to_arrays(self) -> Arrays:
        shown = {n: text for n, text in enumerate(self.shown) if text != self.texts[n]}
        return {
            "texts": model_files.pack([self.texts, shown, self.queries, self.scopes]),
            "entries": self.entries,
            "pairs": self.pairs,
            **model_files.prefixed("endings", vars(self.endings)),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Book":
        texts, differing, queries, scopes = model_files.unpack(arrays["texts"])
        shown = list(texts)
        for number, text in differing.items():
            shown[int(number)] = text
        endings = Endings(*(arrays[f"endings.{name}"] for name in ("sounds", "first", "stop")))
        return cls(texts, shown, arrays["entries"], endings, queries, arrays["pairs"], scopes)


def _pair_ids(pairs: Array) -> Array:
    ids: Array = pairs["query"].astype(np.int64) << 32 | pairs["entry"]
    return ids
