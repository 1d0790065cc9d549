"""The word-level LSTM. It reads verses backwards, so a line grows from its rhyme word."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

MOST_SYLLABLES = 30
UNCOUNTED = MOST_SYLLABLES + 1  # In place of a countdown, where the line's length is not given.
STYLES = 8
RAP = 0  # The style of the tuning verses; pretraining files take the others.

State = tuple[Tensor, Tensor]


class Inputs(NamedTuple):
    """Each of shape (time, batch)."""

    word: Tensor  # The word just read, which is the one after the word to predict.
    left: Tensor  # Syllables still to write in this line.
    style: Tensor
    keyword: Tensor  # A word still to write in this line; 0 for none.


@dataclass(frozen=True)
class Shape:
    words: int
    embedding: int = 192
    hidden: int = 512
    layers: int = 1
    forwards: bool = False  # A proofreader's: it reads in order, with no countdown or keyword.
    attention: int = 0  # A proofreader's layers that look back over the words that it has read.


class _Attention(nn.Module):
    """A correction to the LSTM's features. It keeps no state, so it needs a passage whole."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        size = shape.embedding
        self.enter = nn.Linear(shape.hidden, size)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(size, 4, 4 * size, 0.0, "gelu", norm_first=True)
            for _ in range(shape.attention)
        )
        self.leave = nn.Linear(size, size)
        nn.init.zeros_(self.leave.weight)

    def forward(self, hidden: Tensor, word: Tensor) -> Tensor:
        x = self.enter(hidden) + nn.functional.layer_norm(word, word.shape[-1:])
        earlier = nn.Transformer.generate_square_subsequent_mask(len(x), x.device)
        for layer in self.layers:
            x = layer(x, earlier, is_causal=True)
        correction: Tensor = self.leave(nn.functional.layer_norm(x, x.shape[-1:]))
        return correction


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.words, shape.embedding)  # Tied: also the output layer.
        self.left = nn.Embedding(UNCOUNTED + 1, shape.embedding)
        self.style = nn.Embedding(STYLES, shape.embedding)
        self.keyword = nn.Linear(shape.embedding, shape.embedding, bias=False)
        self.lstm = nn.LSTM(shape.embedding, shape.hidden, shape.layers)
        self.project = nn.Linear(shape.hidden, shape.embedding)
        self.attention = _Attention(shape) if shape.attention else None
        self.point = nn.Linear(shape.embedding, shape.embedding, bias=False)
        self.bias = nn.Parameter(torch.zeros(shape.words))
        self.dropout = nn.Dropout(0.0)
        for table in (self.words, self.left, self.style):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, inputs: Inputs, state: State | None = None) -> tuple[Tensor, State]:
        """Features of shape (time, batch, embedding), for `scores`, and the state after them."""
        word, keyword = self.words(torch.stack([inputs.word, inputs.keyword]))
        keyword = keyword * (inputs.keyword > 0).unsqueeze(-1)
        word = self.dropout(word)
        x = word + self.left(inputs.left) + self.style(inputs.style)
        hidden, after = self.lstm(x + self.keyword(keyword), state)
        hidden = self.dropout(hidden)
        features = self.project(hidden) + self.point(keyword)
        return features + self.attention(hidden, word) if self.attention else features, after

    def scores(self, features: Tensor, among: Tensor | None = None) -> Tensor:
        """Logits over all words, or over the words `among`."""
        if among is None:
            return nn.functional.linear(features, self.words.weight, self.bias)
        return nn.functional.linear(features, self.words(among), self.bias[among])


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has hardware for that type. Without, mixed precision is slower than none."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(map(torch.cpu.get_capabilities().get, ("amx_bf16", "avx512_bf16")))
