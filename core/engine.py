"""The one object that Discord and the terminal both call."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING

import numpy as np

from core.audience import Audience, Member
from core.corpus import runs, servers, verses
from core.corpus.database import Store
from core.ear import Ear
from core.errors import InputError, ModelFileError
from core.generator.request import BarsRequest
from core.home import MODEL_NAMES, Home, ModelName
from core.model_files import Arrays
from core.rhymes.query import RhymeQuery, Rhymes
from core.scheme import analysis
from core.scheme.analysis import LONGEST_PASTE, Analysis, Method
from core.shelf import Shelf
from core.text.cleaner import clean
from core.text.language import is_english
from core.text.line import read_line
from core.text.words import is_latin

if TYPE_CHECKING:
    from core.generator.generator import Generator

log = logging.getLogger(__name__)

_NOT_ENGLISH = (
    "That doesn't look like English, which is all that I can pronounce; the `paper` method takes "
    "any language, but only knows rhymes that it has seen in its corpus."
)


@dataclass(frozen=True)
class Stats:
    totals: verses.Totals
    runs: list[runs.Run]
    learned: list[tuple[str, str]]


def _generator(arrays: Arrays) -> "Generator":
    from core.generator.generator import Generator  # Importing torch takes seconds.

    return Generator.from_arrays(arrays)


class Engine:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._ears = Shelf(home, "labeler", Ear.from_arrays)
        self._generators = Shelf(home, "generator", _generator)

    @cached_property
    def store(self) -> Store:
        return Store(self.home)

    @cached_property
    def _corpus_runs(self) -> verses.CorpusRuns:
        return verses.CorpusRuns(self.store)

    @property
    def ear(self) -> Ear:
        return self._ears.current()

    def audience(self, member: Member) -> Audience:
        return Audience(member.scope, servers.settings(self.store, member.server).profanity)

    def is_retrained(self, model: ModelName) -> bool:
        return (self._ears if model == "labeler" else self._generators).is_retrained()

    def warm_up(self) -> None:
        """Load everything now, so that no user waits for it."""
        try:
            self.scheme("warming up the zorblat / ready for the format", "sound")
            self.bars(BarsRequest(), Audience(), np.random.default_rng(0))
        except ModelFileError as error:
            log.error("%s", error)

    def rhyme(self, query: RhymeQuery, audience: Audience, limit: int) -> Rhymes:
        return self.ear.finder.find(query, audience, limit)

    def scheme(self, paste: str, method: Method) -> Analysis:
        """A verse as it was pasted."""
        if len(paste) > LONGEST_PASTE:
            raise InputError(
                f"That is {len(paste):,} characters and I take up to {LONGEST_PASTE:,}; send one verse at a time."
            )
        cleaned = clean(paste)
        if not cleaned.lines:
            raise InputError("I found no words to rhyme; paste a verse, with one bar on each line.")
        result = self.label(cleaned.lines, method)
        if _NOT_ENGLISH in result.notes:
            raise InputError(_NOT_ENGLISH)
        result.dropped = cleaned.dropped
        if len(cleaned.lines) == 1:
            result.notes.append(
                "That was one line. For a scheme, separate lines with line breaks or ` / `."
            )
        return result

    def label(self, lines: Sequence[str], method: Method) -> Analysis:
        """Lines exactly as given."""
        read = [read_line(line) for line in lines]
        if method == "paper":
            return analysis.by_paper(self.ear.paper, read)
        said = [word.key for line in read for word in line.words]
        if not is_english(said):
            result = analysis.unheard(read)
            result.notes.append(_NOT_ENGLISH)
            return result
        result = analysis.by_sound(self.ear.sound, read)
        if not all(map(is_latin, filterfalse(str.isascii, said))):
            result.notes.append(
                "I can't pronounce words in other scripts, so I heard no rhymes in those."
            )
        return result

    def bars(
        self, request: BarsRequest, audience: Audience, rng: np.random.Generator | None = None
    ) -> list[str]:
        request.check_language(audience.profanity)
        generator, finder = self._generators.current(), self.ear.finder
        return generator.write(
            request, finder, audience, self._corpus_runs.current(), rng or np.random.default_rng()
        )

    def stats(self, audience: Audience) -> Stats:
        latest = [run for model in MODEL_NAMES if (run := runs.last(self.store, model))]
        return Stats(verses.totals(self.store), latest, self.ear.book.news(audience, 8))
