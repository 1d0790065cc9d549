"""A labelled verse as text: the pieces that every front end shows, and Discord's pages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.render.markdown import clip, escape, escape_outside_code, length
from core.scheme.analysis import Analysis

_EMBED, _EMBEDS = 2950, 2  # Two to a message keeps within Discord's 6,000 characters.
_PIECE = 400


class Piece(NamedTuple):
    text: str
    family: int | None


def pieces(analysis: Analysis) -> list[list[Piece]]:
    """Each line, cut where its rhyming spans begin and end."""
    marks: list[list[tuple[int, int, int]]] = [[] for _ in analysis.lines]
    for family, spans in enumerate(analysis.spans):
        for line, start, end in spans:
            marks[line].append((start, end, family))
    lines = []
    for text, found in zip(analysis.lines, marks, strict=True):
        cut, place = [], 0
        for start, end, family in sorted(found):
            cut += [Piece(text[place:start], None), Piece(text[max(place, start) : end], family)]
            place = max(place, end)
        lines.append([piece for piece in (*cut, Piece(text[place:], None)) if piece.text])
    return lines


def scheme_row(analysis: Analysis) -> str:
    """AABB CCCC. Once labels run past Z they are set apart."""
    labels = analysis.scheme
    joint = "" if all(len(label) == 1 for label in labels) else "-"
    return " ".join(joint.join(labels[start : start + 4]) for start in range(0, len(labels), 4))


def remark(analysis: Analysis, line: int) -> str:
    """A perfect rhyme goes without saying."""
    kind = analysis.kinds[line]
    return kind if kind and kind != "perfect" else ""


def figures(analysis: Analysis) -> list[str]:
    rows = [f"Rhyme density: {analysis.density:.0%} of syllables"]
    if analysis.longest_multi:
        pair = " / ".join(clip(text, 60) for text in analysis.longest_multi)
        rows.append(f"Longest multi: {pair} ({analysis.longest_multi_syllables} syllables)")
    return rows


def left_out(analysis: Analysis) -> list[str]:
    dropped = list(dict.fromkeys(analysis.dropped))
    more = f"; and {len(dropped) - 6} more" if len(dropped) > 6 else ""
    return (
        [f"Dropped as not lyrics: {'; '.join(clip(text, 40) for text in dropped[:6])}{more}"]
        if dropped
        else []
    )


def alt_text(analysis: Analysis) -> str:
    families = (
        ", ".join(dict.fromkeys(analysis.lines[n][a:b] for n, a, b in spans))
        for spans in analysis.spans
    )
    text = f"The verse with each family of rhymes in its own colour. Scheme: {clip(scheme_row(analysis), 200)}."
    return clip(f"{text} Rhymes: {'; '.join(families) or 'none'}.", 1024)


def plain_text(analysis: Analysis) -> str:
    rows = zip(analysis.scheme, analysis.syllables, analysis.lines, strict=True)
    return "".join(f"{label:<3} {count:>2}  {line}\n" for label, count, line in rows)


def messages(analysis: Analysis) -> list[list[str]]:
    """The whole reply, as the embeds of as few messages as will hold it."""
    rows = [[*_marked([Piece(f"Scheme: {clip(scheme_row(analysis), 1000)}", 0)])], [""]]
    for number, line in enumerate(pieces(analysis)):
        label, said = (
            f"`{analysis.scheme[number]} {analysis.syllables[number]:>2}` ",
            remark(analysis, number),
        )
        rows.append([label, *_marked(line), f"  `{said}`" if said else ""])
    closing = [
        *map(escape, figures(analysis) + left_out(analysis)),
        *map(escape_outside_code, analysis.notes),
    ]
    rows += [[""], *([row] for row in closing)]

    embeds = [""]
    for row in rows:
        # A line stays in one embed unless it is a long one.
        for part in ["".join(row)] if sum(map(length, row)) < _PIECE else row:
            if length(embeds[-1]) + length(part) >= _EMBED:
                embeds.append("")
            embeds[-1] += part
        embeds[-1] += "\n"
    return [
        [text.strip() for text in embeds[start : start + _EMBEDS]]
        for start in range(0, len(embeds), _EMBEDS)
    ]


def _marked(line: list[Piece]) -> Iterator[str]:
    """Markdown in short runs, each whole in itself. Spans that touch share their bold."""
    runs: list[tuple[bool, str]] = []
    for text, family in line:
        if runs and family is not None and runs[-1][0]:
            runs[-1] = (True, runs[-1][1] + text)
        else:
            runs.append((family is not None, text))
    for bold, text in runs:
        for number, part in enumerate(re.findall(f".{{1,{_PIECE // 4}}}", text)):
            yield "\u200b" * bool(number) + f"**{escape(part)}**" if bold else escape(part)
