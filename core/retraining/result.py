"""What a run has to show for itself."""

from typing import NamedTuple

from core.model_files import Arrays


class Result(NamedTuple):
    arrays: Arrays | None  # None if the model is held back.
    detail: str  # Members can read this, so it never quotes a verse.
