"""Which words the verses put in a row: the exact memory that a small network lacks."""

import zlib
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.model_files import Array, look_up
from core.resources import data_lines
from core.text.runs import RUN

STOCK_PHRASES = "stock-phrases.txt"  # Each row: a number of strikes, and three words.
START = "^"  # There, the start of a line.
BREAK = "\n"  # In place of a word, at either end of a line.

_UNSAID = {3: 2.0, 4: 3.0, 5: 3.0}  # The cost of a run of so many words that no verse has.
_COPIED = 20.0  # For a run that a verse has, if it is too long to be repeated.
_STOCK = 2.0  # For each strike.
_TABLE = 28  # Two to this power of bits.
_PLACES = np.array([pow(0x9E3779B1, n, 2**32) for n in range(RUN)], np.uint32)


@lru_cache(maxsize=2**15)
def _number(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))


def numbers(keys: Iterable[str]) -> Array:
    return np.fromiter(map(_number, keys), np.uint32)


def wordings(lines: Sequence[Sequence[str]]) -> Array:
    """For lines of keys, a 32-bit hash of each short run. Saved weights hold these, so it is fixed."""
    said = numbers([*[BREAK] * RUN, *(key for line in lines for key in (*line, BREAK))])
    found = []
    for size in (*_UNSAID, RUN):
        runs = sliding_window_view(said, size)
        found.append(_hashes(runs[(runs[:, 1:-1] != said[0]).all(1)]))
    return np.concatenate(found)


class Wording:
    """A bit for each known run. Runs share bits, so about 3% of unknown ones pass for known."""

    def __init__(self) -> None:
        self._bits = np.zeros(2**_TABLE // 8, np.uint8)
        stock = {0: 0}  # `look_up` needs an entry, and the list is empty while it is rebuilt.
        for strikes, *phrase in map(str.split, data_lines(STOCK_PHRASES)):
            said = numbers(BREAK if key == START else key for key in phrase)
            stock[int(_hashes(said))] = int(strikes)
        self._stock, self._strikes = np.array(sorted(stock.items()), np.uint32).T

    def add(self, known: Array) -> None:
        """Take in some `wordings`."""
        np.bitwise_or.at(self._bits, *_bit(known))

    def plus(self, known: Array) -> "Wording":
        if not len(known):
            return self
        grown = deepcopy(self)
        grown.add(known)
        return grown

    def costs(self, words: Array, after: Array) -> Array:
        """For `numbers`: what each of `words` (lines, choices) costs before `after` (lines, 6)."""
        # Row n is for the word and the n + 1 after it: their hash, and that no break is among those.
        runs = words + (after * _PLACES[1:]).cumsum(1, np.uint32).T[..., None]
        inside = np.logical_and.accumulate(after != _number(BREAK), 1).T[..., None]
        place, bit = _bit(runs[1:])
        known = dict(enumerate(self._bits[place] & bit > 0, 3))
        costs: Array = _STOCK * look_up(self._stock, self._strikes, runs[1])
        for size, cost in _UNSAID.items():
            costs += cost * (inside[size - 3] & ~known[size])
        costs += _COPIED * (known[RUN] & inside[-1] & (words != _number(BREAK)))
        return costs


def _hashes(runs: Array) -> Array:
    hashes: Array = runs @ _PLACES[: runs.shape[-1]]
    return hashes


def _bit(hashes: Array) -> tuple[Array, Array]:
    return hashes >> (32 - _TABLE + 3), (1 << (hashes & 7)).astype(np.uint8)
