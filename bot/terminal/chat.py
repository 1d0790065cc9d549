"""The slash commands in the terminal, with no Discord account."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import cast, get_args

import click

from bot.render import corpus as words
from bot.render.help import EXAMPLES, STORED
from bot.render.rhymes import PAGE
from bot.schedule import due_at
from bot.terminal.context import Context, with_context
from bot.terminal.printing import print_rhymes, print_scheme
from core.audience import TERMINAL
from core.corpus import contributions, erasure, verses
from core.errors import BarsmithError, InputError
from core.generator.request import BarsRequest
from core.retraining import retrain
from core.rhymes.query import RhymeQuery
from core.scheme.analysis import Method


def _options(text: str, first: str, names: str) -> dict[str, str]:
    """`name:value` pairs as Discord shows them. Text before any name is the option `first`."""
    lead, *rest = re.split(rf"(?:^|\s)({names.replace(' ', '|')}):", text)
    pairs = {first: lead} | dict(zip(rest[::2], rest[1::2], strict=True))
    return {name: value.strip() for name, value in pairs.items() if value.strip()}


def _pasted() -> str:
    click.echo("Paste the verse, then type a full stop on a line of its own.")
    lines = []
    with suppress(EOFError):
        while (line := input()).strip() != ".":
            lines.append(line)
    return "\n".join(lines)


def _rhyme(context: Context, text: str) -> None:
    query = RhymeQuery.from_text(_options(text, "word", " ".join(RhymeQuery.__annotations__)))
    print_rhymes(context.engine.rhyme(query, context.audience, PAGE))


def _scheme(context: Context, text: str) -> None:
    options = _options(text, "verse", "verse method")
    if (method := options.get("method", "sound")) not in get_args(Method):
        raise InputError("`method` must be sound or paper.")
    print_scheme(context.engine.scheme(options.get("verse") or _pasted(), cast(Method, method)))


def _bars(context: Context, text: str) -> None:
    request = BarsRequest.from_text(_options(text, "end", " ".join(BarsRequest.__annotations__)))
    click.echo("\n".join(context.engine.bars(request, context.audience)))


def _contribute(context: Context, text: str) -> None:
    contributions.check_allowed(context.settings.contributions)
    verse = _options(text, "verse", "verse").get("verse") or _pasted()
    if not click.confirm(contributions.CONSENT):
        raise InputError("Then I won't keep it.")
    for_generator = click.confirm(contributions.GENERATOR_CONSENT)
    receipt = contributions.contribute(
        context.engine.store, TERMINAL, verse, for_generator=for_generator
    )
    click.echo(words.thanks(receipt) + (f"\n{receipt.replaced}" if receipt.replaced else ""))
    click.echo("No schedule runs in the terminal: /retrain learns from it now.")


def _corpus(context: Context, text: str) -> None:
    engine = context.engine
    own = verses.by_author(engine.store, TERMINAL.user)
    match text.replace("verse:", " ").split():
        case [] | ["stats"]:
            lines = words.stats_lines(
                engine.stats(context.audience), due_at(engine, context.settings, "labeler")
            )
            click.echo("\n".join(lines))
        case ["mine"]:
            click.echo("\n".join(map(words.summary, own)) or "I hold no verses of yours.")
        case ["export"]:
            click.echo(words.export(own) or "I hold no verses of yours.")
        case ["delete", number] if number.isdecimal() and len(number) < 16:
            if click.confirm(f"Delete verse {number} for good?"):
                click.echo(
                    words.erased_sentence(
                        erasure.delete_own(engine.store, TERMINAL.user, int(number))
                    )
                )
        case ["forget"]:
            if click.confirm(f"Delete your {words.counted(len(own), 'verse')} for good?"):
                click.echo(words.erased_sentence(erasure.forget(engine.store, TERMINAL.user)))
        case _:
            raise InputError(
                "/corpus takes stats, mine, export, forget, or delete and a verse's number."
            )


def _retrain(context: Context, _: str) -> None:
    run = retrain(context.engine.store, "labeler")
    click.echo(f"The new labeler was {run.outcome}. {run.detail}")


def _help(_context: Context, _: str) -> None:
    for example, does in (
        EXAMPLES | {"/retrain": "learn from the corpus now", "/quit": "leave"}
    ).items():
        click.echo(f"{click.style(example.ljust(24), bold=True)} {does}")
    click.echo(STORED)


_COMMANDS: dict[str, Callable[[Context, str], None]] = {
    "rhyme": _rhyme, "scheme": _scheme, "bars": _bars, "contribute": _contribute,
    "corpus": _corpus, "retrain": _retrain, "help": _help,
}  # fmt: skip


@click.command()
@with_context
def chat(context: Context) -> None:
    """The slash commands in the terminal, with no Discord account."""
    _ = context.settings  # A bad setting is reported once, before the prompt.
    with suppress(ImportError):
        import readline  # noqa: F401  Gives input() line editing and history.
    click.echo(
        "Barsmith. Try /rhyme money, /scheme or /bars. /help lists everything; /quit leaves."
    )
    while True:
        try:
            name, _, rest = input("> ").strip().removeprefix("/").partition(" ")
            if name in ("quit", "exit"):
                return
            if name and name.lower() not in _COMMANDS:
                raise InputError("I don't know that command; /help lists them.")
            if name:
                _COMMANDS[name.lower()](context, rest)
        except BarsmithError as error:
            click.secho(str(error), fg="red")
        except (KeyboardInterrupt, EOFError, click.Abort):
            click.echo()
            return
