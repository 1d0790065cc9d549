"""Forward-backward and Viterbi over a graph of edges. Both labelers are such a graph."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.model_files import Array

REACH = 4  # An ending can rhyme with one up to this many places back.


@dataclass(frozen=True)
class Lattice:
    """Every path starts in state 0 and takes one edge per ending."""

    source: Array  # (edges,)
    target: Array  # (edges,)
    links: Array  # (edges, REACH): whether the ending rhymes with the one 1, 2, ... places back.
    final: Array  # (states,): whether a verse may end here.
    leaves: Array  # (edges, states): `source`, one-hot.
    enters: Array  # (edges, states): `target`, one-hot.

    @classmethod
    def of(
        cls,
        edges: Sequence[tuple[Hashable, Hashable, Sequence[int]]],
        final: Sequence[Hashable] = (),
    ) -> "Lattice":
        """Edges are (from, to, places back). The first leaves the start. No `final` means all."""
        names = list(dict.fromkeys(state for edge in edges for state in edge[:2]))
        source, target = (np.array([names.index(edge[n]) for edge in edges]) for n in (0, 1))
        links = np.array([[lag in edge[2] for lag in range(1, REACH + 1)] for edge in edges])
        ends = np.array([name in final or not final for name in names], float)
        return cls(
            source, target, links, ends, np.eye(len(names))[source], np.eye(len(names))[target]
        )

    def normalised(self, counts: Array) -> Array:
        """Counts per edge, shape (..., edges), as probabilities given each edge's source."""
        probabilities: Array = counts / (counts @ self.leaves)[..., self.source]
        return probabilities

    def forward_backward(self, weights: Array) -> tuple[Array, Array]:
        """Edge posteriors, shaped like `weights`, and each verse's log-likelihood.

        `weights` is transition times emission, of shape (endings, verses, edges).
        """
        steps, verses, _ = weights.shape
        flow, scale = np.empty_like(weights), np.empty((steps + 1, verses, 1))
        alpha = np.zeros((verses, len(self.final)))
        alpha[:, 0] = 1
        for step in range(steps):
            np.multiply(alpha.take(self.source, axis=1), weights[step], out=flow[step])
            alpha = flow[step] @ self.enters
            alpha /= np.add.reduce(alpha, axis=1, keepdims=True, out=scale[step])
        scale[steps, :, 0] = alpha @ self.final
        beta = self.final / scale[steps]
        for step in reversed(range(steps)):
            ahead = (beta / scale[step]).take(self.target, axis=1)
            flow[step] *= ahead
            beta = (ahead * weights[step]) @ self.leaves
        return flow, np.log(scale[..., 0]).sum(axis=0)

    def viterbi(self, weights: Array) -> list[int]:
        """The edges of the likeliest path, for one verse's weights of shape (endings, edges)."""
        with np.errstate(divide="ignore"):
            logs, barred, ends = np.log(weights), np.log(self.enters), np.log(self.final)
        best = np.where(np.arange(len(self.final)) == 0, 0.0, -np.inf)
        came_by = []
        for step in logs:
            options = (best[self.source] + step)[:, None] + barred
            came_by.append(options.argmax(axis=0))
            best = options.max(axis=0)
        state, path = int((best + ends).argmax()), []
        for edges in reversed(came_by):
            path.append(int(edges[state]))
            state = self.source[path[-1]]
        return path[::-1]


def same_length_batches(bounds: Array, most: int = 20_000) -> Iterator[Array]:
    """Indices of shape (endings, verses); verse n has the endings bounds[n]:bounds[n + 1]."""
    lengths = np.diff(bounds)
    for length in np.unique(lengths[lengths > 0]):
        starts = bounds[:-1][lengths == length]
        for part in np.array_split(starts, min(len(starts), len(starts) * length // most + 1)):
            yield np.arange(length)[:, None] + part


def earlier_pairs(places: Array) -> tuple[Array, Array, Array]:
    """For a batch: which cells of (endings, verses, REACH) exist, and the two endings of each."""
    lags = np.arange(1, REACH + 1)
    shape = (*places.shape, REACH)
    exists = np.broadcast_to(np.arange(len(places))[:, None, None] >= lags, shape)
    later = np.broadcast_to(places[..., None], shape)[exists]
    return exists, (places[..., None] - lags)[exists], later
