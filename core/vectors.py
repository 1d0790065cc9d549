"""Shipped word vectors: they rank words by topic and start the generator's embeddings."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from core import model_files
from core.model_files import Array
from core.resources import MODELS

MEANING = 96  # The first columns hold meaning; the rest hold how a word is used in a sentence.


class Vectors:
    def __init__(self, words: Sequence[str], matrix: Array) -> None:
        self.rows = model_files.numbered(words)
        self.matrix = matrix
        meaning = matrix[:, :MEANING] / np.linalg.norm(matrix[:, :MEANING], axis=1, keepdims=True)
        self._meaning = np.vstack([meaning, np.zeros((1, MEANING), np.float32)])

    def meanings(self, words: Iterable[str]) -> Array:
        """A unit vector per word; zeros for a word that has none."""
        return self._meaning[[self.rows.get(word, -1) for word in words]]

    def topic(self, words: Iterable[str]) -> Array | None:
        """The direction that these words share, or None if none of them is known."""
        total: Array = self.meanings(words).sum(axis=0)
        size = np.linalg.norm(total)
        return total / size if size else None


@cache
def shipped_vectors() -> Vectors:
    with model_files.opened(MODELS / "vectors.npz", "vectors") as arrays:
        return Vectors(model_files.unpack(arrays["words"]), model_files.dequantise(arrays))
