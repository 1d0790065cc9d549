"""Sentences about the corpus, for Discord and the terminal."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from bot.render.markdown import clip
from core.corpus.contributions import Receipt
from core.corpus.erasure import Erased
from core.corpus.verses import Verse
from core.engine import Stats

WHO_BENEFITS = (
    "Your verse is stored with your user id, this server's id and the time. Its rhyme sounds help "
    "everyone who uses this bot. A word or phrase that only you have used is offered on this server "
    "alone (from a DM: to you alone). This server's admins and the bot's operator can read the verse. "
    "`/corpus delete` takes it back."
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def thanks(receipt: Receipt) -> str:
    text = f"Thanks! Saved as verse {receipt.id}, with {counted(receipt.lines, 'line')}."
    if receipt.pending:
        text += " It is held for this server's admins to review."
    else:
        text += " I'll learn from it at the next training run."
    if receipt.dropped:
        text += f" I left out {counted(len(receipt.dropped), 'header or other non-lyric')}."
    if receipt.replaced:
        text += " It replaces your earlier draft, which is below."
    return text


def day(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"


def stats_lines(
    stats: Stats, due_at: float | None, when: Callable[[float], str] = day
) -> list[str]:
    totals = stats.totals
    lines = [
        f"{counted(totals.verses, 'verse')} ({totals.imported:,} imported), {counted(totals.lines, 'line')}, "
        f"{counted(totals.contributors, 'contributor')}"
    ]
    lines += [
        f"Last {run.model} run: {when(run.started_at)}, {run.outcome}. {run.detail}".strip()
        for run in stats.runs
    ]
    if not stats.runs:
        lines.append("Last run: none yet; the shipped models are serving.")
    if due_at is None:
        lines.append("Next run: once the corpus changes.")
    else:
        lines.append(
            f"Next run: {when(due_at) if due_at > datetime.now(UTC).timestamp() else 'due now'}."
        )
    if stats.learned:
        lines.append(
            f"Newly learned rhymes: {', '.join(' / '.join(pair) for pair in stats.learned)}"
        )
    return lines


def summary(verse: Verse) -> str:
    held = ", held for review" if verse.pending else ""
    return (
        f"Verse {verse.id} ({counted(len(verse.lines), 'line')}{held}): {clip(verse.lines[0], 50)}"
    )


def export(verses: Sequence[Verse]) -> str:
    """The verses as they were typed, under headers that `barsmith import` skips."""
    return "\n".join(
        f"[Verse {verse.id}, {day(verse.created_at)}]\n{verse.typed}\n" for verse in verses
    )


def erased_sentence(erased: Erased) -> str:
    if not erased.verses:
        return "There was nothing to delete."
    text = (
        f"Deleted {counted(erased.verses, 'verse')}, and everything that I learned from that text."
    )
    if not erased.complete:
        text += " A backup or the database file is out of reach just now; I keep trying until it is cleared."
    return text
