"""Turn training text into the tokens that the generator may learn from."""

import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from core.generator.network import MOST_SYLLABLES
from core.resources import data_words
from core.text.blocked import is_slur
from core.text.files import read_stanzas
from core.text.words import keys

Line = list[str]
Verse = list[Line]

_PROSE_LINES = 24  # A file with no blank lines is cut into passages of this many.
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])")
_PAUSE = re.compile(r"[,;:]\s")
_ARCHAIC = re.compile(r"[a-z]+'(?:st|ry|ring|n)|[a-z]{3,}(?<!ti)(?<!te)(?<!ab)eth")


def tokens(line: str) -> Line:
    """The keys of a line's words, with a comma at each inner pause."""
    found: Line = []
    for clause in _PAUSE.split(line):
        if said := keys(clause):
            found += [","] * bool(found) + [sys.intern(key) for key in said]
    return found


def tuning_verse(lines: Iterable[str]) -> Verse:
    found = map(tokens, lines)
    return [line for line in found if _fits(line) and not any(map(is_slur, line))]


def pretraining_verses(path: Path) -> Iterator[Verse]:
    """A file's passages, without slurs, minstrel dialect, archaic diction or stock names."""
    dated, names = data_words("dated-words.txt"), {"tom", "tom's", "mary", "mary's"}
    for stanza in read_stanzas(path):
        for start in range(0, len(stanza), _PROSE_LINES):
            passage = stanza[start : start + _PROSE_LINES]
            lines = tuning_verse(part for line in passage for part in _SENTENCE_END.split(line))
            modern = [line for line in lines if not any(_is_dated(w, dated) for w in line)]
            if len(modern) > 0.8 * len(lines):
                yield [line for line in modern if names.isdisjoint(line)]


def held_out_split(verses: Iterable[Verse]) -> tuple[list[Verse], list[Verse]]:
    """Training verses, and one in forty held out. A verse's side depends on its first line alone."""
    training: list[Verse] = []
    held_out: list[Verse] = []
    for verse in filter(None, verses):
        (training if zlib.crc32(" ".join(verse[0]).encode()) % 40 else held_out).append(verse)
    return training, held_out


def _fits(line: Line) -> bool:
    return 3 <= len(line) <= MOST_SYLLABLES * 2 // 3


def _is_dated(key: str, dated: frozenset[str]) -> bool:
    return key in dated or (("'" in key or key.endswith("eth")) and bool(_ARCHAIC.fullmatch(key)))
