"""What the starter verses say together, and what never: the exact memory that a small network lacks."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.generator.subjects import has_subject
from core.model_files import Array, look_up, numbered
from core.resources import data_lines
from core.text.words import keys

STOCK_PHRASES = "stock-phrases.txt"

_UNSAID = 1.5  # For each run of three or four words that no verse has.
_STOCK = 6.0  # For each stock phrase.
_INSIDE = 5.0  # For words that belong in one line.
_ACROSS = 10.0  # For the two words, one from each line, that belong together most.
_REACH = 8  # How many words with a subject are paired with each one.
_BREAK, _OTHER = 0, 1  # The ids of a line break, and of any word that no verse has.
_BASE = 2**16 + 1


def phrases(line: str) -> list[str]:
    """Each run of three words."""
    said = keys(line)
    return [" ".join(said[n : n + 3]) for n in range(len(said) - 2)]


class Habits:
    def __init__(self, said: Sequence[Sequence[str]]) -> None:
        known = ["\n", "", *sorted({key for line in said for key in line})]
        self._numbers, self._stock = numbered(known), set(data_lines(STOCK_PHRASES))
        self._has_subject = np.array(list(map(has_subject, known)))
        ids = np.fromiter((self._numbers[key] for line in said for key in (*line, "\n")), np.int32)
        self._runs = {size: _Counts(sliding_window_view(ids, size)) for size in (3, 4)}
        kept = self._has_subject[ids]
        words, lines = ids[kept], np.cumsum(ids == _BREAK)[kept]
        self._inside, self._across = (
            _Company(_pairs(words, lines, apart), len(known)) for apart in (0, 1)
        )

    def score(self, line: str, neighbour: str) -> float:
        """How much like the verses a line of one word or more is, beside its neighbour."""
        ids, others = self._ids(line), self._ids(neighbour)
        score = -_STOCK * len(self._stock.intersection(phrases(line)))
        for size, runs in self._runs.items():
            if size <= len(ids):
                score -= _UNSAID * (runs.of(sliding_window_view(ids, size)) == 0).sum()
        ours, theirs = (np.unique(some[self._has_subject[some]]) for some in (ids, others))
        if len(ours) > 1:
            score += _INSIDE * self._inside.of(ours, ours)[np.triu_indices(len(ours), 1)].mean()
        across = self._across.of(ours, theirs)[ours[:, None] != theirs]
        return float(score + _ACROSS * across.max(initial=0))

    def _ids(self, line: str) -> Array:
        return np.array([_BREAK, *(self._numbers.get(key, _OTHER) for key in keys(line)), _BREAK])


class _Counts:
    """How often each row of ids occurs."""

    def __init__(self, rows: Array) -> None:
        self._codes, counts = np.unique(_codes(rows), return_counts=True)
        self._counts = counts.astype(np.int32)

    def of(self, rows: Array) -> Array:
        return look_up(self._codes, self._counts, _codes(rows))


class _Company:
    """How much more often than by chance two words are found together, in nats."""

    def __init__(self, pairs: Array, size: int) -> None:
        self._counts = _Counts(pairs)
        self._share = np.bincount(pairs.ravel(), minlength=size) / max(1, pairs.size) ** 0.5

    def of(self, ours: Array, theirs: Array) -> Array:
        """Shape (ours, theirs)."""
        pairs = np.stack(np.broadcast_arrays(ours[:, None], theirs), -1)
        seen = self._counts.of(pairs) + self._counts.of(pairs[..., ::-1])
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
    codes: Array = rows @ _BASE ** np.arange(rows.shape[-1])
    return codes
