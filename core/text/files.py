"""Open text files however they were saved."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from core.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]
_HEAD = 2**23


@contextmanager
def text_of(stream: IO[bytes], name: str) -> Iterator[IO[str]]:
    """A seekable stream as text, read as it is needed. Gzip is undone if the name says so."""
    try:
        source: Any = gzip.GzipFile(fileobj=stream) if name.lower().endswith(".gz") else stream
        head = source.read(_HEAD)
        if len(head) == _HEAD:  # End the sample on a whole line, in UTF-16 too.
            head += source.readline()
            head += bytes(len(head) % 2)
        match = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=1.0).best()
        if match is None or "\0" in str(match)[:-1]:
            raise InputError(f"{name} is not a text file; save it as plain text and try again.")
        source.seek(0)
        yield io.TextIOWrapper(source, match.encoding.replace("utf_8", "utf_8_sig"))
    except UnicodeError:
        raise InputError(f"{name} mixes text encodings; save it as UTF-8 and try again.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is not a whole gzip file.") from None


def decode(data: bytes, name: str) -> str:
    with text_of(io.BytesIO(data), name) as text:
        return text.read()


def files_under(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those in the folders named; hidden ones in folders are left out."""
    found = []
    for path in paths:
        inside = (
            p for p in path.rglob("*") if not any(x[0] == "." for x in p.relative_to(path).parts)
        )
        found += sorted(p for p in inside if p.is_file()) if path.is_dir() else [path]
    return found


def read_stanzas(path: Path) -> Iterator[list[str]]:
    """Runs of lines between blank ones, as they stand: for text that is already clean."""
    with path.open("rb") as stream, text_of(stream, str(path)) as text:
        for filled, lines in groupby(map(str.strip, text), bool):
            if filled:
                yield list(lines)
