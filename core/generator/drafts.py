"""Verses under way, and the second opinion that ranks them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.generator.network import State
from core.generator.outlines import Outline
from core.generator.proofreader import shipped_proofreader
from core.generator.search import Written
from core.generator.subjects import shipped_subjects
from core.model_files import Array

_SHARED = 40.0  # The worth of a line that is wholly on its subject.
_REMEMBERED = 24  # Words of the lines below that a new line avoids.
_PROOFREAD, _ALIKE = 27, 4  # Lines that get a second opinion, and how many may share an ending.
_PROOF, _LINK = 5.0, 3.0  # The weights of that opinion: of a line, and of its lead into the next.


@dataclass(frozen=True)
class Draft:
    """The lines written so far: the last ones of the verse, in reading order."""

    state: State
    lines: tuple[str, ...] = ()
    used: tuple[int, ...] = ()
    score: float = 0.0
    opener: float = 0.0  # The proofreader's score for the top line, with nothing above it.
    outline: Outline = ()  # What the next lines are to follow, the last of it first.

    def grown(self, written: Written, bonus: float, subject: Array) -> "Draft":
        used = self.used + tuple(token.id for token in written.tokens)
        lines = (written.text(), *self.lines)
        score = self.score + written.score + bonus
        score += _SHARED * shipped_subjects().fit(lines[0], subject)
        return Draft(
            written.state, lines, used[-_REMEMBERED:], score, self.opener, self.outline[:-1]
        )


def shortlist(written: list[Written], starts: Sequence[float]) -> list[Written]:
    """The best lines, given the score that each opening starts with."""
    taken: Counter[int] = Counter()
    kept = []
    for line in sorted(written, key=lambda w: -w.score - starts[w.opening]):
        taken[line.opening] += 1
        if taken[line.opening] <= _ALIKE:
            kept.append(line)
    return kept[:_PROOFREAD]


def proofread(drafts: list[Draft]) -> list[Draft]:
    """Score each one's new top line, and how much better the line below reads after it."""
    scores = shipped_proofreader().scores([draft.lines[:2] for draft in drafts])
    return [
        replace(
            draft,
            score=draft.score + _PROOF * top + _LINK * (sum(below) - draft.opener),
            opener=top,
        )
        for draft, (top, *below) in zip(drafts, scores, strict=True)
    ]
