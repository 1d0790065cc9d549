"""What the starter verses say together, and what never: the exact memory that a small network lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.generator.subjects import has_subject
from core.model_files import Array, look_up, numbered
from core.resources import data_lines
from core.text.words import keys

STOCK_PHRASES = "stock-phrases.txt"
BREAK, OTHER = "\n", ""  # In place of a word: the end of a line, and any word that no verse has.

_UNSAID = 1.5  # For each run of three or four words that no verse has.
_STOCK = 6.0  # For each stock phrase.
_INSIDE = 5.0  # For words that belong in one line.
_ACROSS = 10.0  # For the two words, one from each line, that belong together most.
_REACH = 8  # How many words with a subject are paired with each one.
_PLACES = np.array([pow(0x9E3779B1, n, 2**32) for n in range(4)], np.uint32)


def phrases(line: str) -> list[str]:
    """Each run of three words."""
    said = keys(line)
    return [" ".join(said[n : n + 3]) for n in range(len(said) - 2)]


class Habits:
    def __init__(self, known: Sequence[str], ids: Array) -> None:
        """`ids` is the verses' text, as places in `known`, which starts with BREAK and OTHER."""
        self._numbers, self._stock = numbered(known), set(data_lines(STOCK_PHRASES))
        self._has_subject = np.array(list(map(has_subject, known)))
        self._runs = {size: _Counts(_codes(sliding_window_view(ids, size))) for size in (3, 4)}
        kept = self._has_subject[ids]
        words, lines = ids[kept], np.cumsum(ids == 0, dtype=np.int32)[kept]
        self._inside, self._across = (
            _Company(_pairs(words, lines, apart), len(known)) for apart in (0, 1)
        )

    def scores(self, lines: Sequence[str], neighbours: Sequence[str]) -> Array:
        """How much like the verses each line is, beside its neighbour."""
        ids, others = self._ids(lines), self._ids(neighbours)
        stock = [len(self._stock.intersection(phrases(line))) for line in lines]
        scores: Array = -_STOCK * np.array(stock)
        for size, runs in self._runs.items():
            windows = sliding_window_view(ids, size, axis=1)
            unsaid = (runs.of(_codes(windows)) == 0) & windows[..., 1:-1].all(-1)
            scores -= _UNSAID * unsaid.sum(1)
        inside, paired = self._company(self._inside, ids, ids)
        scores += _INSIDE * inside.sum((1, 2)) / np.maximum(paired.sum((1, 2)), 1)
        scores += _ACROSS * self._company(self._across, ids, others)[0].max((1, 2))
        return scores

    def _company(self, company: "_Company", ours: Array, theirs: Array) -> tuple[Array, Array]:
        """Shapes (lines, ours, theirs): each pair's gain, and whether the pair counts."""
        pairs = np.stack(np.broadcast_arrays(ours[:, :, None], theirs[:, None]), -1)
        counted = self._has_subject[pairs].all(-1) & (pairs[..., 0] != pairs[..., 1])
        gains = np.zeros(counted.shape)
        gains[counted] = company.of(pairs[counted])
        return gains, counted

    def _ids(self, lines: Sequence[str]) -> Array:
        """A row for each line, with a break before it and at least two after."""
        rows = [[self._numbers.get(key, 1) for key in keys(line)] for line in lines]
        ids = np.zeros((len(rows), max(map(len, rows)) + 3), np.uint32)
        for padded, row in zip(ids, rows, strict=True):
            padded[1 : 1 + len(row)] = row
        return ids


class _Counts:
    """How often each code occurs."""

    def __init__(self, codes: Array) -> None:
        self._codes, counts = np.unique(codes, return_counts=True)
        self._counts = np.minimum(counts, 2**15).astype(np.uint16)

    def of(self, codes: Array) -> Array:
        return look_up(self._codes, self._counts, codes)


class _Company:
    """How much more often than by chance two words are found together, in nats."""

    def __init__(self, pairs: Array, size: int) -> None:
        self._counts = _Counts(_codes(np.sort(pairs)))
        self._share = np.bincount(pairs.ravel(), minlength=size) / max(1, pairs.size) ** 0.5

    def of(self, pairs: Array) -> Array:
        seen = self._counts.of(_codes(np.sort(pairs)))
        gain: Array = np.log1p(seen) - np.log1p(self._share[pairs].prod(-1))
        return gain


def _pairs(words: Array, lines: Array, apart: int) -> Array:
    """Nearby words that are so many lines apart, a pair to a row."""
    return np.concatenate(
        [
            np.column_stack([words[:-n], words[n:]])[lines[n:] - lines[:-n] == apart]
            for n in range(1, _REACH + 1)
        ]
    )


def _codes(rows: Array) -> Array:
    """A hash of each row of ids. At 32 bits, under one new row in a thousand is taken for known."""
    codes: Array = rows @ _PLACES[: rows.shape[-1]]
    return codes
