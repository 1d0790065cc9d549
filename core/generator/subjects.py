"""What a line is about, and how far two lines are about the same thing."""

from core.model_files import Array
from core.sounds.syllables import WEAK
from core.text.words import keys
from core.vectors import shipped_vectors

_ALIKE_ENOUGH = 0.6  # Any more is only saying the same thing twice.
_COUNTING = frozenset(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand".split()
)


def has_subject(key: str) -> bool:
    """Whether a word says what a line is about. Numbers would only attract more numbers."""
    return key not in WEAK and key not in _COUNTING and shipped_vectors().rows.get(key, 0) > 150


def subject_of(text: str) -> Array | None:
    return shipped_vectors().topic(filter(has_subject, keys(text)))


def cohesion(line: str, other: str) -> float:
    """How alike their subjects are, plus how alike their closest two words are."""
    ours, theirs = subject_of(line), subject_of(other)
    if ours is None or theirs is None:
        return 0.0
    a, b = (shipped_vectors().meanings(filter(has_subject, keys(text))) for text in (line, other))
    return sum(min(_ALIKE_ENOUGH, float(alike)) for alike in (ours @ theirs, (a @ b.T).max()))
