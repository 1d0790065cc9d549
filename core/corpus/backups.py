"""Consistent copies of the database, made while it is in use."""

from pathlib import Path

from core.corpus.database import Store, connected
from core.corpus.erasure import sweep
from core.errors import InputError


def back_up(store: Store, out: Path) -> None:
    """The copy's path is recorded, so that later deletions reach it."""
    out = out.resolve()
    try:
        out.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        raise InputError(f"{out} already exists; give the backup a new name.") from None
    try:
        with store.writing() as db:
            db.table("backups").insert({"path": str(out), "erasures": 0}, replace=True)
        with store.reading() as db, connected(out) as copy:
            db.conn.backup(copy.conn)
            copy.disable_wal()
    except BaseException:
        out.unlink()
        raise
    with store.writing() as db:  # A deletion during the copy must be applied to it again.
        db.table("backups").update(str(out), {"erasures": 0})
    sweep(store)
