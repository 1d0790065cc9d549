"""What /rhyme is asked, and what it answers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from core.errors import InputError
from core.options import Request, check_range, english_text

RhymeKind = Literal["perfect", "multi", "slant", "phrase"]

LONGEST_QUERY = 100
MOST_SYLLABLES = 8


@dataclass
class RhymeQuery(Request):
    word: str = ""
    syllables: int | None = None
    kind: RhymeKind | None = None
    about: str | None = None
    min_quality: float | None = None

    def __post_init__(self) -> None:
        self.word = english_text("word", self.word, LONGEST_QUERY)
        if self.about is not None:
            self.about = english_text("about", self.about, LONGEST_QUERY)
        check_range("syllables", self.syllables, 1, MOST_SYLLABLES)
        check_range("min_quality", self.min_quality, 0, 1)
        if self.kind not in (None, *get_args(RhymeKind)):
            raise InputError(f"`kind` must be one of {', '.join(get_args(RhymeKind))}.")


class Rhyme(NamedTuple):
    text: str
    kind: RhymeKind
    syllables: int
    score: float  # 1 for the best, falling down the list.
    quality: float
    guessed: bool
    learned: bool  # From this bot's own corpus.
    reading: int  # Which of the query's readings it rhymes with.


class Rhymes(NamedTuple):
    rhymes: list[Rhyme]
    readings: list[str]  # The query, respelt.
    guessed: bool
    notes: list[str]
