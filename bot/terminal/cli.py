"""The command's entry point, and the one place where failures become sentences."""

import gc
import sys

import click

from bot.terminal import chat, operating, writing
from bot.terminal.context import config_option
from core.errors import BarsmithError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@config_option
@click.version_option(package_name="barsmith")
def cli() -> None:
    """Rhymes, rhyme schemes and bars, on Discord and in the terminal."""


for _command in (
    chat.chat, writing.rhyme, writing.scheme, writing.bars, writing.evaluate, operating.run,
    operating.import_lyrics, operating.train, operating.backup, operating.corpus,
):  # fmt: skip
    cli.add_command(config_option(_command))
cli.add_command(operating.build_generator)


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # Loading the dictionary would otherwise set off needless collections.
    try:
        cli.main(arguments, "barsmith", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        sys.exit(" ".join(error.format_message().split()))
    except click.Abort:
        sys.exit(130)
    except BarsmithError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} cannot be used: {error.strerror}.")
