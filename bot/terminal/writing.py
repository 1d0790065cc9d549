"""The writer's commands: rhyme, scheme and bars, and eval to score the labeler."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
import numpy as np

from bot.render.rhymes import PAGE
from bot.terminal.context import Context, json_option, with_context
from bot.terminal.printing import print_json, print_rhymes, print_scheme
from core.errors import InputError
from core.generator.request import BarsRequest
from core.rhymes.query import RhymeKind, RhymeQuery
from core.scheme import evaluation
from core.scheme.analysis import LONGEST_PASTE, Method
from core.text.files import decode

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
_method: Callable[[Any], Any] = click.option(
    "--method",
    type=click.Choice(get_args(Method)),
    default="sound",
    help="paper uses no phonetics.",
)


def _read(path: Path, most: int = -1) -> str:
    """`most` is a cap in bytes, past which the text is refused unread."""
    with click.open_file(str(path), "rb") as stream:
        data = stream.read(most)
    if len(data) == most:
        raise InputError(
            f"That is too long: I take up to {LONGEST_PASTE:,} characters; send one verse at a time."
        )
    return decode(data, "Standard input" if str(path) == "-" else str(path)).replace("\r\n", "\n")


@click.command()
@click.argument("queries", metavar="QUERY...", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 1000), default=PAGE, help="The most rhymes for each query."
)
@click.option("--syllables", type=int, help="Only rhymes with this many syllables.")
@click.option("--kind", type=click.Choice(get_args(RhymeKind)), help="Only this kind of rhyme.")
@click.option("--about", help="Put rhymes near this topic first.")
@click.option("--min-quality", type=float, help="How alike the sounds must be, from 0 to 1.")
@json_option
@with_context
def rhyme(
    context: Context, /, queries: tuple[str, ...], limit: int, as_json: bool, **options: Any
) -> None:
    """Rhymes for each word or quoted phrase."""
    for text, query in [(text, RhymeQuery(text, **options)) for text in queries]:
        found = context.engine.rhyme(query, context.audience, limit)
        if as_json:
            print_json(
                {
                    "query": text,
                    **found._asdict(),
                    "rhymes": [one._asdict() for one in found.rhymes],
                }
            )
        else:
            if len(queries) > 1:
                click.secho(f"\n{query.word}", underline=True)
            print_rhymes(found)


@click.command()
@click.argument("file", type=_FILE, default="-")
@_method
@json_option
@click.option(
    "--jsonl", is_flag=True, help='FILE has a {"lines": [...]} object a line; label each as given.'
)
@click.option(
    "--png", type=click.Path(dir_okay=False, path_type=Path), help="Save the picture here."
)
@with_context
def scheme(
    context: Context, file: Path, method: Method, as_json: bool, jsonl: bool, png: Path | None
) -> None:
    """Label one verse, from FILE or standard input."""
    if jsonl:
        if png:
            raise InputError("--png draws one verse, so it cannot be used with --jsonl.")
        for row in evaluation.read_rows(_read(file), labelled=False):
            print_json(context.engine.label(row["lines"], method).to_json())
        return
    if str(file) == "-" and sys.stdin.isatty():
        click.echo("Paste a verse, then press Ctrl-D on an empty line.", err=True)
    analysis = context.engine.scheme(_read(file, 10 * LONGEST_PASTE), method)
    if png:
        from bot.render import picture

        png.write_bytes(picture.draw(analysis))
    if as_json:
        print_json(analysis.to_json())
    else:
        print_scheme(analysis)


@click.command()
@click.option("--end", help="The last word or phrase.")
@click.option("--about", help="A word to work in.")
@click.option("--answer", help="Your line; I write the next.")
@click.option("--punchline", help="Your line; I write the set-up.")
@click.option("--lines", type=int, help="How many lines, from 2 to 16.")
@click.option("--scheme", help="A rhyme scheme, such as ABAB.")
@click.option("--syllables", type=int, help="Syllables in each line, from 4 to 20.")
@click.option("--count", type=click.IntRange(1), default=1, help="How many results.")
@click.option("--seed", type=click.IntRange(0), help="The same seed repeats a result.")
@json_option
@with_context
def bars(context: Context, /, count: int, seed: int | None, as_json: bool, **options: Any) -> None:
    """Write a couplet, or up to 16 lines."""
    request, rng = BarsRequest(**options), np.random.default_rng(seed)
    for number in range(count):
        lines = context.engine.bars(request, context.audience, rng)
        if as_json:
            print_json({"lines": lines})
        else:
            click.echo("\n" * bool(number) + "\n".join(lines))


@click.command("eval")
@click.argument("file", type=_FILE)
@_method
@json_option
@with_context
def evaluate(context: Context, file: Path, method: Method, as_json: bool) -> None:
    """Score the labeler on labelled verses; docs/accuracy.md gives the format."""
    tallies = {"line ends": evaluation.Tally(), "all rhymes": evaluation.Tally()}
    for row in evaluation.read_rows(_read(file), labelled=True):
        lines, heard = row["lines"], context.engine.label(row["lines"], method)
        tallies["line ends"].add(
            evaluation.end_pairs(lines, row["scheme"]), evaluation.end_pairs(lines, heard.scheme)
        )
        if "rhymes" in row:
            tallies["all rhymes"].add(
                evaluation.word_pairs(lines, row["rhymes"]),
                evaluation.word_pairs(lines, heard.groups),
            )
    for name, tally in tallies.items():
        figures = {
            "precision": round(tally.precision, 1),
            "recall": round(tally.recall, 1),
            "f1": round(tally.f1, 1),
        }
        if name == "all rhymes" and not tally.labelled:
            continue
        if as_json:
            print_json({"measure": name, **figures, "pairs": tally.labelled})
        else:
            click.echo(
                "{}: precision {precision}, recall {recall}, F1 {f1} ({:,} labelled pairs)".format(
                    name, tally.labelled, **figures
                )
            )
