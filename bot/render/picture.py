"""The verse as a picture, each family of sounds in one colour.

Every highlight also carries its family's tag, so nothing depends on telling colours apart.
"""

import io
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.render.scheme import Piece, pieces, scheme_row
from bot.render.theme import FAINT, INK, PAPER, Colour, family_colour
from core.scheme.analysis import Analysis

_TEXT, _SMALL = 32, 17  # Type sizes; on a phone the picture is shown at about a third of its size.
_WIDTH, _MARGIN, _GUTTER, _ROW = 900, 24, 104, 60
_ROOM = _WIDTH - _GUTTER - _MARGIN
MOST_LINES = 200
_FONTS = threading.Lock()  # FreeType faces are not thread-safe.


class _Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int
    advance: float


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(files("font_roboto") / "files" / "Roboto-Medium.ttf"), size)


def _rendered(character: str, size: int) -> _Glyph:
    with _FONTS:
        left, top, right, bottom = map(int, _font(size).getbbox(character))
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).text((-left, -top), character, 255, _font(size))
        return _Glyph(mask, left, top, _font(size).getlength(character))


@lru_cache(maxsize=4096)
def _glyph(character: str, size: int) -> _Glyph:
    """Cached, which is most of the speed. What the font lacks, such as emoji, takes no room."""
    glyph = _rendered(character, size)
    missing = glyph.mask.tobytes() == _rendered("\U0010ffff", size).mask.tobytes()
    return _Glyph(Image.new("L", (0, 0)), 0, 0, 0) if missing else glyph


def _measure(text: str, size: int = _TEXT) -> float:
    return sum(_glyph(character, size).advance for character in text)


def _write(
    image: Image.Image, x: float, y: int, text: str, size: int = _TEXT, colour: Colour = INK
) -> None:
    for character in text:
        mask, left, top, advance = _glyph(character, size)
        if mask.width and mask.height:
            image.paste(colour, (round(x) + left, y + top), mask)
        x += advance


def _wrapped(line: list[Piece], room: int = _ROOM) -> Iterator[list[Piece]]:
    """Rows that fit, broken between words where there is a choice."""
    text = "".join(piece.text for piece in line)
    families = [piece.family for piece in line for _ in piece.text]
    start = 0
    while start < len(text):
        end, width = start, 0.0
        while end < len(text) and (width := width + _glyph(text[end], _TEXT).advance) <= room:
            end += 1
        if end < len(text) and (space := text.rfind(" ", start + 1, end + 1)) > 0:
            end = space
        row: list[Piece] = []
        for character, family in zip(text[start:end], families[start:end], strict=True):
            before = row.pop().text if row and row[-1].family == family else ""
            row.append(Piece(before + character, family))
        yield row
        start = end + (text[end : end + 1] == " ")


def draw(analysis: Analysis) -> bytes:
    """A PNG."""
    shown = replace(analysis, scheme=analysis.scheme[:MOST_LINES])
    heading = [Piece(scheme_row(shown), None)]
    title = [row[0].text for row in _wrapped(heading, _WIDTH - 2 * _MARGIN)]
    lines = [list(_wrapped(line)) or [[]] for line in pieces(analysis)[:MOST_LINES]]
    height = 2 * _MARGIN + 44 * len(title) + 22 + _ROW * sum(map(len, lines)) + 30
    image = Image.new("RGB", (_WIDTH, height), PAPER)
    pen, y = ImageDraw.Draw(image), _MARGIN
    for text in title:
        _write(image, _MARGIN, y, text)
        y += 44
    pen.line([_MARGIN, y + 2, _WIDTH - _MARGIN, y + 2], (215, 213, 205), 2)
    y += 28

    numbers = iter(range(1, len(analysis.spans) + 1))
    tags = [label or str(next(numbers)) for label in analysis.span_labels]
    for label, count, rows in zip(analysis.scheme, analysis.syllables, lines, strict=False):
        size = _TEXT if len(label) == 1 else _TEXT - 8
        _write(image, _MARGIN, y + _TEXT - size, label, size, INK if label in tags else FAINT)
        _write(
            image, _GUTTER - 16 - _measure(str(count), _SMALL), y + 14, str(count), _SMALL, FAINT
        )
        for row in rows:
            _draw_row(image, pen, y, row, tags)
            y += _ROW
    footer = f"Barsmith  \u00b7  rhyme density {analysis.density:.0%}"
    if len(analysis.lines) > MOST_LINES:
        footer += f"  \u00b7  the first {MOST_LINES} lines"
    _write(image, _MARGIN, y, footer, _SMALL + 4, FAINT)

    out = io.BytesIO()
    image.save(out, "PNG", compress_level=1)
    return out.getvalue()


def _draw_row(
    image: Image.Image, pen: ImageDraw.ImageDraw, y: int, row: list[Piece], tags: list[str]
) -> None:
    x = float(_GUTTER)
    for text, family in row:
        width = _measure(text)
        if family is not None:
            pen.rounded_rectangle((x - 2, y - 1, x + width + 2, y + 39), 7, family_colour(family))
            _write(image, x, y - 19, tags[family], _SMALL, FAINT)
        x += width
    _write(image, _GUTTER, y, "".join(piece.text for piece in row))
