"""What the generator remembers of the starter verses, from one reading of them."""

from functools import cache
from typing import NamedTuple

from core.generator.habits import Habits
from core.resources import starter_verses
from core.text.runs import KnownRuns, digests
from core.text.words import keys


class Starters(NamedTuple):
    runs: KnownRuns
    habits: Habits


@cache
def starters() -> Starters:
    lines = [keys(line) for verse in starter_verses() for line in verse]
    return Starters(KnownRuns([digests(lines)]), Habits(lines))
