"""Text to measure on, and clocks."""

import random
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from core.resources import starter_verses


def made_up_verses(count: int, lines: int) -> Iterator[list[str]]:
    """Starter couplets, shuffled into as many different verses as are asked for."""
    rng = random.Random(0)
    couplets = [verse[n : n + 2] for verse in starter_verses() for n in range(0, len(verse) - 1, 2)]
    for _ in range(count):
        yield [line for couplet in rng.choices(couplets, k=lines // 2) for line in couplet]


def timed(title: str, work: Callable[[Any], object], inputs: Iterable[Any]) -> None:
    times = []
    for item in inputs:
        began = time.perf_counter()
        work(item)
        times.append(1000 * (time.perf_counter() - began))
    print(
        f"{title}: mean {np.mean(times):.2f} ms, p95 {np.percentile(times, 95):.2f} ms", flush=True
    )


def peak_megabytes(who: int = resource.RUSAGE_SELF) -> int:
    """On Linux."""
    return resource.getrusage(who).ru_maxrss // 1024
