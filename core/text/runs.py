"""Digests of whole lines and of runs of words, to tell whether new text copies old."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.model_files import Array

RUN = 7
DIGEST = np.dtype("<u8")
_PLACES = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(RUN)], DIGEST)


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=DIGEST.itemsize).digest()


_word_digest = lru_cache(maxsize=2**16)(_digest)


def digests(lines: Sequence[Sequence[str]]) -> Array:
    """For lines of keys: one digest a line, and one for each run, across line breaks too."""
    whole = np.frombuffer(b"".join(_digest(" ".join(line)) for line in lines), DIGEST)
    words = np.frombuffer(b"".join(_word_digest(key) for line in lines for key in line), DIGEST)
    if len(words) < RUN:
        return whole
    return np.concatenate([whole, sliding_window_view(words, RUN) @ _PLACES])


class KnownRuns:
    def __init__(self, found: Iterable[Array] = ()) -> None:
        self.sorted = np.concatenate([np.zeros(1, DIGEST), *found])
        self.sorted.sort(kind="stable")

    def holds_any(self, wanted: Array) -> bool:
        return bool((self.sorted[np.searchsorted(self.sorted[:-1], wanted)] == wanted).any())
