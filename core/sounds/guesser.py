"""Guess a word's phones from its letters with a small convolutional network, in numpy.

Each letter emits up to two phones (CTC). `tools/build_guesser.py` trains it on CMUdict.
"""

from functools import cache
from itertools import groupby

import numpy as np

from core import model_files
from core.model_files import Array, Arrays
from core.resources import MODELS

LETTERS = "'abcdefghijklmnopqrstuvwxyz"
DILATIONS = (1, 1, 2, 1, 3, 1)
REACH = 16  # Letters know how far they are from each end of the word, up to this.
LONGEST = 40


class Guesser:
    def __init__(self, arrays: Arrays) -> None:
        self._phones: list[str] = model_files.unpack(arrays["phones"])  # The first is the blank.
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def guess(self, word: str) -> tuple[str, ...]:
        """Phones with at least one vowel, and a stressed one among them."""
        scores = self._scores([LETTERS.index(c) for c in word if c in LETTERS][-LONGEST:])
        path = scores.argmax(axis=1)
        stressed = np.array([phone.endswith("1") for phone in self._phones])
        if not stressed[path].any():
            odds = np.where(stressed, scores - scores.max(axis=1, keepdims=True), -np.inf)
            slot, phone = np.unravel_index(odds.argmax(), odds.shape)
            path[slot] = phone
        return tuple(self._phones[phone] for phone, _ in groupby(path) if phone)

    def _scores(self, letters: list[int]) -> Array:
        """Shape (2 slots a letter, phones)."""
        w, count = self._weights, len(letters)
        place = np.minimum(np.arange(count), REACH - 1)
        x = w["letter.weight"][letters] + w["front.weight"][place] + w["back.weight"][place[::-1]]
        for layer, gap in enumerate(DILATIONS):
            padded = np.zeros((count + 2 * gap, x.shape[1]), np.float32)
            padded[gap:-gap] = (x - x.mean(1, keepdims=True)) / np.sqrt(
                x.var(1, keepdims=True) + 1e-5
            )
            window = np.hstack([padded[:count], padded[gap:-gap], padded[2 * gap :]])
            x = x + np.maximum(
                window @ w[f"layers.{layer}.weight"].T + w[f"layers.{layer}.bias"], 0
            )
        scores: Array = x @ w["out.weight"].T + w["out.bias"]
        return scores.reshape(2 * count, -1)


@cache
def shipped_guesser() -> Guesser:
    with model_files.opened(MODELS / "guesser.npz", "guesser") as arrays:
        return Guesser(arrays)
