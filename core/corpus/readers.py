"""Lyric files of every shape, read as a stream of songs for the cleaner."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import IO

import ijson

from core.errors import InputError

_LYRIC_FIELD = re.compile(r"(?:\w+[ _])?lyrics?(?:[ _]text)?|text|verse", re.IGNORECASE)
_BLOCK = 2000  # Lines of a plain file that are cleaned at a time.
_LONGEST_FIELD = 1_000_000


def songs(text: IO[str], name: str) -> Iterator[str]:
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if suffix in (".json", ".jsonl"):
        return _json_songs(text, name)
    if suffix in (".csv", ".tsv"):
        return _csv_songs(text, name)
    return _lrc_songs(text) if suffix == ".lrc" else _blocks(text)


def _blocks(text: Iterable[str]) -> Iterator[str]:
    """Whole stanzas, a few thousand lines at a time."""
    block: list[str] = []
    for line in text:
        if len(block) > 2 * _BLOCK or (len(block) > _BLOCK and not line.strip()):
            yield "".join(block)
            block = []
        block.append(line)
    yield "".join(block)


def _lrc_songs(text: IO[str]) -> Iterator[str]:
    """Only a timed line is a lyric; a timed blank ends a verse."""
    return _blocks(line for line in text if re.search(r"\[\d+:\d", line))


class _Utf8:
    """Text as the bytes that ijson reads."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return self._text.read(size).encode()


def _json_songs(text: IO[str], name: str) -> Iterator[str]:
    """Every `lyrics` string, at any depth: LyricsGenius saves songs, albums and artists."""
    found = False
    try:
        for prefix, event, value in ijson.parse(_Utf8(text), multiple_values=True):
            if event == "string" and prefix.rpartition(".")[2].lower() == "lyrics":
                found = True
                yield value
    except ijson.JSONError as error:
        raise InputError(
            f"{name} is not valid JSON ({str(error).splitlines()[0].strip('. ')})."
        ) from None
    if not found:
        raise InputError(f'{name} has no "lyrics" field with text in it.')


def _csv_songs(text: IO[str], name: str) -> Iterator[str]:
    """The lyrics column. Rows that hold one line each are joined while the other columns match."""
    csv.field_size_limit(_LONGEST_FIELD)
    delimiter, column, width = _header(text, name)
    rows = csv.reader(text, delimiter=delimiter, strict=True)
    song: list[str] = []
    previous: list[str] = []
    try:
        for row in rows:
            if any(row[width:]):
                raise csv.Error("it has more cells than the header; put the lyrics in quotes")
            lyrics = row.pop(column) if len(row) > column else ""
            labels = [cell for cell in row if not cell.strip().isdigit()]
            if song and (labels != previous or len(song) > _BLOCK or "\n" in lyrics + song[-1]):
                yield "\n".join(song)
                song = []
            song.append(lyrics if "\n" in lyrics else lyrics.replace("\\n", "\n"))
            previous = labels
    except csv.Error as error:
        raise InputError(
            f"{name} is not valid CSV, {rows.line_num} lines below its header: {error}."
        ) from None
    yield "\n".join(song)


def _header(text: IO[str], name: str) -> tuple[str, int, int]:
    """Read up to the header row: its delimiter, the lyrics column and the number of columns."""
    for line in islice(text, 20):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            cells = [
                cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=delimiter), [])
            ]
            named = [n for n, cell in enumerate(cells) if _LYRIC_FIELD.fullmatch(cell)]
            if named:
                return (
                    delimiter,
                    min(
                        named,
                        key=lambda n: (
                            not cells[n].lower().startswith("lyric"),
                            "lyric" not in cells[n].lower(),
                        ),
                    ),
                    len(cells),
                )
    raise InputError(f'{name} has no column of lyrics; name one "lyrics" in its header row.')
