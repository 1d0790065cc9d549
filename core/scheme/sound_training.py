"""EM for the default labeler. It sees line endings only, never a label."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from core.model_files import Array
from core.scheme.lattice import REACH, earlier_pairs, same_length_batches
from core.scheme.sound_model import (
    LATTICE,
    LOOSE,
    SHARES,
    STRICT,
    STYLES,
    Expectation,
    Heard,
    SoundModel,
)
from core.sounds import measure
from core.sounds.endings import DEPTH, Endings, Stops
from core.text.line import last_keys
from core.text.words import keys

_MOST_PAIRS = 400_000  # The regression needs no more than this, however large the corpus.
ITERATIONS = 2  # More raise the likelihood but loosen the ear.
_SWEEPS = 6
_DICTION = 12_000


@dataclass(frozen=True)
class Verses:
    """A corpus as the labeler reads it."""

    endings: Endings
    strictness: Array  # Per line.
    bounds: Array  # Verse n has the lines bounds[n]:bounds[n + 1].
    weight: Array  # Per line: how much its verse counts.

    @classmethod
    def of(
        cls,
        model: SoundModel,
        verses: Iterable[Sequence[Stops]],
        weights: Sequence[float] | None = None,
    ) -> "Verses":
        source, lengths = iter(verses), [0]
        endings, strictness = [model.endings([])], [model.strictness([])]
        while some := list(islice(source, 500)):
            lengths += map(len, some)
            endings.append(model.endings(chain.from_iterable(some)))
            strictness.append(model.strictness(chain.from_iterable(some)))
        weight = np.repeat(np.ones(len(lengths) - 1) if weights is None else weights, lengths[1:])
        return cls(Endings.joined(endings), np.concatenate(strictness), np.cumsum(lengths), weight)


def stops_of(verse: Iterable[str]) -> list[list[list[str]]]:
    """For each line, the last words before each of its stops."""
    return [last_keys(text, DEPTH) for text in verse]


def diction(loose: Iterable[str], strict: Iterable[str]) -> dict[str, float]:
    """The words that tell two kinds of line apart, from the last few of each."""
    counts = [
        Counter(key for line in lines for key in keys(line)[-DEPTH:]) for lines in (loose, strict)
    ]
    totals = [count.total() for count in counts]
    odds = {}
    for word, uses in (counts[LOOSE] + counts[STRICT]).most_common(_DICTION):
        shares = [
            (count[word] + 10 * total / sum(totals)) / total
            for count, total in zip(counts, totals, strict=True)
        ]
        if uses >= 10:  # Halved, since a line's words are far from independent.
            odds[word] = round(math.log(shares[STRICT] / shares[LOOSE]) / 2, 2)
    return odds


def expectations(model: SoundModel, verses: Verses) -> Iterator[tuple[Array, Heard, Expectation]]:
    """The E-step, a batch of equally long verses at a time."""
    for places in same_length_batches(verses.bounds, most=8000):
        if len(places) > 1:
            heard = model.hear(verses.endings, *earlier_pairs(places)[1:])
            yield places, heard, model.expect(places, heard.score, verses.strictness)


def train(
    model: SoundModel, verses: Verses, iterations: int, *, prior: float = 0
) -> tuple[SoundModel, list[float]]:
    """The trained model, and the log-likelihood before each iteration.

    `prior` holds it to `model` as if that had been learned from so many endings more.
    """
    start, history, rng = model, [], np.random.default_rng(0)
    for _ in range(iterations):
        counts = _Counts(verses, rng)
        for places, heard, expected in expectations(model, verses):
            counts.add(places, heard, expected)
        history.append(counts.log_likelihood)
        if not counts.linked:
            break
        model = _maximise(model, start, counts, prior)
    return model, history


class _Counts:
    """Expected counts, and a sample of pairs with their share of a link."""

    def __init__(self, verses: Verses, rng: np.random.Generator) -> None:
        self.verses, self.rng = verses, rng
        self.log_likelihood = 0.0
        self.edges = np.zeros((STYLES, len(LATTICE.source)))
        self.linked: list[tuple[int, Array, Array]] = []  # Style, cells, weights.
        self._kept = min(1.0, _MOST_PAIRS / max(1, len(verses.endings)) / 1.5)

    def add(self, places: Array, heard: Heard, expected: Expectation) -> None:
        weight = self.verses.weight[places[0]]
        self.log_likelihood += float(expected.log_likelihood @ weight)
        share = expected.style * weight
        self.edges += np.einsum("sve,sv->se", expected.edges.sum(axis=0), share)
        # Each earlier ending answers for the link in proportion to its ratio.
        per_ratio = expected.edges / np.maximum(expected.emissions, 1e-30)
        links = (per_ratio.reshape(-1, len(SHARES)) @ SHARES).reshape(*per_ratio.shape[:-1], REACH)
        links *= expected.ratios * share[..., None]
        exists = earlier_pairs(places)[0]
        for n in range(STYLES):
            found = links[:, n][exists]
            chance = np.minimum(1, found * 10) * self._kept
            kept = self.rng.random(len(found)) < chance
            self.linked.append((n, heard.cells[:, heard.best[n, kept]], found[kept] / chance[kept]))


def _maximise(model: SoundModel, start: SoundModel, counts: _Counts, prior: float) -> SoundModel:
    lines = len(counts.verses.endings)
    pairs = counts.rng.integers(lines, size=(2, min(_MOST_PAIRS, max(3 * lines, 20_000))))
    background = model.hear(counts.verses.endings, *pairs)
    weights = model.weights.copy()
    for n in range(STYLES):
        cells, found = ([part[i] for part in counts.linked if part[0] == n] for i in (1, 2))
        linked = np.concatenate(cells, axis=1), np.concatenate(found)
        unrelated = background.cells[:, background.best[n]]
        weights[n] = _regress(
            model.weights[n], start.weights[n], *linked, unrelated, 1 + prior / 100
        )
    pseudo = 0.5 + prior / len(LATTICE.final) * start.transitions
    return replace(model, weights=weights, transitions=LATTICE.normalised(counts.edges + pseudo))


def _regress(
    weights: Array, centre: Array, linked: Array, shares: Array, unrelated: Array, pull: float
) -> Array:
    """Logistic regression of linked pairs against equally many unrelated ones.

    Its logit is then the log ratio. Newton steps, a table at a time, pulled towards `centre`.
    """
    cells = np.concatenate([linked, unrelated], axis=1)
    # Most pairs fall in the same few combinations of cells, so each is fitted once.
    digest = np.random.default_rng(0).integers(2**48, size=len(cells)) @ cells
    _, first, row = np.unique(digest, return_index=True, return_inverse=True)
    cells = cells[:, first].astype(np.intp)
    yes = np.bincount(row[: len(shares)], shares, len(first))
    total = (
        yes + np.bincount(row[len(shares) :], None, len(first)) * shares.sum() / unrelated.shape[1]
    )
    weights = weights.astype(float)
    logit = measure.score(weights, cells)
    for table in [*cells] * _SWEEPS:
        chance = 1 / (1 + np.exp(-logit))
        slope = np.bincount(table, yes - total * chance, measure.CELLS) - pull * (weights - centre)
        curve = np.bincount(table, total * chance * (1 - chance), measure.CELLS)
        step = np.clip(slope / (curve + pull), -1, 1) * (curve > 0)
        step[0] = 0
        weights += step
        logit += step[table]
    return weights
