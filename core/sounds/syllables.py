"""Words as rows of numbers, a row per syllable, so that endings can be compared in bulk."""

import re
import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from core.model_files import Array
from core.resources import data_words
from core.sounds.pronouncer import Phones, pronounce
from core.text.line import DANGLING

WEAK = data_words("weak-words.txt") | DANGLING

# "" is no syllable. AX is any weak vowel; the last five are the vowels before R.
VOWELS = ("", *"AX AA AO AE AH AW AY EH ER EY IH IY OW OY UH UW AR OR AIR EAR OOR".split())
_BEFORE_R = {"AA": "AR", "AO": "OR", "OW": "OR", "EH": "AIR", "EY": "AIR", "AE": "AIR",
             "IY": "EAR", "IH": "EAR", "UH": "OOR", "UW": "OOR"}  # fmt: skip
_MANNERS = (
    "",
    "P K",
    "T",
    "B G",
    "D",
    "M N",
    "NG",
    "S Z",
    "F TH V DH",
    "SH ZH CH JH",
    "L",
    "R W Y HH",
)
MANNERS = len(_MANNERS)
_MANNER = {phone: n for n, phones in enumerate(_MANNERS) for phone in phones.split()}

# Stress. PROMOTED is a weak word or syllable that the beat lands on: "to ME", "eterniTY".
UNSTRESSED, PROMOTED, SECONDARY, PRIMARY = range(4)
_STRESS = {"0": UNSTRESSED, "1": PRIMARY, "2": SECONDARY}

# A syllable's columns. A run of consonants is the sum of their codes, so runs join across words.
(VOWEL, STRESS, ONSET, ONSET_MANNER, AFTER, MANNER, BARE, LEAD, WORD, SPELLING, OPENS) = range(11)
COLUMNS = 11
GAP = bytes(4 * COLUMNS)  # No syllable: pads the start of a line.


def code(text: str) -> int:
    """A stable number for a word or phone, small enough to sum."""
    return zlib.crc32(text.encode(errors="replace")) >> 2


def table(rows: Iterable[bytes]) -> Array:
    """Shape (syllables, COLUMNS)."""
    return np.frombuffer(b"".join(rows), np.int32).reshape(-1, COLUMNS)


@lru_cache(maxsize=2**17)
def inner_rows(key: str) -> bytes:
    """A word as it is said inside a line."""
    return final_rows(key)[0]


@lru_cache(maxsize=2**17)
def final_rows(key: str) -> tuple[bytes, ...]:
    """The different ways in which a word can end a line, the usual one first."""
    silent = [[code(key) * (column == WORD) for column in range(COLUMNS)]]
    ways = [rows for _, rows in _ways(key)] or [silent]
    return tuple(array("i", chain.from_iterable(rows)).tobytes() for rows in ways)


def end_readings(key: str) -> list[Phones]:
    """The reading behind each of `final_rows`."""
    return [phones for phones, _ in _ways(key)]


def _ways(key: str) -> list[tuple[Phones, list[list[int]]]]:
    ways: dict[tuple[int, ...], tuple[Phones, list[list[int]]]] = {}
    for phones in pronounce(key).readings:
        stresses = [_STRESS[phone[-1]] for phone in phones if phone[-1].isdigit()]
        options = [stresses]
        if key in WEAK and len(stresses) == 1 and stresses[0]:
            options = [[UNSTRESSED], [PROMOTED]]
        elif stresses[-2:] == [UNSTRESSED, UNSTRESSED]:
            options.append([*stresses[:-1], PROMOTED])
        for option in options:
            rows = _rows(key, phones, option)
            ways.setdefault((*_tail(rows), option[-1] == PROMOTED), (phones, rows))
    return list(ways.values())[:3]


def end_ways(keys: Sequence[str], heard_as: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    """The ways to say a line's last two words. Of two weak ones, the first may take the beat: WITH me."""
    before = final_rows(keys[-2]) if len(keys) > 1 else (b"",)
    ways = [(before[0], last) for last in _end_rows(keys[-1], heard_as)]
    if len(before) > 1 and keys[-1] in WEAK and keys[-2] in WEAK and keys[-2] not in DANGLING:
        ways.append((before[1], ways[0][1]))
    return ways


def _end_rows(key: str, heard_as: Mapping[str, str]) -> tuple[bytes, ...]:
    """`final_rows`, unless the word has been found to sound like another."""
    if key not in heard_as:
        return final_rows(key)
    rows = table(final_rows(heard_as[key])[-1:]).copy()
    rows[:, WORD], rows[:, LEAD] = code(key), 0
    return (rows.tobytes(),)


def _tail(rows: list[list[int]]) -> tuple[int, ...]:
    """What a rhyme can hear of a reading: from the last stress on."""
    start = max((n for n, row in enumerate(rows) if row[STRESS]), default=0)
    return tuple(row[column] for row in rows[start:] for column in (VOWEL, AFTER))


def _rows(key: str, phones: Phones, stresses: list[int]) -> list[list[int]]:
    places = [n for n, phone in enumerate(phones) if phone[-1].isdigit()]
    spelling = re.search(r"[aeiouy]+[^aeiouy]*(?:e[sd]?)?$", key[-12:].replace("'", ""))
    rows: list[list[int]] = []
    for place, end, stress in zip(places, [*places[1:], len(phones)], stresses, strict=True):
        vowel, after = phones[place][:-1], list(phones[place + 1 : end])
        if after[:1] == ["R"] and vowel in _BEFORE_R:
            vowel, after = _BEFORE_R[vowel], after[1:]
        elif not stress and vowel in ("IH", "AH", "UH"):
            vowel, after = "AX", ["N"] if after == ["NG"] else after
        bare = (
            after[:-1]
            if after and after[-1] in ("S", "Z", "D", "T") and (len(after) > 1 or after[-1] in "ZD")
            else after
        )
        onset = () if rows else phones[:place]
        rows.append([
            VOWELS.index(vowel), stress, _run(onset), _MANNER[onset[0]] if onset else 0,
            _run(after), _MANNER[after[0]] if after else 0, _run(bare),
            _run(phones[max(0, place - 1) : place]), code(key),
            code(spelling[0] if spelling else key), not rows,
        ])  # fmt: skip
    return rows


def _run(consonants: Iterable[str]) -> int:
    return sum(code(phone) >> 8 for phone in consonants)
