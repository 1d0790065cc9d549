"""A loaded generator, ready to serve requests."""

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from core.audience import Audience
from core.generator.end_words import EndWords
from core.generator.network import best_device
from core.generator.request import BarsRequest
from core.generator.search import Searcher
from core.generator.starters import starters
from core.generator.weights import Weights
from core.generator.writer import Writer
from core.model_files import Arrays
from core.rhymes.finder import RhymeFinder
from core.text.runs import KnownRuns


class Generator:
    def __init__(self, weights: Weights) -> None:
        threadpool_limits(1, "blas")  # Between small products, numpy's spare threads only spin.
        weights.network.to(best_device())
        self._starters = starters()
        self._searcher = Searcher(weights, self._starters.wording.plus(weights.wordings))
        self._end_words: EndWords | None = None

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Generator":
        return cls(Weights.from_arrays(arrays))

    def write(
        self,
        request: BarsRequest,
        finder: RhymeFinder,
        audience: Audience,
        corpus: KnownRuns,
        rng: np.random.Generator,
    ) -> list[str]:
        # The steps are too small to gain from more threads, and stall badly on a busy machine.
        torch.set_num_threads(1)
        if self._end_words is None or self._end_words.finder is not finder:
            self._end_words = EndWords(self._searcher.vocabulary, finder)
        return Writer(
            self._searcher,
            self._end_words,
            self._starters.outlines,
            request,
            audience,
            (self._starters.runs, corpus),
            rng,
        ).write()
