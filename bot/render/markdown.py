"""Keep users' text as text in Discord's markdown. discord.py's own escaper is slow and has holes."""

import re

_SPECIAL = re.compile(r"[\\*_~|`<>\[\]#@]|:(?=//)|^[-+]|(?<=\d)\.(?= |$)")
_ESCAPED = re.compile(r"\\(\W|_)")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape(line: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", line)


def unescape(line: str) -> str:
    return _ESCAPED.sub(r"\1", line)


def escape_outside_code(sentence: str) -> str:
    """For the core's sentences, which set names off in backticks."""
    parts = sentence.split("`")
    return "`".join(part if n % 2 else escape(part) for n, part in enumerate(parts))


def length(text: str) -> int:
    """In UTF-16 units, the most that Discord can count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return (
        text.encode("utf-16-le", "replace")[: 2 * (most - 1)].decode("utf-16-le", "ignore")
        + "\u2026"
    )


def code_block(text: str, most: int) -> str:
    inert = _CONTROLS.sub("", text).replace("`", "\u02cb")
    return f"```\n{clip(inert, most - 8)}\n```"
