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
from core.generator.batches import Passage, batches, stream
from core.generator.network import Inputs, State, best_device, has_bfloat16
from core.generator.weights import KIND, Weights
from core.model_files import Arrays

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    tokens: int
    rate: float = 4e-3
    dropout: float = 0.0
    width: int = 96
    length: int = 24
    samples: int = 512  # Words drawn for each step's softmax, besides the batch's own.
    seed: int = 0
    checkpoint_steps: int = 500


class Trainer:
    """Trains `weights` in place. The same plan and text resume from the same checkpoint."""

    def __init__(self, weights: Weights, passages: Sequence[Passage], plan: Plan) -> None:
        self.weights, self.passages, self.plan = weights, passages, plan
        self.device = best_device()
        self.network = network = weights.network.to(self.device)
        self.steps = math.ceil(plan.tokens / (plan.width * plan.length))
        self.step = 0

        ids = np.concatenate([passage.ids for passage in passages])
        self._identity = [asdict(plan), asdict(network.shape), zlib.crc32(ids.tobytes())]
        self._width = max(1, min(plan.width, len(ids) // plan.length))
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
        plan, size = self.plan, self.plan.width * self.plan.length
        self.network.dropout.p = plan.dropout
        card = torch.cuda.get_device_name() if self.device.type == "cuda" else "the CPU"
        state: State | None = None
        began, first = time.monotonic(), self.step
        with tqdm(total=self.steps * size, initial=first * size, unit=" tokens", unit_scale=True,
                  disable=None) as progress:  # fmt: skip
            for inputs, targets in islice(self._batches(), self.step, self.steps):
                state = self._learn(inputs, targets, state)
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

    def _batches(self) -> Iterator[tuple[Inputs, Tensor]]:
        for epoch in count():
            rng = np.random.default_rng([self.plan.seed, epoch])
            shuffled = [self.passages[i] for i in rng.permutation(len(self.passages))]
            tokens = stream(
                shuffled, self.weights.vocabulary, rng, hints=not self.network.shape.forwards
            )
            yield from batches(tokens, self._width, self.plan.length, self.device)

    def _learn(self, inputs: Inputs, targets: Tensor, state: State | None) -> State:
        self.network.train()
        torch.manual_seed(self.plan.seed * 2**32 + self.step)
        warm_up, remaining = (self.step + 1) / min(100, self.steps / 10), 1 - self.step / self.steps
        rate = self.plan.rate * min(1, warm_up, 0.02 + 1.6 * remaining)
        for group, share in zip(self.optimiser.param_groups, (1.0, 0.6), strict=True):
            group["lr"] = rate * share
        with torch.autocast(self.device.type, torch.bfloat16, enabled=has_bfloat16(self.device)):
            features, (hidden, cell) = self.network(inputs, state)
            loss = self._loss(features.flatten(0, 1), targets.flatten())
        self.optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimiser.step()
        self.step += 1
        return hidden.detach(), cell.detach()

    def _loss(self, features: Tensor, targets: Tensor) -> Tensor:
        """On a CPU the full softmax would be most of the work, so it is sampled there."""
        if self.device.type == "cuda":
            return nn.functional.cross_entropy(self.network.scores(features), targets)
        drawn = torch.multinomial(self._proposal, self.plan.samples, replacement=True)
        among, places = torch.unique(torch.cat([targets, drawn]), return_inverse=True)
        expected = self._share[among] * len(targets) + self._proposal[among] * len(drawn)
        scores = self.network.scores(features, among) - (-torch.expm1(-expected)).log()
        return nn.functional.cross_entropy(scores, places[: len(targets)])


@torch.no_grad()
def perplexity(weights: Weights, passages: Sequence[Passage]) -> float:
    """Per token, line breaks and commas included, with no countdown or keyword to help."""
    network = weights.network.eval()
    tokens = stream(passages, weights.vocabulary, np.random.default_rng(0), hints=False)
    width = max(1, min(16, tokens.shape[1] // 500))
    state, total, seen = None, 0.0, 0
    for inputs, targets in batches(tokens, width, 32, network.bias.device):
        features, state = network(inputs, state)
        scores = network.scores(features.flatten(0, 1))
        total += nn.functional.cross_entropy(scores, targets.flatten(), reduction="sum").item()
        seen += targets.numel()
    return math.exp(total / seen)
