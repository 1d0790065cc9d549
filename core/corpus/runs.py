"""The record of training runs, from which the next one's time is worked out."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from filelock import FileLock, Timeout

from core.corpus.database import Store, state
from core.errors import BarsmithError, RefusedError
from core.home import ModelName

Outcome = Literal["running", "published", "held back", "outdated", "failed"]
_RETRY = 300.0  # Seconds before a failed run is tried again.
_BETWEEN_REQUESTS = 600.0
_KEPT = 200
INTERRUPTED = "It was stopped before it finished."


class OutdatedError(BarsmithError):
    """A verse was deleted after the run began, so nothing that the run learned may be kept."""


@dataclass(frozen=True)
class Run:
    id: int
    model: ModelName
    revision: int
    erasures: int
    started_at: float
    finished_at: float | None
    outcome: Outcome
    detail: str


def last(store: Store, model: ModelName, *outcomes: Outcome) -> Run | None:
    """The latest run, or the latest with one of these outcomes."""
    with store.reading() as db:
        rows = db["runs"].rows_where("model = ?", [model], order_by="id DESC")
        return next(
            (Run(**row) for row in rows if not outcomes or row["outcome"] in outcomes), None
        )


def begin(store: Store, model: ModelName) -> Run:
    """Call with the training lock held: any run still marked as running must then have died."""
    with store.writing() as db:
        db.execute(
            "UPDATE runs SET outcome = 'failed', detail = ? WHERE outcome = 'running'",
            [INTERRUPTED],
        )
        db.execute(
            """DELETE FROM runs WHERE id IN
               (SELECT id FROM runs WHERE model = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            [model, _KEPT],
        )
        counters = {key: state(db, key) for key in ("revision", "erasures")}
        table = db.table("runs")
        table.insert({"model": model, "started_at": time.time(), "outcome": "running", **counters})
        return Run(**table.get(table.last_rowid or 0))


def close_dead(store: Store, status: int) -> None:
    """Record why a run's process ended, if it could not do so itself."""
    with suppress(Timeout), FileLock(store.home.training_lock, timeout=0), store.writing() as db:
        db.execute(
            "UPDATE runs SET outcome = 'failed', detail = ?, finished_at = ? WHERE outcome = 'running'",
            [
                f"Its process ended with status {status}; it may have run out of memory.",
                time.time(),
            ],
        )


def finish(store: Store, run: Run, outcome: Outcome, detail: str) -> Run:
    with store.writing() as db:
        table = db.table("runs")
        table.update(run.id, {"finished_at": time.time(), "outcome": outcome, "detail": detail})
        return Run(**table.get(run.id))


@contextmanager
def publishing(store: Store, run: Run) -> Iterator[None]:
    """Write a run's files inside this: it shuts deletions out, and fails if one has happened."""
    with store.writing() as db:
        if state(db, "erasures") != run.erasures:
            raise OutdatedError("A verse was deleted during the run, so it has to start again.")
        yield


def request(store: Store, server: int) -> None:
    """Have the labeler retrained at the next check, without waiting out the interval."""
    now, key = time.time(), f"requested by {server}"
    with store.writing() as db:
        wait = (state(db, key) or 0) + _BETWEEN_REQUESTS - now
        if wait > 0:
            raise RefusedError(
                f"This server asked for a run recently; try again in {math.ceil(wait / 60)} min."
            )
        db.table("state").insert_all(
            [{"key": k, "value": now} for k in (key, "requested_at")], replace=True
        )


def due_at(store: Store, model: ModelName, interval: float, *, serving: bool) -> float | None:
    """When the next run should start, or None while there is nothing new to learn.

    `serving` is whether a retrained model is in use; a deletion or an upgrade takes it away.
    """
    revision, requested_at = store.state("revision"), store.state("requested_at") or 0
    latest, done = last(store, model), last(store, model, "published", "held back")
    if done is None:
        due = 0.0 if revision else None
    elif not serving and (done.outcome == "published" or done.erasures != store.state("erasures")):
        due = 0.0
    elif done.revision == revision:
        due = None
    else:
        due = (
            0.0
            if model == "labeler" and requested_at > done.started_at
            else done.started_at + interval
        )
    if due is not None and latest and latest.outcome == "failed" and latest.finished_at:
        return max(due, latest.finished_at + min(interval, _RETRY))
    return due
