"""What a line is about."""

from core.model_files import Array
from core.sounds.syllables import WEAK
from core.text.words import keys
from core.vectors import shipped_vectors

_COUNTING = frozenset(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand".split()
)


def has_subject(key: str) -> bool:
    """Whether a word says what a line is about. Numbers would only attract more numbers."""
    return key not in WEAK and key not in _COUNTING and shipped_vectors().rows.get(key, 0) > 150


def subject_of(text: str) -> Array | None:
    return shipped_vectors().topic(filter(has_subject, keys(text)))
