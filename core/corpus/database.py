"""Connections to the corpus. Each call opens its own, so any thread or process may use it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlite_utils import Database

from core.corpus.migrations import migrations
from core.errors import StorageError
from core.home import Home

# temp_store keeps VACUUM from copying verses to a temporary folder that may not be encrypted.
_PRAGMAS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL", "temp_store = MEMORY")
_CAUSES = {
    "BUSY": "the database is locked by another program. Try again in a moment",
    "LOCKED": "the database is locked by another program. Try again in a moment",
    "FULL": "the disk is full. The bot's operator has to free some space",
    "IOERR": "the disk is full or failing. The bot's operator has to check it",
    "READONLY": "the database is read-only. The bot's operator has to check its permissions",
    "CANTOPEN": "the database cannot be opened. The bot's operator has to check its folder",
    "CORRUPT": "the database is damaged. The bot's operator has to restore a backup",
    "NOTADB": "the database is damaged. The bot's operator has to restore a backup",
}


@contextmanager
def connected(path: Path, *, patience: float = 5.0) -> Iterator[Database]:
    """An existing database file, waiting up to `patience` seconds for any lock."""
    try:
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, timeout=patience, uri=True)) as connection:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
            yield Database(connection, execute_plugins=False)
    except sqlite3.Error as error:
        cause = _CAUSES.get(f"{getattr(error, 'sqlite_errorname', '')}_".split("_")[1])
        if cause is None:
            raise
        raise StorageError(f"That did not go through: {cause}.") from error


class Store:
    def __init__(self, home: Home) -> None:
        self.home = home
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home.path / "schema.lock"):
            # Only if new: closing any handle on the file would drop this process's SQLite locks.
            if not home.database.exists():
                home.database.touch(mode=0o600)  # SQLite gives its log the same mode.
            with self.reading() as db:
                db.enable_wal()
                migrations.apply(db)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with connected(self.home.database) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, holding the write lock from its start. It is on disk when this ends."""
        with self.reading() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.conn.commit()

    def state(self, key: str) -> Any:
        with self.reading() as db:
            return state(db, key)

    def set_state(self, key: str, value: str | float) -> None:
        with self.writing() as db:
            db.table("state").insert({"key": key, "value": value}, replace=True)


def state(db: Database, key: str) -> Any:
    row = db.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
    return row and row[0]


def bump(db: Database, key: str) -> None:
    """Count one more `revision` (any change to what is trained on) or one more of `erasures`."""
    db.execute("UPDATE state SET value = value + 1 WHERE key = ?", [key])
