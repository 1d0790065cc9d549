"""The one cleaner: from a paste or a lyric file to lines of verse, and a list of what went."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from core.text.line import AD_LIBS
from core.text.words import keys, without_look_alikes

_SECTION = (
    r"(?:(?:pre|post)[- ]?)?(?:intro|outro|verse|chorus|hook|bridge|refrain|interlude|skit)"
    r"(?: ?(?:#?\d{1,2}|one|two|three|four|five|[iv]{1,3}))?(?: ?\(?(?:x ?\d|\d ?x)\)?)?"
)
_HEADER = re.compile(
    rf"[#*_({{< -]{{0,6}}(?:repeat )?{_SECTION}[*_]{{0,3}}(?::(?: ?[^\s:]{{1,20}}){{0,3}}+)?[*_)}}>: -]{{0,6}}"
    r"|(?:artist|album|song|title|typed by|produced by|written by): .*",
    re.IGNORECASE,
)
_LEADING_HEADER = re.compile(rf"^{_SECTION}: ", re.IGNORECASE)
_BRACKETS = re.compile(r"\[[^\[\]]*+\](?!\(http)")
_DEBRIS = re.compile(
    r"^\d{1,5} Contributors?(?:.*?Lyrics|.*)|^Translations.*?Lyrics|^.{0,1000}Read More ?(?=\[|$)"
    r"|^You might also like(?![ ,])|(?<! )You might also like(?=\d{0,5}Embed$|$)"
    r"|^See .{1,60} LiveGet tickets as low as \$\d+|(?:\d{1,5}(?:\.\dK|K)?|(?<! ))Embed$"
)
_TITLE = re.compile(r"^[^\[\]]{1,100} Lyrics(?=\[)")
_REPEAT_MARK = re.compile(r" \(?(?:[x\u00d7] ?[2-9]|[2-9][x\u00d7])\)?$")
_TIME_STAMP = re.compile(r"[\[<]\d{1,3}:\d\d(?:[.:]\d{1,3})?[\]>]")
_FENCE = re.compile(r"^```(?:[a-z]{1,10}$)?|```$")
_MARGIN = re.compile(r"^(?:>{1,3} ?|[-*\u2022] )")
_NUMBER = re.compile(r"\(?(\d{1,3})(?:[.):](?!\d) ?| - | )")
_QUOTES = '"\u201c\u201d\u00ab\u00bb\u201e'
# Control characters, and the invisible ones that reorder text.
_CONTROLS = re.compile(
    "[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,30}m")
_HTML_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
_HTML_TAG = re.compile(
    r"</?(?:a|b|i|u|p|em|strong|span|div|pre)(?: [a-z-]+=[^<>]{0,300})?>", re.IGNORECASE
)
_HTML_ENTITY = re.compile(r"&#?\w{2,8};")
_SLASH = re.compile(r" /{1,2}(?: |$)")


@dataclass(frozen=True)
class Cleaned:
    verses: list[list[str]]  # Split at headers and blank lines.
    dropped: list[str]

    @property
    def lines(self) -> list[str]:
        return [line for verse in self.verses for line in verse]


def clean(paste: str) -> Cleaned:
    dropped: list[str] = []
    rows = _unnumbered([_MARGIN.sub("", _FENCE.sub("", row).strip()) for row in _rows(paste)])
    kept = [part for row in _single_spaced(rows) for part in _lyrics(row, dropped)]
    verses = [_unquoted(list(lines)) for filled, lines in groupby(kept, bool) if filled]
    if verses:
        _strip_outer_quotes(verses)
    return Cleaned(verses, dropped)


def tidy(text: str) -> str:
    """One line, with plain spaces, plain letters, and no HTML or control characters."""
    text = _HTML_ENTITY.sub(
        lambda m: html.unescape(m[0]), _HTML_TAG.sub("", _COLOUR_CODE.sub("", text))
    )
    return " ".join(without_look_alikes(_CONTROLS.sub("", text)).split())


def _rows(paste: str) -> Iterator[str]:
    for row in _HTML_BREAK.sub(
        "\n", paste.replace("\r\r\n", "\n").replace("\r\n", "\n")
    ).splitlines():
        parts = _SLASH.split(tidy(row))
        yield from filter(None, parts) if len(parts) > 1 else parts


def _single_spaced(rows: list[str]) -> list[str]:
    """In double-spaced text one blank line is no break; two or more are."""
    if any(first and second for first, second in pairwise(rows)):
        return rows
    return [row for row, after in pairwise([*rows, ""]) if row or not after]


def _unnumbered(rows: list[str]) -> list[str]:
    """Strip line numbers, which count up from row to row, unlike a lyric's own numbers."""
    matches = [_NUMBER.match(row) for row in rows]
    numbers = [int(match[1]) for match in matches if match]
    counting = sum(after == before + 1 for before, after in pairwise(numbers))
    if counting < max(1, len(numbers) // 2) or len(numbers) < 0.6 * sum(map(bool, rows)):
        return rows
    return [row[match.end() :] if match else row for row, match in zip(rows, matches, strict=True)]


def _lyrics(row: str, dropped: list[str]) -> list[str]:
    """The row's lyric, if it has one; an empty string marks the end of a verse."""

    def drop(match: re.Match[str]) -> str:
        dropped.append(match[0].strip())
        return ""

    row = _TIME_STAMP.sub("", row).strip()
    if not row:
        return [""]
    row = _DEBRIS.sub(drop, _TITLE.sub(drop, row)).strip()
    if _HEADER.fullmatch(row) and not re.fullmatch(r".*: [^A-Z]*", row):
        dropped.append(row)
        return [""]
    is_header = row.strip("*_# ").startswith("[") and not row.startswith("[?")
    for pattern in (_BRACKETS, _LEADING_HEADER, _REPEAT_MARK):
        row = pattern.sub(drop, row)
    row = " ".join(row.split())
    said = keys(row)
    if said and not (row[0] + row[-1] == "()" and AD_LIBS.issuperset(said)):
        return [row]
    dropped += [row] * bool(row.strip("*_#: "))
    return [""] * is_header


def _unquoted(lines: list[str]) -> list[str]:
    if all(line[0] in f"{_QUOTES}`" and line.rstrip(",")[-1] in f"{_QUOTES}`" for line in lines):
        return [line.rstrip(",").strip(f"{_QUOTES}` ") for line in lines]
    return lines


def _strip_outer_quotes(verses: list[list[str]]) -> None:
    """Remove a pair of quote marks that wraps the whole paste."""
    first, last = verses[0][0], verses[-1][-1]
    alone = all(sum(map(line.count, _QUOTES)) % 2 for line in (first, last))
    if alone and first[0] in _QUOTES and last[-1] in _QUOTES:
        verses[0][0] = first[1:].strip()
        verses[-1][-1] = verses[-1][-1][:-1].strip()
