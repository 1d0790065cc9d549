"""A network with its vocabulary: started, grown, saved and loaded."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from core import model_files
from core.generator.network import Network, Shape
from core.generator.vocabulary import UNKNOWN, Vocabulary
from core.model_files import Array, Arrays
from core.vectors import shipped_vectors

KIND = "generator"
_VECTOR_SCALE = 3.0
_ATTENTION = 2  # Layers, in a proofreader.


@dataclass
class Weights:
    network: Network
    vocabulary: Vocabulary
    # Those of an operator's own lyrics; the starter verses' are not stored.
    wordings: Array = field(default_factory=lambda: np.zeros(0, np.uint32))

    @classmethod
    def untrained(
        cls, vocabulary: Vocabulary, hidden: int, layers: int, forwards: bool = False
    ) -> "Weights":
        size, attention = shipped_vectors().matrix.shape[1], _ATTENTION if forwards else 0
        shape = Shape(len(vocabulary), size, hidden, layers, forwards, attention)
        weights = cls(Network(shape), vocabulary)
        weights._start_from_vectors(0)
        return weights

    def with_words(self, words: Iterable[str]) -> "Weights":
        """A copy that knows these words too, as rare ones."""
        vocabulary, old = self.vocabulary.extended(words), len(self.vocabulary)
        values, new = self.network.cpu().state_dict(), len(vocabulary) - old
        table, bias = values["words.weight"], values["bias"]
        values["words.weight"] = torch.cat([table, table[UNKNOWN].expand(new, -1) / 2])
        values["bias"] = torch.cat([bias, bias.quantile(0.1).expand(new)])
        shape = replace(self.network.shape, words=len(vocabulary))
        grown = Weights(Network(shape), vocabulary, self.wordings)
        grown.network.load_state_dict(values)
        grown._start_from_vectors(old)
        return grown

    @torch.no_grad()
    def _start_from_vectors(self, first: int) -> None:
        vectors = shipped_vectors()
        known = [key for key in self.vocabulary.keys[first:] if key in vectors.rows]
        rows = vectors.matrix[[vectors.rows[key] for key in known]] * _VECTOR_SCALE
        self.network.words.weight[self.vocabulary.encode(known)] = torch.from_numpy(rows)

    def to_arrays(self, *, exact: bool = False) -> Arrays:
        """Matrices are stored as int8 unless `exact`."""
        arrays = model_files.prefixed("vocabulary", self.vocabulary.to_arrays())
        arrays["shape"] = model_files.pack(asdict(self.network.shape))
        arrays["wordings"] = self.wordings
        for name, tensor in self.network.state_dict().items():
            values = tensor.cpu().numpy()
            whole = exact or values.ndim == 1
            arrays |= model_files.prefixed(
                name, {"all": values} if whole else model_files.quantise(values)
            )
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Weights":
        network = Network(Shape(**model_files.unpack(arrays["shape"])))
        for name, tensor in network.state_dict().items():
            stored = model_files.section(name, arrays)
            values = stored["all"] if "all" in stored else model_files.dequantise(stored)
            np.copyto(tensor.numpy(), values)
        weights = cls(network, Vocabulary.from_arrays(model_files.section("vocabulary", arrays)))
        weights.wordings = arrays.get("wordings", weights.wordings)
        return weights

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with model_files.opened(path, KIND) as arrays:
            return cls.from_arrays(arrays)
