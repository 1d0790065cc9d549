"""The operator's commands: run, import, train, backup and corpus."""

import os
import signal
import sys
from pathlib import Path

import click

from bot.logs import start_logging
from bot.render.corpus import counted, stats_lines
from bot.schedule import due_at
from bot.terminal.context import Context, config_option, json_option, with_context
from bot.terminal.printing import print_json
from core.corpus import backups, genius, imports
from core.corpus.database import Store
from core.errors import InputError
from core.home import MODEL_NAMES, ModelName
from core.retraining import retrain
from core.text.files import files_under


@click.command()
@with_context
def run(context: Context) -> None:
    """Run the Discord bot, with the token in DISCORD_TOKEN."""
    settings, token = (
        context.settings,
        os.environ.get("DISCORD_TOKEN", "").strip().strip("\"'").removeprefix("Bot "),
    )
    if not token or not (token.isascii() and token.isprintable()):
        raise InputError(
            "Set DISCORD_TOKEN to the token from your application's Bot page at "
            "https://discord.com/developers/applications, or try `barsmith chat`, which needs none."
        )
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # Until the event loop takes it over.
    from bot import run as process

    start_logging()
    process.main(settings, token)


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, type=Path)
@click.option(
    "--genius", "artist", metavar="ARTIST", help="Fetch from Genius, with GENIUS_ACCESS_TOKEN."
)
@click.option(
    "--max-songs", type=click.IntRange(1), help="With --genius: only the most popular songs."
)
@click.option("--remove", is_flag=True, help="Take these imports out again.")
@click.option("--list", "listing", is_flag=True, help="Show what has been imported.")
@with_context
def import_lyrics(
    context: Context,
    paths: tuple[Path, ...],
    artist: str | None,
    max_songs: int | None,
    remove: bool,
    listing: bool,
) -> None:
    """Add your own lyric files or folders to the corpus."""
    if not (paths or artist or listing):
        raise InputError("Name the files or folders to import.")
    store = context.engine.store
    if listing:
        for source, count in imports.sources(store).items():
            click.echo(f"{counted(count, 'verse'):>14}  {source}")
    elif remove:
        named = [
            str(path) if str(path).startswith(genius.PREFIX) else str(path.resolve())
            for path in paths
        ]
        for source in named + ([genius.source(artist)] if artist else []):
            click.echo(
                f"Removed {source}, and {counted(imports.remove(store, source), 'verse')} that only it held."
            )
    else:
        report = imports.Report()
        if artist:
            songs = genius.fetch(artist, os.environ.get("GENIUS_ACCESS_TOKEN"), max_songs)
            imports.import_songs(store, genius.source(artist), songs, report)
        failures = _import_files(store, paths, report)
        click.echo(
            f"Added {counted(report.verses, 'verse')} ({counted(report.lines, 'line')}); skipped {report.duplicates:,} "
            f"already there; dropped {report.dropped:,} headers, lone lines and other non-lyrics."
        )
        if failures:
            sys.exit(1)


def _import_files(store: Store, paths: tuple[Path, ...], report: imports.Report) -> int:
    """Returns how many files were bad; each is named, and the rest go on."""
    from tqdm import tqdm

    sizes = {path: path.stat().st_size if path.is_file() else 0 for path in files_under(paths)}
    if paths and not sizes:
        raise InputError("There are no files in that folder.")
    failures = done = 0
    with tqdm(total=sum(sizes.values()), unit="B", unit_scale=True, disable=None) as bar:

        def advance(read: int) -> None:
            bar.update(done + read - bar.n)

        for path, size in sizes.items():
            before = report.verses
            try:
                imports.import_file(store, path, report, advance)
            except InputError as error:
                kept = (
                    f" The {counted(report.verses - before, 'verse')} before the fault were kept."
                    * (report.verses > before)
                )
                bar.write(f"{error}{kept}", sys.stderr)
                failures += 1
            done += size
            advance(0)
    return failures


@click.command()
@click.argument("model", type=click.Choice(MODEL_NAMES))
@with_context
def train(context: Context, model: ModelName) -> None:
    """Retrain a model on the corpus now. A running bot takes it up."""
    start_logging()
    finished = retrain(context.engine.store, model)
    click.echo(f"The new {model} was {finished.outcome}. {finished.detail}")


@click.command("build-generator")
@click.argument(
    "text", metavar="TEXT...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the weights go.",
)
@click.option(
    "--verses",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Tune on these, not the starter verses.",
)
@click.option(
    "--tokens",
    type=click.IntRange(1),
    default=72_000_000,
    show_default=True,
    help="Of pretraining.",
)
@click.option("--tuning-tokens", type=click.IntRange(1), default=42_000_000, show_default=True)
@click.option(
    "--hidden",
    type=click.IntRange(8),
    default=512,
    show_default=True,
    help="Units in each LSTM layer.",
)
@click.option("--layers", type=click.IntRange(1), default=1, show_default=True)
@click.option("--proofreader", is_flag=True, help="Train the network that reads forwards instead.")
def build_generator(
    text: tuple[Path, ...],
    out: Path,
    verses: tuple[Path, ...],
    tokens: int,
    tuning_tokens: int,
    hidden: int,
    layers: int,
    proofreader: bool,
) -> None:
    """Train a generator from scratch on files or folders of text. Run it again to resume."""
    from core.generator.building import build

    start_logging()
    held_out = build(
        files_under(text),
        files_under(verses),
        out,
        (tokens, tuning_tokens),
        (hidden, layers, proofreader),
    )
    click.echo(f"Saved {out}; its perplexity on held-out verses is {held_out:.1f}.")


@click.command()
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@with_context
def backup(context: Context, out: Path) -> None:
    """Copy the database to OUT; safe while the bot runs."""
    backups.back_up(context.engine.store, out)
    click.echo(f"Saved {out}. While it stays at that path, deleted verses are removed from it too.")


@click.group()
def corpus() -> None:
    """Look at the corpus."""


@corpus.command()
@json_option
@config_option
@with_context
def stats(context: Context, as_json: bool) -> None:
    """How big the corpus is, what has been learned and when."""
    found, due = (
        context.engine.stats(context.audience),
        due_at(context.engine, context.settings, "labeler"),
    )
    if as_json:
        print_json(
            vars(found.totals)
            | {"runs": list(map(vars, found.runs)), "next_run": due, "learned": found.learned}
        )
    else:
        click.echo("\n".join(stats_lines(found, due)))
