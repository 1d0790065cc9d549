"""What the generator takes from the starter verses."""

from functools import cache
from typing import NamedTuple

import numpy as np

from core.generator.outlines import Outlines, outline_rows
from core.generator.wording import Wording, wordings
from core.model_files import Array
from core.resources import starter_files, starter_verses
from core.text.runs import KnownRuns, digests
from core.text.words import keys

_PLAIN, _ANTHEM = "plain", "plain-anthem"  # How the names of their files start. Both are couplets.
# Anthems whose images and moods the network mixes up. They outline only what is asked `about`.
_RISKY = {"beast", "ease", "fire", "heartbreak", "simile", "taunt"}


class Starters(NamedTuple):
    runs: KnownRuns
    wording: Wording
    outlines: Outlines


@cache
def starters() -> Starters:
    runs, wording = [], Wording()
    anthems: list[Array] = []
    others: list[Array] = []
    for name, text in starter_files():  # One at a time, since lists of words take much memory.
        lines = [keys(line) for line in text.splitlines() if line]
        runs.append(digests(lines))
        wording.add(wordings(lines))
        if name.startswith(_PLAIN):
            safe = name.startswith(_ANTHEM) and _RISKY.isdisjoint(name.split("-"))
            (anthems if safe else others).append(outline_rows(lines))
    outlines = Outlines(np.concatenate(anthems), np.concatenate(others))
    return Starters(KnownRuns(runs), wording, outlines)


def favouring_anthems() -> list[list[str]]:
    """Starter verses in the proportions that tuning ends on."""
    return starter_verses(f"{_ANTHEM}*") * 3 + starter_verses()[::4]
