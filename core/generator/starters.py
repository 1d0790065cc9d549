"""What the generator remembers of the starter verses, from one reading of them."""

from functools import cache
from typing import NamedTuple

from core.generator.wording import Wording, wordings
from core.resources import starter_files
from core.text.runs import KnownRuns, digests
from core.text.words import keys


class Starters(NamedTuple):
    runs: KnownRuns
    wording: Wording


@cache
def starters() -> Starters:
    runs, wording = [], Wording()
    for text in starter_files():  # One at a time, since lists of words take much memory.
        lines = [keys(line) for line in text.splitlines() if line]
        runs.append(digests(lines))
        wording.add(wordings(lines))
    return Starters(KnownRuns(runs), wording)
