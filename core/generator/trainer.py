"""The training loop: sampled softmax, held-out perplexity, checkpoints and resume."""

import logging
import math
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from core import model_files
from core.generator.batches import NO_TARGET, Passage, batches
from core.generator.network import Inputs, Network, best_device, has_bfloat16
from core.generator.weights import KIND, Weights
from core.model_files import Arrays

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    tokens: int
    rate: float = 4e-3
    dropout: float = 0.0
    batch: int = 2304  # Tokens.
    samples: int = 512  # Words drawn for each step's softmax, besides the batch's own.
    seed: int = 0
    checkpoint_steps: int = 500


class Trainer:
    """Trains `weights` in place. The same plan and text resume from the same checkpoint."""

    def __init__(self, weights: Weights, passages: Sequence[Passage], plan: Plan) -> None:
        self.weights, self.passages, self.plan = weights, passages, plan
        self.device = best_device()
        self.network = network = weights.network.to(self.device)
        self.steps = math.ceil(plan.tokens / plan.batch)
        self.step = 0

        ids = np.concatenate([passage.ids for passage in passages])
        self._identity = [asdict(plan), asdict(network.shape), zlib.crc32(ids.tobytes())]
        counts = torch.from_numpy(np.bincount(ids, minlength=network.shape.words) + 0.5).float()
        self._share = (counts / counts.sum()).to(self.device)
        self._proposal = self._share**0.4 / (self._share**0.4).sum()
        if not network.bias.any():
            network.bias.data = self._share.log()

        tables = [network.words.weight, network.bias]
        rest = [p for p in network.parameters() if all(p is not table for table in tables)]
        groups: list[dict[str, Any]] = [{"params": rest}, {"params": tables, "weight_decay": 0.0}]
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.03, fused=True)

    def run(self, held_out: Sequence[Passage], save: Callable[[Arrays], None]) -> None:
        """Train to the end of the plan, handing each checkpoint to `save`."""
        plan, size = self.plan, self.plan.batch
        self.network.dropout.p = plan.dropout
        card = torch.cuda.get_device_name() if self.device.type == "cuda" else "the CPU"
        began, first = time.monotonic(), self.step
        with tqdm(total=self.steps * size, initial=first * size, unit=" tokens", unit_scale=True,
                  disable=None) as progress:  # fmt: skip
            for batch in islice(self._batches(), self.step, self.steps):
                self._learn(batch.to(self.device))
                progress.update(size)
                if self.step % plan.checkpoint_steps == 0 or self.step == self.steps:
                    speed = (self.step - first) * size / (time.monotonic() - began)
                    log.info(
                        "%d tokens, %.0f a second on %s; held-out perplexity %.1f",
                        self.step * size, speed, card, perplexity(self.weights, held_out),
                    )  # fmt: skip
                    save(self._checkpoint())

    def resume(self, path: Path) -> None:
        """Take up a checkpoint, unless it belongs to other text or another plan."""
        with model_files.opened(path, KIND) as arrays:
            identity, step = model_files.unpack(arrays["progress"])
            if identity != self._identity:
                log.info("%s is from a different run; starting afresh.", path)
                return
            self.network.load_state_dict(Weights.from_arrays(arrays).network.state_dict())
            saved = self.optimiser.state_dict()
            for number in range(len(list(self.network.parameters()))):
                moments = model_files.section(f"optimiser.{number}", arrays)
                saved["state"][number] = {k: torch.from_numpy(v) for k, v in moments.items()}
            self.optimiser.load_state_dict(saved)
            self.step = step
        log.info("Resuming at step %d of %d.", step, self.steps)

    def _checkpoint(self) -> Arrays:
        arrays = self.weights.to_arrays(exact=True)
        for number, moments in self.optimiser.state_dict()["state"].items():
            values = {name: value.cpu().numpy() for name, value in moments.items()}
            arrays |= model_files.prefixed(f"optimiser.{number}", values)
        return arrays | {"progress": model_files.pack([self._identity, self.step])}

    def _batches(self) -> Iterator[Tensor]:
        vocabulary, hints = self.weights.vocabulary, not self.network.shape.forwards
        for epoch in count():
            rng = np.random.default_rng([self.plan.seed, epoch])
            yield from batches(self.passages, vocabulary, self.plan.batch, rng, hints=hints)

    def _learn(self, batch: Tensor) -> None:
        self.network.train()
        torch.manual_seed(self.plan.seed * 2**32 + self.step)
        warm_up, remaining = (self.step + 1) / min(100, self.steps / 10), 1 - self.step / self.steps
        rate = self.plan.rate * min(1, warm_up, 0.02 + 1.6 * remaining)
        for group, share in zip(self.optimiser.param_groups, (1.0, 0.6), strict=True):
            group["lr"] = rate * share
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16(self.device)):
            loss = self._loss(*_predictions(self.network, batch))
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.step += 1

    def _loss(self, features: Tensor, targets: Tensor) -> Tensor:
        """On a CPU the full softmax would be most of the work, so it is sampled there."""
        if self.device.type == "cuda":
            return nn.functional.cross_entropy(self.network.scores(features), targets)
        drawn = torch.multinomial(self._proposal, self.plan.samples, replacement=True)
        among, places = torch.unique(torch.cat([targets, drawn]), return_inverse=True)
        expected = self._share[among] * len(targets) + self._proposal[among] * len(drawn)
        scores = self.network.scores(features, among) - (-torch.expm1(-expected)).log()
        return nn.functional.cross_entropy(scores, places[: len(targets)])


def _predictions(network: Network, batch: Tensor) -> tuple[Tensor, Tensor]:
    """The features for each word that is to be predicted, and those words."""
    features, _ = network(Inputs(*batch[:4]))
    wanted = batch[4] != NO_TARGET
    return features[wanted], batch[4][wanted]


@torch.no_grad()
def perplexity(weights: Weights, passages: Sequence[Passage]) -> float:
    """Per token, line breaks and commas included, with no countdown or keyword to help."""
    network = weights.network.eval()
    total, seen = 0.0, 0
    for batch in batches(passages, weights.vocabulary, 512, np.random.default_rng(0), hints=False):
        features, targets = _predictions(network, batch.to(network.bias.device))
        scores = network.scores(features)
        total += nn.functional.cross_entropy(scores, targets, reduction="sum").item()
        seen += targets.numel()
    return math.exp(total / seen)
