"""Score a labeler against labelled verses, pair by pair."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from core.errors import InputError

_END_REACH, _WORD_REACH = 4, 2  # Pairs further apart, in lines, do not count.


@dataclass
class Tally:
    agreed: int = 0
    labelled: int = 0
    predicted: int = 0

    def add(self, labelled: set[Any], predicted: set[Any]) -> None:
        self.agreed += len(labelled & predicted)
        self.labelled += len(labelled)
        self.predicted += len(predicted)

    @property
    def precision(self) -> float:
        return 100 * self.agreed / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.agreed / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 200 * self.agreed / max(self.labelled + self.predicted, 1)


def read_rows(text: str, *, labelled: bool) -> list[dict[str, Any]]:
    """JSON lines, each with `lines` and, if labelled, `scheme` and perhaps `rhymes`."""
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                raise InputError(
                    f"Line {number} is not JSON; each line must be one JSON object."
                ) from None
            if problem := _problem(row, labelled):
                raise InputError(f"Line {number} needs {problem}.")
            rows.append(row)
    if not rows:
        raise InputError("That file is empty; it needs one JSON object a line.")
    return rows


def _problem(row: Any, labelled: bool) -> str | None:
    lines = row.get("lines") if isinstance(row, dict) else None
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        return '"lines", a list of strings'
    if not labelled:
        return None
    if not isinstance(row.get("scheme"), list) or len(row["scheme"]) != len(lines):
        return '"scheme", a list with one label for each line'
    if not all(
        isinstance(label, int) or re.fullmatch("[A-Z]+", str(label)) for label in row["scheme"]
    ):
        return 'whole numbers or capital letters as its "scheme" labels'
    places = [[n, word] for n, line in enumerate(lines) for word in range(len(line.split()))]
    groups = row.get("rhymes", [])
    if not isinstance(groups, list) or not all(
        isinstance(group, list) and all(place in places for place in group) for group in groups
    ):
        return '"rhymes" to be groups of [line, word], counted from zero'
    return None


def _bare(text: str) -> str:
    found = re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.lower().replace("\u2019", "'"))
    return found[-1] if found else ""


def end_pairs(lines: Sequence[str], scheme: Sequence[Any]) -> set[tuple[int, int]]:
    """Nearby lines with one label and different last words. The label 0 rhymes with nothing."""
    ends = [_bare(line) for line in lines]
    return {
        (a, b)
        for b in range(len(lines))
        for a in range(max(0, b - _END_REACH), b)
        if scheme[a] and scheme[a] == scheme[b] and ends[a] != ends[b]
    }


def word_pairs(lines: Sequence[str], groups: Iterable[Iterable[Sequence[int]]]) -> set[Any]:
    words = [[_bare(word) for word in line.split()] for line in lines]
    return {
        (a, b)
        for group in groups
        for a, b in combinations(sorted({(int(line), int(word)) for line, word in group}), 2)
        if b[0] - a[0] <= _WORD_REACH and words[a[0]][a[1]] != words[b[0]][b[1]]
    }
