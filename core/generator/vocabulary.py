"""The generator's words: how each is keyed, spelt and counted in syllables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from core import model_files
from core.model_files import Array, Arrays
from core.sounds.pronouncer import syllables

LINE, UNKNOWN, COMMA = range(3)
_MARKS = ["<line>", "<unknown>", ","]
_MARK_SYLLABLES = [0, 2, 0]
FIRST_WORD = len(_MARKS)


@dataclass
class Vocabulary:
    keys: list[str]
    spellings: list[str]  # As the tuning verses mostly write it: I, Monday, runnin'.
    syllables: Array
    counts: Array  # Uses in the tuning verses.
    ids: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.ids = model_files.numbered(self.keys)

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def of(cls, words: Sequence[str]) -> "Vocabulary":
        marks = cls(_MARKS, _MARKS, np.array(_MARK_SYLLABLES), np.zeros(FIRST_WORD, int))
        return marks.extended(words)

    def extended(self, words: Iterable[str]) -> "Vocabulary":
        new = [word for word in words if word not in self.ids]
        return Vocabulary(
            self.keys + new,
            self.spellings + new,
            np.concatenate([self.syllables, np.array([syllables(word) for word in new], int)]),
            np.concatenate([self.counts, np.zeros(len(new), int)]),
        )

    def encode(self, keys: Iterable[str]) -> list[int]:
        return [self.ids.get(key, UNKNOWN) for key in keys]

    def to_arrays(self) -> Arrays:
        words = model_files.pack([self.keys, self.spellings])
        return {"words": words, "syllables": self.syllables, "counts": self.counts}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Vocabulary":
        keys, spellings = model_files.unpack(arrays["words"])
        return cls(keys, spellings, arrays["syllables"], arrays["counts"])
