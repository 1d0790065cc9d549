"""Find the words in a line as people type it, and give each a plain key to be looked up by."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from core.sounds.dictionary import dictionary, restore_g
from core.text.blocked import uncensor

_APOSTROPHES = "'\u2019\u2018\u02bc\u00b4`\u2032"
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_LETTER = rf"(?:[^\W_\u02bc][\u0300-\u036f{_INVISIBLE}]*+)"
_WORD = re.compile(
    r"(?:[A-Za-z]\.){2,}+(?:[A-Za-z]\b)?"  # N.Y.C.
    r"|[A-Z]&[A-Z]\b|&"  # R&B
    rf"|[$£€]?+\d++(?:[,.:/]\d++)*+(?:%|{_LETTER}*+(?:[{_APOSTROPHES}]s\b)?)"  # $1,000  24/7  90's
    rf"|{_LETTER}++(?:[{_APOSTROPHES}$]{_LETTER}++)*+"
)
_CENSORED = re.compile(r"(?<![A-Za-z])[A-Za-z]++(?:[*#@!$_-]++[A-Za-z]++|[*#$]++|--++)")
_NOT_SAID = re.compile(r"<(?:[@#/]|a?:|t:)[^<>]*+>|https?://\S*+|@everyone|@here|^:\w++:$")
_CURLY = str.maketrans(dict.fromkeys(_APOSTROPHES, "'"))
# Cyrillic and Greek letters that are drawn like Latin ones; lyric sites plant them as watermarks.
_LOOK_ALIKES = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0455\u0458\u03bf\u03bd"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0406"
    "\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4",
    "aeopcyxisjovABEKMHOPCTXIABEHIKMNOPT",
)
_LONGEST_KEY = 48  # Keys are cached, so a wall of letters keeps only its end.
_MIXED = re.compile(r"[A-Za-z][\u0391-\u04ff]|[\u0391-\u04ff][A-Za-z]")


class Word(NamedTuple):
    key: str  # Lower case, no accents, any dropped g restored. Initialisms are dotted: n.y.c.
    start: int  # Characters into the line.
    end: int
    token: int  # Index into line.split().


def words(line: str) -> list[Word]:
    found, offset, shouting = [], 0, line.isupper() and " " in line
    for number, token in enumerate(line.split()):
        offset = line.index(token, offset)
        for key, start, end in _token_words(token, shouting):
            found.append(
                tuple.__new__(Word, (key, offset + start, offset + end, number))
            )  # Word(), but quicker.
        offset += len(token)
    return found


def keys(line: str) -> list[str]:
    """The keys of `words(line)`, faster."""
    shouting = line.isupper() and " " in line
    return [word[0] for token in line.split() for word in _token_words(token, shouting)]


def without_look_alikes(text: str) -> str:
    """Latin letters in place of their doubles, in words that mix the two."""
    if text.isascii():
        return text
    return re.sub(
        r"\w+", lambda m: m[0].translate(_LOOK_ALIKES) if _MIXED.search(m[0]) else m[0], text
    )


def is_latin(key: str) -> bool:
    return key.lstrip("£€").isascii()


def _token_words(token: str, shouting: bool) -> tuple[tuple[str, int, int], ...]:
    return (_split if len(token) > _LONGEST_KEY else _cached_split)(token, shouting)


def _split(token: str, shouting: bool) -> tuple[tuple[str, int, int], ...]:
    found = []
    rest = _NOT_SAID.sub(lambda match: " " * len(match[0]), token)
    for match in _CENSORED.finditer(rest):
        if hidden := _hidden_word(match[0].lower(), opened=token.startswith("*")):
            found.append((restore_g(hidden), *match.span()))
            rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
    for match in _WORD.finditer(rest):
        marked = rest[match.end() : match.end() + 1].translate(_CURLY) == "'"
        if key := _key(match[0], shouting, marked):
            found.append((key, *match.span()))
    return tuple(sorted(found, key=lambda word: word[1]))


_cached_split = lru_cache(maxsize=2**16)(_split)


def _hidden_word(masked: str, opened: bool) -> str | None:
    """The word behind a mask, unless the marks are markdown's or a dash after a real word."""
    head = re.split(r"[^a-z]", masked)[0]
    if not masked[-1].isalpha() and (
        opened or (len(head) > 1 and head in dictionary() and head != "sh")
    ):
        return None
    if re.fullmatch(r"[a-z]+-[a-z]+", masked) and all(
        len(part) > 1 and part in dictionary() for part in masked.split("-")
    ):
        return None
    return uncensor(masked) or (masked if re.fullmatch(r"[a-z]+\*[a-z]+", masked) else None)


def _key(text: str, shouting: bool, marked: bool) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_CURLY))
        text = without_look_alikes(re.sub(f"[{_INVISIBLE}]", "", text))
        text = "".join(anyascii(c) if _is_plain(c) else c for c in text)
    key = re.sub(r"([a-z])\1{3,}", r"\1\1\1", text.lower().replace("`", "'"))[-_LONGEST_KEY:]
    if key == "&":
        return "and"
    key = key.replace("&", ".n.")
    if re.fullmatch(r"(?:[a-z]\.)+[a-z]?", key):
        return key if key.endswith(".") else f"{key}."
    if key[:1].isalpha():
        key = key.replace("$", "s")
    capitals = re.fullmatch(r"([A-Z]{2,5})('?s)?", text)
    if capitals and not shouting and _is_spelt_out(capitals[1].lower()):
        return "".join(f"{letter}." for letter in capitals[1].lower()) + (
            "'s" if capitals[2] else ""
        )
    if capitals and capitals[2] and key not in dictionary():  # DJs
        return f"{capitals[1].lower()}'s"
    return restore_g(key, marked=marked)


def _is_plain(character: str) -> bool:
    """Whether it is a Latin letter, an accent or a digit, which all fold to ASCII."""
    return character.isdecimal() or unicodedata.name(character, "").startswith(
        ("LATIN", "COMBINING")
    )


def _is_spelt_out(letters: str) -> bool:
    """Capitals are said letter by letter unless they make a word, as in NASA or STOP."""
    if letters in {"la", "ai", "id", "ig", "ar", "pa", "er", "ap", "ep", "vip", "ira", "dui"}:
        return True
    return letters not in dictionary() and (len(letters) <= 3 or not set(letters) & set("aeiouy"))
