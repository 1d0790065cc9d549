"""What the generator remembers of the starter verses, from one reading of them."""

from collections import defaultdict
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from core.generator.habits import BREAK, OTHER, Habits
from core.resources import starter_files
from core.text.runs import KnownRuns, digests
from core.text.words import keys


class Starters(NamedTuple):
    runs: KnownRuns
    habits: Habits


@cache
def starters() -> Starters:
    numbers = defaultdict(count(2).__next__, {BREAK: 0, OTHER: 1})
    runs, ids = [], []
    for text in starter_files():  # One at a time: as lists of words, they would fill 60 MB.
        lines = [keys(line) for line in text.splitlines() if line]
        runs.append(digests(lines))
        ids.append(np.array([numbers[key] for line in lines for key in (*line, BREAK)], np.uint32))
    return Starters(KnownRuns(runs), Habits(list(numbers), np.concatenate(ids)))
