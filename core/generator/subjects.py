"""What a line is about."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from core import model_files
from core.model_files import Array
from core.resources import MODELS
from core.text.words import keys

_FAINT = 0.8  # A sum that is shorter is not stretched to full length.
_PLAIN = 1.3  # The length of a sum that makes its subject plain.
_NEAR = 14.0


class Subjects:
    """Word vectors whose sum is a line's subject. The sum is of length 1 for a usual line."""

    def __init__(self, words: Sequence[str], matrix: Array, usual: Array) -> None:
        self._usual = usual  # The subjects of a sample of the starter verses.
        self._rows = model_files.numbered(words)
        self._matrix = np.vstack([matrix, np.zeros_like(matrix[:1])])

    def vectors(self, words: Iterable[str]) -> Array:
        """Long for a word that says much about the subject; zeros for an unknown one."""
        return self._matrix[[self._rows.get(word, -1) for word in words]]

    def of(self, text: str) -> Array:
        """Of length 1, or less for text with little to say."""
        return self._direction(text, _FAINT)

    def fit(self, line: str, subject: Array) -> float:
        """Up to 1, for a line that says much on the subject and little off it."""
        return float(self._direction(line, _PLAIN) @ subject)

    def draw(self, near: str | None, rng: np.random.Generator) -> Array:
        """A subject that verses are often written on, and that suits the words `near`."""
        odds = _NEAR * self._usual @ self.of(near or "") + rng.gumbel(size=len(self._usual))
        subject: Array = self._usual[odds.argmax()]
        return subject

    def _direction(self, text: str, full: float) -> Array:
        """The sum of its words, of length 1 once that sum is as long as `full`."""
        total: Array = self.vectors(keys(text)).sum(axis=0)
        return total / max(float(np.linalg.norm(total)), full)


@cache
def shipped_subjects() -> Subjects:
    with model_files.opened(MODELS / "subjects.npz", "subjects") as arrays:
        words = model_files.unpack(arrays["words"])
        return Subjects(words, model_files.dequantise(arrays), arrays["usual"])
