"""Reading the corpus: for its members, for its statistics and for training."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.audience import Member
from core.corpus.database import Store, state
from core.text.runs import DIGEST, KnownRuns, digests

FOR_GENERATOR = "(author_id IS NULL OR generator_consent IS NOT NULL)"
_BATCH = 2000


@dataclass(frozen=True)
class Verse:
    id: int
    lines: list[str]
    typed: str  # As its author sent it.
    author: Member | None  # None for an imported verse.
    created_at: float
    pending: bool
    for_generator: bool


@dataclass(frozen=True)
class Totals:
    verses: int
    lines: int
    contributors: int
    imported: int


def new_row(lines: Sequence[str], keys: Sequence[Sequence[str]]) -> dict[str, Any]:
    runs = digests(keys).tobytes()
    return {"text": "\n".join(lines), "lines": len(lines), "runs": runs, "created_at": time.time()}


def select(store: Store, where: str, values: Sequence[Any] = (), limit: int = -1) -> list[Verse]:
    query = f"""SELECT id, text, typed, author_id, server_id, created_at, pending, {FOR_GENERATOR}
                FROM verses WHERE {where} ORDER BY id LIMIT ?"""
    with store.reading() as db:
        rows = db.execute(query, [*values, limit]).fetchall()
    return [
        Verse(number, text.split("\n"), typed or text, None if user is None else Member(user, server),
              created_at, bool(pending), bool(for_generator))
        for number, text, typed, user, server, created_at, pending, for_generator in rows
    ]  # fmt: skip


def by_author(store: Store, user: int) -> list[Verse]:
    return select(store, "author_id = ?", [user])


def on_server(
    store: Store, server: int, *, pending: bool | None = None, user: int | None = None
) -> list[Verse]:
    where = (
        "server_id = ? AND pending = coalesce(?, pending) AND author_id = coalesce(?, author_id)"
    )
    return select(store, where, [server, pending, user])


def for_training(store: Store, *, generator: bool = False) -> Iterator[Verse]:
    """In short reads, so that a deletion never waits for training to let go of the log."""
    where, last = f"id > ? AND NOT pending AND {FOR_GENERATOR if generator else 1}", 0
    while batch := select(store, where, [last], _BATCH):
        yield from batch
        last = batch[-1].id


def totals(store: Store) -> Totals:
    query = """SELECT count(*), coalesce(sum(lines), 0), count(DISTINCT author_id),
               count(*) - count(author_id) FROM verses WHERE NOT pending"""
    with store.reading() as db:
        return Totals(*db.execute(query).fetchone())


class CorpusRuns:
    """The digests of every stored verse, kept up to date."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._known, self._last, self._erasures = KnownRuns(), 0, -1

    def current(self) -> KnownRuns:
        with self._lock, self._store.reading() as db:
            if (erasures := state(db, "erasures")) != self._erasures:
                self._known, self._last, self._erasures = KnownRuns(), 0, erasures
            rows = db.execute(
                "SELECT id, runs FROM verses WHERE id > ? ORDER BY id", [self._last]
            ).fetchall()
            if rows:
                new = (np.frombuffer(runs, DIGEST) for _, runs in rows)
                self._known, self._last = KnownRuns([self._known.sorted[1:], *new]), rows[-1][0]
            return self._known
