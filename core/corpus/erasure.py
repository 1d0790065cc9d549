"""Really deleting verses: from the database, its log, trained models and backups."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from core.corpus.database import Store, bump, connected, state
from core.corpus.verses import FOR_GENERATOR
from core.errors import StorageError

log = logging.getLogger(__name__)


class Erased(NamedTuple):
    verses: int
    complete: bool  # If not, the log or a backup was out of reach; `sweep` tries again.


def forget(store: Store, user: int) -> Erased:
    return erase(store, "author_id = ?", [user])


def delete_own(store: Store, user: int, verse: int) -> Erased:
    return erase(store, "author_id = ? AND id = ?", [user, verse])


def remove_from_server(store: Store, server: int, *, verse: int | None, user: int | None) -> Erased:
    where = "server_id = ? AND id = coalesce(?, id) AND author_id = coalesce(?, author_id)"
    return erase(store, where, [server, verse, user])


def reject(store: Store, server: int, verse: int) -> bool:
    """Whether that verse was waiting for review on this server."""
    return bool(erase(store, "server_id = ? AND id = ? AND pending", [server, verse]).verses)


def erase(store: Store, where: str, values: Sequence[Any]) -> Erased:
    with store.writing() as db:
        count = delete_rows(store, db, where, values)
    return Erased(count, sweep(store))


def delete_rows(store: Store, db: Database, where: str, values: Sequence[Any]) -> int:
    """Delete inside a write transaction; call `sweep` once it has ended.

    Models go before the commit and are published under the same lock, so none outlives a verse.
    """
    query = f"SELECT count(*), sum(NOT pending), sum(NOT pending AND {FOR_GENERATOR}) FROM verses WHERE {where}"
    count, trained_on, written_from = db.execute(query, values).fetchone()
    if trained_on:
        store.home.discard("labeler")
        bump(db, "revision")
        bump(db, "erasures")
    if written_from:
        store.home.discard("generator")
    db.execute(
        f"INSERT INTO erased SELECT id, created_at FROM verses WHERE author_id IS NOT NULL AND {where}",
        values,
    )
    db.execute(f"DELETE FROM verses WHERE {where}", values)
    if count:
        db.execute("INSERT OR REPLACE INTO state VALUES ('unswept', random())")
    return int(count)


def sweep(store: Store) -> bool:
    """Clear deleted text from the file, its log and the backups, if any may be left.

    True once none is.
    """
    with store.reading() as db:
        unswept = state(db, "unswept")
        erased = db.execute("SELECT count(*) FROM erased").fetchone()[0]
        stale = db.execute("SELECT path FROM backups WHERE erasures < ?", [erased]).fetchall()
    compacted = unswept is None or _compact(store, unswept)
    return all([compacted, *(_scrub(store, Path(path)) for (path,) in stale)])


def _compact(store: Store, unswept: int) -> bool:
    try:
        with store.reading() as db:
            db.vacuum()  # secure_delete misses the copies that SQLite leaves when it moves rows.
            busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                db.execute("DELETE FROM state WHERE key = 'unswept' AND value = ?", [unswept])
    except StorageError as error:
        log.warning("Deleted text could not be cleared from the database file yet. %s", error)
        return False
    return not busy


def _scrub(store: Store, backup: Path) -> bool:
    with store.reading() as db:
        erased = db.execute("SELECT verse_id, created_at FROM erased").fetchall()
    if not backup.exists():  # It stays on the list, in case its drive comes back.
        return True
    try:
        with connected(backup, patience=1) as copy:
            if copy["erased"].exists():  # Otherwise some other database has taken its place.
                with copy.atomic():
                    copy.conn.executemany(
                        "DELETE FROM verses WHERE id = ? AND created_at = ?", erased
                    )
                copy.vacuum()
    except StorageError as error:
        log.warning("Deleted verses could not be removed from the backup %s. %s", backup, error)
        return False
    with store.writing() as db:
        db.execute("UPDATE backups SET erasures = ? WHERE path = ?", [len(erased), str(backup)])
    return True
