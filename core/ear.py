"""Everything that EM learns, in one file so that it is published at one stroke."""

from dataclasses import dataclass
from functools import cached_property

from core.model_files import Arrays, prefixed, section
from core.rhymes.book import Book
from core.rhymes.finder import RhymeFinder
from core.scheme.paper_model import PaperModel
from core.scheme.sound_model import SoundModel

KIND = "labeler"


@dataclass(frozen=True)
class Ear:
    sound: SoundModel
    paper: PaperModel
    book: Book

    def to_arrays(self) -> Arrays:
        return {
            **prefixed("sound", self.sound.to_arrays()),
            **prefixed("paper", self.paper.to_arrays()),
            **prefixed("book", self.book.to_arrays()),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Ear":
        return cls(
            SoundModel.from_arrays(section("sound", arrays)),
            PaperModel.from_arrays(section("paper", arrays)),
            Book.from_arrays(section("book", arrays)),
        )

    @cached_property
    def finder(self) -> RhymeFinder:
        return RhymeFinder(self.sound, self.book)
