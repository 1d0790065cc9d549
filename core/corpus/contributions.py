"""Taking in a member's verse, or saying why not."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq
from rapidfuzz.utils import default_process
from sqlite_utils import Database

from core.audience import Member
from core.corpus import erasure, servers
from core.corpus.database import Store, bump
from core.corpus.verses import new_row
from core.errors import InputError, RefusedError, StorageError
from core.text.cleaner import clean
from core.text.words import keys

CONSENT = "I wrote this verse, and it may train this bot's ear for rhyme."
GENERATOR_CONSENT = "It may also train /bars, which could echo a few of its words to anyone."
LONGEST = 4000
PER_HOUR = 20

_LINK = re.compile(
    r"\b(?:[a-z]{2,10}://|www\.[a-z0-9])|[a-z0-9]\.(?:com|net|org|gg|io|xyz)\b|\w\.[a-z]{2,6}/\w",
    re.IGNORECASE,
)
_COPIED = 0.8  # The share of a new verse's words, in order, that makes it another's.
_REVISED = 0.7  # The share of a draft's words that a revision keeps.


@dataclass(frozen=True)
class Receipt:
    id: int
    lines: int
    pending: bool
    replaced: str | None  # The draft that this revision took the place of.
    dropped: list[str]


def check_allowed(allowed: bool) -> None:
    if not allowed:
        raise RefusedError("This bot's operator has turned contributions off.")


def check_open(store: Store, member: Member) -> None:
    """Refuse early, before the member has typed anything."""
    with store.reading() as db:
        _mode(db, member)


def _mode(db: Database, member: Member) -> servers.Contributions:
    mode = servers.settings_in(db, member.server).contributions
    if mode == "off":
        raise RefusedError("This server's admins have turned contributions off.")
    if servers.is_blocked(db, member):
        raise RefusedError("This server's admins have blocked you from contributing here.")
    return mode


def contribute(store: Store, member: Member, typed: str, *, for_generator: bool = False) -> Receipt:
    """Store a verse whose author has agreed to CONSENT. It is on disk when this returns."""
    if len(typed) > LONGEST:
        raise InputError(f"A verse can have up to {LONGEST:,} characters; send this one in parts.")
    if _LINK.search(typed):
        raise RefusedError("A verse cannot hold a link; take it out and send the verse again.")
    cleaned = clean(typed)
    said = [keys(line) for line in cleaned.lines]
    _check_substance(said)
    row = new_row(cleaned.lines, said) | {
        "typed": typed,
        "author_id": member.user,
        "server_id": member.server,
        "consent": CONSENT,
        "generator_consent": GENERATOR_CONSENT if for_generator else None,
    }
    with store.writing() as db:
        pending = _mode(db, member) == "review"
        recent = [member.user, time.time() - 3600]
        if db["verses"].count_where("author_id = ? AND created_at > ?", recent) >= PER_HOUR:
            raise RefusedError(f"You have sent {PER_HOUR} verses in an hour, the limit; try later.")
        draft = _draft_of(db, member, "\n".join(cleaned.lines))
        if draft:
            erasure.delete_rows(store, db, "id = ?", [draft[0]])
        number = db.table("verses").insert(row | {"pending": pending}).last_rowid
        if not pending:
            bump(db, "revision")
    if draft:
        with suppress(StorageError):  # The verse is safe, and the next sweep will do.
            erasure.sweep(store)
    return Receipt(number or 0, len(said), pending, draft[1] if draft else None, cleaned.dropped)


def _check_substance(said: list[list[str]]) -> None:
    if len(said) < 2:
        raise InputError(
            "A verse needs at least two lines; separate them with line breaks or ` / `."
        )
    words = [key for line in said for key in line]
    if len(set(map(tuple, said))) <= len(said) / 2 or len(set(words)) < len(words) / 8:
        raise RefusedError("That is mostly the same words over and over; send each line once.")


def _draft_of(db: Database, member: Member, text: str) -> tuple[int, str] | None:
    """The member's own earlier version here. Refuses a copy of someone else's, on this server only."""
    where, values = ("server_id = ?", [member.server])
    if member.server is None:
        where, values = ("server_id IS NULL AND author_id = ?", [member.user])
    new, drafts = default_process(text).split(), []
    for number, author, other, typed in db.execute(
        f"SELECT id, author_id, text, typed FROM verses WHERE {where}", values
    ):
        old = default_process(other).split()
        shared = LCSseq.similarity(new, old)
        if author != member.user and shared >= _COPIED * len(new):
            raise RefusedError(
                "Another member has already sent this verse, or nearly this verse, here."
            )
        if author == member.user and shared >= _REVISED * len(old):
            drafts.append((shared, number, typed))
    return max(drafts)[1:] if drafts else None
