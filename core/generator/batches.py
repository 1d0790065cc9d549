"""Turn verses into the tokens and hints that a network reads, in batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from core.generator.network import MOST_SYLLABLES, UNCOUNTED
from core.generator.text import Verse
from core.generator.vocabulary import FIRST_WORD, LINE, Vocabulary
from core.generator.weights import Weights
from core.model_files import Array

NO_TARGET = -1  # For padding, and for the empty line, which is given.


@dataclass(frozen=True)
class Passage:
    """A verse in the order that a network reads it; each line is followed by LINE.

    An empty line comes first, so that the network knows when to start on a new subject.
    """

    ids: Array
    style: int

    @classmethod
    def of(cls, verse: Verse, weights: Weights, style: int) -> "Passage":
        way = 1 if weights.network.shape.forwards else -1
        lines = ([*weights.vocabulary.encode(line[::way]), LINE] for line in [[], *verse[::way]])
        return cls(np.fromiter(chain.from_iterable(lines), np.int32), style)


def stream(
    passages: Sequence[Passage], vocabulary: Vocabulary, rng: np.random.Generator, *, hints: bool
) -> Array:
    """Shape (5, tokens): the four `Inputs`, then the word to predict.

    With `hints`, most lines are given a countdown, and some a keyword.
    """
    counted, keyed = (0.85, 0.25) if hints else (0.0, 0.0)
    target = np.concatenate([passage.ids for passage in passages])
    style = np.repeat([p.style for p in passages], [len(p.ids) for p in passages])
    ends = np.flatnonzero(target == LINE)
    starts = np.concatenate([[0], ends[:-1] + 1])
    line = np.repeat(np.arange(len(ends)), ends - starts + 1)

    sizes = vocabulary.syllables[target]
    total = np.cumsum(sizes)
    left = np.minimum(total[ends][line] - total + sizes, MOST_SYLLABLES)
    left[(rng.random(len(ends)) >= counted)[line]] = UNCOUNTED

    # A keyword is an uncommon word of the line, other than its last; two draws find most.
    common = np.bincount(target, minlength=len(vocabulary)) > len(target) / 2000
    places = starts + 1 + (rng.random((2, len(ends))) * (ends - starts - 1)).astype(int)
    place = np.where(common[target[places[0]]], places[1], places[0])
    usable = ~common[target[place]] & (target[place] >= FIRST_WORD)
    usable &= (rng.random(len(ends)) < keyed) & (ends > starts)
    pending = usable[line] & (np.arange(len(target)) <= place[line])
    keyword = np.where(pending, target[place][line], 0)
    return np.stack([np.roll(target, 1), left, style, keyword, target], dtype=np.int32)


def batches(
    passages: Sequence[Passage],
    vocabulary: Vocabulary,
    size: int,
    rng: np.random.Generator,
    *,
    hints: bool,
) -> Iterator[Tensor]:
    """One pass, in shuffled batches of about `size` tokens, each of shape (5, time, passages).

    A passage has a column to itself, so it is read from a blank state, as when writing.
    """
    tokens = stream(passages, vocabulary, rng, hints=hints)
    lengths = np.array([len(passage.ids) for passage in passages])
    starts = lengths.cumsum() - lengths
    order = np.lexsort((rng.random(len(lengths)), lengths))
    groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)
    for number in rng.permutation(len(groups)):
        group = groups[number]
        time = np.arange(lengths[group[-1]])[:, None]
        batch = tokens[:, starts[group] + np.minimum(time, lengths[group] - 1)]
        batch[4, (time == 0) | (time >= lengths[group])] = NO_TARGET
        yield torch.from_numpy(batch).long()
