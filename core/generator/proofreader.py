"""A second opinion on finished lines, from a network that reads them in order.

A search finds whatever its own network overrates. One trained apart, the other way, seldom agrees.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from core.generator.network import RAP, UNCOUNTED, Inputs, best_device
from core.generator.text import tokens
from core.generator.vocabulary import LINE, UNKNOWN
from core.generator.weights import Weights
from core.model_files import Array
from core.resources import MODELS

_RIVALS = 2000  # The commonest words, against which each word's probability is estimated.
_CLICHE = 0.6  # Nats. No word gains by being more predictable than this.
_RARITY = 0.3  # How much of a word's own commonness is discounted.
_OPENING = 0.5  # The weight of the first two words, lest every verse open alike.


class Proofreader:
    def __init__(self, weights: Weights) -> None:
        self._network = network = weights.network.to(best_device()).eval()
        self._vocabulary, counts = weights.vocabulary, weights.vocabulary.counts
        self._commonness = np.log((counts + 1) / (counts + 1).sum())
        rivals = torch.from_numpy(np.argsort(-counts, kind="stable")[:_RIVALS])
        self._table = network.words.weight.detach()[rivals].T.contiguous()
        self._bias = network.bias.detach()[rivals]

    @torch.inference_mode()
    def scores(self, verses: Sequence[Sequence[str]]) -> Array:
        """Shape (verses, lines): how well each line reads after those above it, in nats."""
        lines = [[[*self._vocabulary.encode(tokens(t)), LINE] for t in verse] for verse in verses]
        sizes = np.array([list(map(len, verse)) for verse in lines])
        ids = np.full((sizes.sum(1).max() + 2, len(verses)), LINE)  # An empty line comes first.
        for column, verse in enumerate(lines):
            ids[2 : 2 + sizes[column].sum(), column] = np.concatenate(verse)
        odds = np.minimum(self._odds(ids)[1:], -_CLICHE) - _RARITY * self._commonness[ids[2:]]
        odds[ids[2:] == UNKNOWN] = 0
        odds[:2] *= _OPENING
        totals = np.take_along_axis(odds.cumsum(0).T, sizes.cumsum(1) - 1, 1)
        return np.diff(totals, prepend=0)

    def _odds(self, ids: Array) -> Array:
        """For `ids` of shape (time, batch), the log-probability of each after the first."""
        network = self._network
        columns = np.stack(np.broadcast_arrays(ids[:-1], UNCOUNTED, RAP, 0, ids[1:]))
        *inputs, said = torch.as_tensor(columns, device=self._bias.device)
        features, _ = network(Inputs(*inputs))
        logits = (features * network.words(said)).sum(-1) + network.bias[said]
        odds: Array = (logits - (features @ self._table + self._bias).logsumexp(2)).cpu().numpy()
        return odds


@cache
def shipped_proofreader() -> Proofreader:
    return Proofreader(Weights.load(MODELS / "proofreader.npz"))
