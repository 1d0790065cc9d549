"""The operator's own lyrics. A verse that several sources hold is stored once, until the last goes."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any

from core.corpus import erasure, readers
from core.corpus.database import Store, bump
from core.corpus.verses import new_row
from core.errors import InputError
from core.text.cleaner import clean
from core.text.files import text_of
from core.text.words import keys

_LONGEST_VERSE = 128  # Lines; a longer stanza is stored in parts.
_LONGEST_LINE = 400
_BATCH = 500  # Verses a transaction, so that a running bot never waits long.


@dataclass
class Report:
    verses: int = 0
    lines: int = 0
    duplicates: int = 0
    dropped: int = 0  # Headers, site debris, lone lines and lines too long to be bars.


def import_file(
    store: Store, path: Path, report: Report, progress: Callable[[int], object]
) -> None:
    """`progress` is told how many bytes of the file have been read."""
    try:
        with path.open("rb") as stream, text_of(stream, str(path)) as text:
            songs = readers.songs(text, str(path))
            import_songs(store, str(path.resolve()), songs, report, lambda: progress(stream.tell()))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def import_songs(
    store: Store,
    source: str,
    songs: Iterable[str],
    report: Report,
    tick: Callable[[], object] = tuple,
) -> None:
    rows, found = _rows(songs, report), False
    while batch := list(islice(rows, _BATCH)):
        _store(store, source, batch, report)
        found = True
        tick()
    if not found:
        raise InputError(f"{source} holds no verse of two or more lines.")


def _rows(songs: Iterable[str], report: Report) -> Iterator[dict[str, Any]]:
    for cleaned in map(clean, songs):
        report.dropped += len(cleaned.dropped)
        for verse in cleaned.verses:
            bars = [line for line in verse if len(line) <= _LONGEST_LINE]
            report.dropped += len(verse) - len(bars)
            for start in range(0, len(bars), _LONGEST_VERSE):
                lines = bars[start : start + _LONGEST_VERSE]
                if len(lines) < 2:
                    report.dropped += 1
                    continue
                row = new_row(lines, [keys(line) for line in lines])
                yield row | {"fingerprint": blake2b(row["runs"], digest_size=16).digest()}


def _store(store: Store, source: str, batch: list[dict[str, Any]], report: Report) -> None:
    with store.writing() as db:
        db.table("imports").insert({"source": source}, ignore=True)
        insert = (
            f"INSERT OR IGNORE INTO verses ({', '.join(batch[0])}) VALUES (:{', :'.join(batch[0])})"
        )
        new = [row for row in batch if db.conn.execute(insert, row).rowcount]
        db.conn.executemany(
            """INSERT OR IGNORE INTO imported SELECT imports.id, verses.id FROM imports, verses
               WHERE source = ? AND fingerprint = ?""",
            [(source, row["fingerprint"]) for row in batch],
        )
        if new:
            bump(db, "revision")
    report.verses += len(new)
    report.lines += sum(row["lines"] for row in new)
    report.duplicates += len(batch) - len(new)


def sources(store: Store) -> dict[str, int]:
    """Each import, and how many verses it holds."""
    query = "SELECT source, count(*) FROM imports JOIN imported ON id = import_id GROUP BY source"
    with store.reading() as db:
        return dict(db.execute(query).fetchall())


def remove(store: Store, source: str) -> int:
    """Take out an import, or every import under a folder. Returns how many verses went."""
    folder = source.rstrip(os.sep) + os.sep
    with store.writing() as db:
        query = "DELETE FROM imports WHERE source = ? OR instr(source, ?) = 1"
        if not db.execute(query, [source, folder]).rowcount:
            raise InputError(
                f"Nothing was imported from {source}; `barsmith import --list` shows what was."
            )
        orphans = "author_id IS NULL AND id NOT IN (SELECT verse_id FROM imported)"
        count = erasure.delete_rows(store, db, orphans, [])
    erasure.sweep(store)
    return count
