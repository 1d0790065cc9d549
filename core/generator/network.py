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
        self.point = nn.Linear(shape.embedding, shape.embedding, bias=False)
        self.bias = nn.Parameter(torch.zeros(shape.words))
        self.dropout = nn.Dropout(0.0)
        for table in (self.words, self.left, self.style):
            nn.init.normal_(table.weight, std=0.1)

    def forward(self, inputs: Inputs, state: State | None = None) -> tuple[Tensor, State]:
        """Features of shape (time, batch, embedding), for `scores`, and the state after them."""
        word, keyword = self.words(torch.stack([inputs.word, inputs.keyword]))
        keyword = keyword * (inputs.keyword > 0).unsqueeze(-1)
        x = self.dropout(word) + self.left(inputs.left) + self.style(inputs.style)
        hidden, after = self.lstm(x + self.keyword(keyword), state)
        return self.project(self.dropout(hidden)) + self.point(keyword), after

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
