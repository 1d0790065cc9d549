"""Starter couplets that lend a new one their end words and their subject.

Two end words that have closed one thought can close another; two that merely rhyme often cannot.
"""

from collections.abc import Sequence

import numpy as np

from core.model_files import Array
from core.vectors import shipped_vectors

Outline = tuple[str, ...]  # Lines of keys, in reading order.

_WORDS_A_LINE = 12
_NO_WORD = 2**16 - 1
_ENOUGH = 6  # Fewer would give the same request the same answer too often.


def outline_rows(lines: Sequence[Sequence[str]]) -> Array:
    """For couplets, as lines of keys: their last words' numbers. Shape (couplets, 2, words)."""
    rows, blank = shipped_vectors().rows, [_NO_WORD] * _WORDS_A_LINE
    said = [(blank + [rows.get(key, _NO_WORD) for key in line])[-_WORDS_A_LINE:] for line in lines]
    couplets = np.array(said, np.uint16).reshape(-1, 2, _WORDS_A_LINE)
    found: Array = couplets[(couplets[..., -1] != _NO_WORD).all(1)]
    return found


class Outlines:
    """Anthems come first: their lines keep one stance, so they need no sense of the world."""

    def __init__(self, anthems: Array, others: Array) -> None:
        self._voices = np.concatenate([anthems, anthems[:, ::-1]]), others
        self._words = list(shipped_vectors().rows)

    def draw(self, count: int, rng: np.random.Generator, saying: str | None) -> list[Outline]:
        """Couplets whose second line has the word `saying`, if any. None, where they are few."""
        drawn: list[Array] = []
        for couplets in self._voices:
            if saying:
                number = shipped_vectors().rows.get(saying, -1)
                couplets = couplets[(couplets[:, 1] == number).any(1)]
            size = min(count - len(drawn), len(couplets))
            drawn.extend(couplets[rng.choice(len(couplets), size, replace=False)])
        if len(drawn) < _ENOUGH:
            return []
        return [tuple(map(self._text, couplet)) for couplet in drawn]

    def _text(self, line: Array) -> str:
        return " ".join(self._words[number] for number in line[line != _NO_WORD])
