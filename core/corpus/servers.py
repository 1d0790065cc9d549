"""What each server's admins have decided. Every function acts on one server alone."""

from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from core.audience import Member
from core.corpus.database import Store, bump

Contributions = Literal["on", "review", "off"]


@dataclass(frozen=True)
class ServerSettings:
    profanity: bool = False
    contributions: Contributions = "on"


def settings_in(db: Database, server: int | None) -> ServerSettings:
    row = db.execute(
        "SELECT profanity, contributions FROM servers WHERE id = ?", [server]
    ).fetchone()
    return ServerSettings(bool(row[0]), row[1] or "on") if row else ServerSettings()


def settings(store: Store, server: int | None) -> ServerSettings:
    with store.reading() as db:
        return settings_in(db, server)


def configure(
    store: Store,
    server: int,
    *,
    profanity: bool | None = None,
    contributions: Contributions | None = None,
) -> ServerSettings:
    """Change the settings that are given."""
    changes = {"profanity": profanity, "contributions": contributions}
    with store.writing() as db:
        if given := {name: value for name, value in changes.items() if value is not None}:
            db.table("servers").upsert({"id": server, **given}, pk="id")
        return settings_in(db, server)


def set_blocked(store: Store, member: Member, blocked: bool) -> None:
    query = (
        "INSERT OR IGNORE INTO blocks VALUES (?, ?)"
        if blocked
        else "DELETE FROM blocks WHERE server_id = ? AND user_id = ?"
    )
    with store.writing() as db:
        db.execute(query, [member.server, member.user])


def is_blocked(db: Database, member: Member) -> bool:
    return bool(
        db["blocks"].count_where("server_id = ? AND user_id = ?", [member.server, member.user])
    )


def approve(store: Store, server: int, verse: int) -> bool:
    """Whether that verse was waiting on this server."""
    with store.writing() as db:
        query = "UPDATE verses SET pending = 0 WHERE id = ? AND server_id = ? AND pending"
        found = bool(db.execute(query, [verse, server]).rowcount)
        if found:
            bump(db, "revision")
        return found
