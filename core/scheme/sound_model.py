"""The default labeler: an HMM whose state is which of the last four endings rhyme together.

A verse is in one of two hidden styles, loose like rap or strict like printed verse. Each has its
own transitions, its own weights for the measure and its own diction.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from core import model_files
from core.model_files import Array, Arrays
from core.scheme.lattice import REACH, Lattice, earlier_pairs
from core.sounds import measure
from core.sounds.endings import Endings, Sounds, Stops

LOOSE, STRICT = range(2)
STYLES = 2
_OTHER_STOP = 0.7  # What it costs, in log ratio, to rhyme on a line's less likely stop.
_STYLE_ODDS = np.log([0.9, 0.1])


def _canonical(blocks: tuple[int, ...]) -> tuple[int, ...]:
    order = list(dict.fromkeys(blocks))
    return tuple(order.index(block) for block in blocks)


def _edges() -> Iterator[tuple[tuple[int, ...], tuple[int, ...], list[int]]]:
    """The next ending joins a block or starts one. Shorter states cover a verse's opening."""
    states: list[tuple[int, ...]] = [()]
    for state in states:
        for block in range(len(set(state)) + 1):
            after = _canonical((*state, block)[-REACH:])
            states += [after] * (after not in states)
            yield state, after, [len(state) - n for n, old in enumerate(state) if old == block]


LATTICE = Lattice.of(list(_edges()))
STARTS_BLOCK = ~LATTICE.links.any(axis=1)
SHARES = LATTICE.links / np.maximum(LATTICE.links.sum(axis=1, keepdims=True), 1)


class Heard(NamedTuple):
    """Pairs of items, each heard in the way that rhymes best. Shapes are (STYLES, pairs)."""

    score: Array
    best: Array  # Indices into the three below.
    left: Array
    right: Array
    cells: Array


class Expectation(NamedTuple):
    """What a batch of verses probably does. Shapes start (endings, STYLES, verses)."""

    edges: Array  # Given the style.
    ratios: Array  # (..., REACH)
    emissions: Array
    style: Array  # (STYLES, verses)
    log_likelihood: Array  # (verses,), relative to endings drawn independently.

    def links(self) -> Array:
        """Shape (endings, verses, REACH): the chance of rhyming with each earlier ending."""
        chances: Array = (self.edges * self.style[..., None]).sum(axis=1) @ LATTICE.links
        return chances


@dataclass(frozen=True)
class SoundModel:
    weights: Array  # (STYLES, measure.CELLS)
    transitions: Array  # (STYLES, edges)
    diction: Mapping[str, float]  # How much likelier a word is in strict verse, as a log ratio.
    heard_as: Mapping[str, str] = field(
        default_factory=dict
    )  # New words, and what they sound like.

    @classmethod
    def first_guess(cls, diction: Mapping[str, float]) -> "SoundModel":
        transitions = LATTICE.normalised(np.ones((STYLES, len(LATTICE.source))))
        weights = np.tile(measure.first_guess(), (STYLES, 1))
        return cls(weights, transitions, diction)

    def to_arrays(self) -> Arrays:
        return {
            "weights": self.weights,
            "transitions": self.transitions,
            "words": model_files.pack([self.diction, self.heard_as]),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "SoundModel":
        weights = arrays["weights"].reshape(STYLES, measure.CELLS)
        return cls(weights, arrays["transitions"], *model_files.unpack(arrays["words"]))

    def endings(self, items: Iterable[Stops]) -> Endings:
        return Endings.of(items, self.heard_as)

    def strictness(self, items: Iterable[Stops]) -> Array:
        """Per line: what its last words say for the strict style, as a log ratio."""
        get = self.diction.get
        return np.array(
            [sum(get(key, 0) for key in stops[0]) if stops else 0 for stops in items], np.float32
        )

    def hear(self, endings: Endings, a: Array, b: Array) -> Heard:
        left, right, starts = endings.combinations(a, b)
        ours, theirs = endings.sounds.take(left, axis=1), endings.sounds.take(right, axis=1)
        cells = measure.features(ours, theirs)
        others = np.sign(endings.stop[left]) + np.sign(endings.stop[right])
        scores = measure.score(self.weights, cells) - _OTHER_STOP * others
        # The same tag after two lines is not what they rhyme on.
        scores[:, (others > 0) & (Sounds(*ours).word == Sounds(*theirs).word)] -= 6
        top = np.maximum.reduceat(scores, starts, axis=1)
        reaches = scores == np.repeat(top, np.diff(starts, append=len(left)), axis=1)
        best = np.minimum.reduceat(
            np.where(reaches, np.arange(len(left)), len(left)), starts, axis=1
        )
        return Heard(top, best, left, right, cells)

    def expect(self, places: Array, scores: Array, strictness: Array) -> Expectation:
        """The E-step for a batch; `scores` are those of `earlier_pairs(places)`, by style."""
        steps, verses = places.shape
        ratios = np.zeros((STYLES, steps, verses, REACH))
        ratios[:, earlier_pairs(places)[0]] = np.exp(scores)
        ratios = ratios.swapaxes(0, 1)
        emissions = (ratios.reshape(-1, REACH) @ SHARES.T).reshape(steps, STYLES, verses, -1)
        emissions[..., STARTS_BLOCK] = 1
        weights = emissions * self.transitions[:, None]
        edges, logs = LATTICE.forward_backward(weights.reshape(steps, STYLES * verses, -1))
        logs = logs.reshape(STYLES, verses) + _STYLE_ODDS[:, None]
        logs[STRICT] += strictness[places].sum(axis=0)
        total = np.logaddexp.reduce(logs, axis=0)
        return Expectation(
            edges.reshape(weights.shape), ratios, emissions, np.exp(logs - total), total
        )
