"""The labeler of Addanki and Wu (2013): nine schemes, word-pair strengths and no phonetics."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from core import model_files
from core.model_files import Array, Arrays
from core.scheme.lattice import REACH, Lattice, earlier_pairs, same_length_batches
from core.text.line import Line, read_line
from core.text.words import Word

SCHEMES = ("A", "AA", "ABA", "AAA", "ABAB", "AABA", "ABAA", "BAAA", "AAAA")
_SHIFT = 32  # A pair is one integer: the earlier word's number, then the later one's.
_UNSEEN = 0.1  # When labelling, how likely an unseen pair is to rhyme, against chance.


def _edges() -> Iterator[tuple[object, object, list[int]]]:
    """Each scheme unrolled to a state per position; any scheme may follow any other."""
    for source in ("start", *((scheme, len(scheme)) for scheme in SCHEMES)):
        for scheme in SCHEMES:
            yield source, (scheme, 1), []
    for scheme in SCHEMES:
        for place in range(1, len(scheme)):
            lags = [place - n for n in range(place) if scheme[n] == scheme[place]]
            yield (scheme, place), (scheme, place + 1), lags


LATTICE = Lattice.of(list(_edges()), final=[(scheme, len(scheme)) for scheme in SCHEMES])


def tokens(line: Line) -> list[Word]:
    """The words before commas, and the last word."""
    said = line.rapped
    return [a for a, b in pairwise(said) if "," in line.text[a.end : b.start]] + said[-1:]


def emissions(alone: Array, paired: Array) -> Array:
    """Equation 2, per edge, from P(word) of shape (...) and P(word | earlier) of (..., REACH)."""
    logs = np.log(np.maximum(paired, 1e-80)).reshape(-1, REACH) @ LATTICE.links.T
    linked = np.exp(logs).reshape(*alone.shape, -1)
    return np.where(LATTICE.links.any(axis=1), linked, alone[..., None])


@dataclass(frozen=True)
class PaperModel:
    """Expected counts, from which the probabilities follow."""

    words: list[str]
    word_counts: Array
    pairs: Array  # Sorted.
    theta: Array  # Per pair.
    edge_counts: Array

    @classmethod
    def empty(cls) -> "PaperModel":
        return cls(
            [], np.zeros(0), np.zeros(0, np.int64), np.zeros(0), np.zeros(len(LATTICE.source))
        )

    def to_arrays(self) -> Arrays:
        return {
            "words": model_files.pack(self.words),
            "word_counts": self.word_counts.astype(np.float32),
            "pairs": self.pairs,
            "theta": self.theta.astype(np.float32),
            "edge_counts": self.edge_counts,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "PaperModel":
        counts = (arrays[name] for name in ("word_counts", "pairs", "theta", "edge_counts"))
        return cls(model_files.unpack(arrays["words"]), *counts)

    def pruned(self, least: float = 0.2) -> "PaperModel":
        kept = self.theta >= least
        return PaperModel(
            self.words, self.word_counts, self.pairs[kept], self.theta[kept], self.edge_counts
        )

    def links(self, keys: Sequence[str]) -> Array:
        """Shape (tokens, REACH): which earlier tokens each rhymes with, on the Viterbi path."""
        unknown = len(self.words)
        ids = np.array([self._ids.get(key, unknown) for key in keys])
        counts = np.append(self.word_counts, 1.0)
        alone = counts[ids] / counts.sum()
        exists, earlier, later = earlier_pairs(np.arange(len(ids))[:, None])
        v, w = ids[earlier], ids[later]
        strength = self._strength(v << _SHIFT | w) + self._strength(w << _SHIFT | v)
        paired = np.ones(exists.shape)
        paired[exists] = (strength + _UNSEEN * alone[later]) / (self._totals[v] + 1)
        transitions = LATTICE.normalised(self.edge_counts + 0.01)
        links: Array = LATTICE.links[LATTICE.viterbi(emissions(alone, paired[:, 0]) * transitions)]
        return links

    def _strength(self, pairs: Array) -> Array:
        return model_files.look_up(self.pairs, self.theta, pairs)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return model_files.numbered(self.words)

    @cached_property
    def _totals(self) -> Array:
        sides = np.concatenate([self.pairs >> _SHIFT, self.pairs & (2**_SHIFT - 1)])
        return np.bincount(sides, np.tile(self.theta, 2), len(self.words) + 1)


def train(
    start: PaperModel,
    verses: Iterable[Sequence[str]],
    iterations: int,
    weights: Sequence[float] | None = None,
) -> tuple[PaperModel, list[float]]:
    """EM with `start`'s counts as a prior. Also returns the log-likelihood before each iteration."""
    numbers, found, lengths = model_files.numbered(start.words), [], [0]
    for verse in verses:
        keys = [word.key for line in verse for word in tokens(read_line(line))]
        found.append(np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64))
        lengths.append(len(keys))
    if max(lengths) < 2:
        return start, []
    ids = np.concatenate(found)
    weight = np.repeat(np.ones(len(found)) if weights is None else weights, lengths[1:])
    word_counts = np.bincount(ids, weight, len(numbers))
    word_counts[: len(start.words)] += start.word_counts
    alone = word_counts / word_counts.sum()

    batches = list(same_length_batches(np.cumsum(lengths), most=4000))
    seen = [ids[a] << _SHIFT | ids[b] for _, a, b in map(earlier_pairs, batches)]
    pairs = np.unique(np.concatenate([start.pairs, *seen]))
    seen = [np.searchsorted(pairs, some).astype(np.int32) for some in seen]
    prior, given = np.zeros(len(pairs)), pairs >> _SHIFT
    prior[np.searchsorted(pairs, start.pairs)] = start.theta

    theta, edges, history = prior + 1, start.edge_counts + 1, []
    for _ in range(iterations):
        conditional = theta / np.maximum(np.bincount(given, theta), 1e-300)[given]
        transitions = LATTICE.normalised(edges + 1e-300)
        theta, edges, total = prior.copy(), start.edge_counts.copy(), 0.0
        for places, rows in zip(batches, seen, strict=True):
            exists, share = earlier_pairs(places)[0], weight[places[0]]
            paired = np.ones(exists.shape)
            paired[exists] = conditional[rows]
            posterior, logs = LATTICE.forward_backward(
                emissions(alone[ids[places]], paired) * transitions
            )
            posterior *= share[:, None]
            linked = posterior.reshape(-1, len(edges)) @ LATTICE.links
            np.add.at(theta, rows, linked[exists.reshape(-1, REACH)].ravel())
            edges += posterior.sum(axis=(0, 1))
            total += float(logs @ share)
        history.append(total)
    return PaperModel(list(numbers), word_counts, pairs, theta, edges), history
