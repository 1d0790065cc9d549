"""Answers in the terminal. click drops the colours when the output is not a terminal."""

import json
import shutil
import textwrap
from typing import Any

import click

from bot.render import rhymes as rhyme_text
from bot.render import scheme as scheme_text
from bot.render.theme import INK, family_colour
from core.rhymes.query import Rhymes
from core.scheme.analysis import Analysis


def print_json(value: Any) -> None:
    click.echo(json.dumps(value))


def print_rhymes(found: Rhymes) -> None:
    width = min(100, shutil.get_terminal_size().columns)
    for title, rhymes in rhyme_text.sections(found, found.rhymes):
        click.secho(title, bold=True)
        for row in rhyme_text.listed(rhymes):
            click.echo(textwrap.fill(row, width, initial_indent="  ", subsequent_indent=" " * 9))
    for note in [*found.notes, *rhyme_text.legend(found.rhymes)]:
        click.secho(note, dim=True)


def print_scheme(analysis: Analysis) -> None:
    width = max(map(len, analysis.scheme))
    for number, line in enumerate(scheme_text.pieces(analysis)):
        text = "".join(
            part
            if family is None
            else click.style(part, fg=INK, bg=family_colour(family), bold=True)
            for part, family in line
        )
        said = scheme_text.remark(analysis, number)
        remark = click.style(f"  ({said})", dim=True) if said else ""
        click.echo(
            f"{analysis.scheme[number]:<{width}} {analysis.syllables[number]:>2}  {text}{remark}"
        )
    click.secho(f"\nScheme: {scheme_text.scheme_row(analysis)}", bold=True)
    for row in [*scheme_text.figures(analysis), *scheme_text.left_out(analysis), *analysis.notes]:
        click.echo(row)
