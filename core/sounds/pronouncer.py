"""The one pronouncer: the dictionary, then rules for what is built on it, then a guess."""

import re
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from core.sounds import numbers
from core.sounds.dictionary import dictionary, restore_g
from core.sounds.guesser import LONGEST, shipped_guesser
from core.text.words import is_latin
from core.vectors import shipped_vectors

Phones = tuple[str, ...]

_HISSES = {"S", "Z", "SH", "ZH", "CH", "JH"}
_VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}
# A suffix, and its phones; those of -s and -ed depend on the stem.
_SUFFIXES = {
    "'s": "s", "s": "s", "es": "s", "z": "s", "ed": "d", "'d": "d", "ing": "IH0 NG",
    "er": "ER0", "est": "AH0 S T", "ly": "L IY0", "less": "L AH0 S", "ness": "N AH0 S",
    "ish": "IH0 SH", "'ll": "AH0 L", "'ve": "AH0 V", "'re": "ER0", "'em": "AH0 M",
}  # fmt: skip


class Pronunciation(NamedTuple):
    readings: tuple[Phones, ...]  # The usual one first; none for a word in another script.
    guessed: bool = False


@lru_cache(maxsize=2**17)
def pronounce(key: str) -> Pronunciation:
    """How a key from `core.text.words` is said."""
    if not is_latin(key) or not any(c.isalnum() for c in key):
        return Pronunciation(())
    if re.fullmatch(r"([a-z]\.)+", key):
        return Pronunciation((_spelt_out(key[::2]),))
    if key in dictionary():
        return Pronunciation(tuple(map(_voiced, dictionary()[key])))
    if any(c.isdigit() for c in key):
        parts = [pronounce(word) for word in numbers.spoken(key)]
        said = tuple(phone for part in parts for reading in part.readings[:1] for phone in reading)
        return Pronunciation((said,), any(part.guessed for part in parts))
    if key.endswith(".'s"):
        return Pronunciation((_with_suffix(_spelt_out(key[:-2:2]), "s"),))
    if found := _inflected(key) or _unstretched(key):
        return Pronunciation(found)
    return Pronunciation(_respelt(key) or _compound(key) or _guess(key), guessed=True)


def syllable_count(phones: Phones) -> int:
    return sum(phone[-1].isdigit() for phone in phones)


@lru_cache(maxsize=2**17)
def syllables(key: str) -> int:
    readings = pronounce(key).readings
    return syllable_count(readings[0]) if readings else 0


def stems(key: str) -> list[tuple[str, str]]:
    """Each (dictionary word, suffix) that this word could be made of."""
    found = []
    for suffix in _SUFFIXES:
        if not key.endswith(suffix) or len(rest := key.removesuffix(suffix)) < 2:
            continue
        forms = [rest]
        if suffix[0] in "ei":
            silent_e = re.search(r"(?<![aeiou])[aeiou][^aeiouwxy]$", rest)
            forms = [f"{rest}e", rest] if silent_e else [rest, f"{rest}e"]
            forms = (
                [f"{rest[:-1]}y"] * (rest[-1] == "i") + forms + [rest[:-1]] * (rest[-1] == rest[-2])
            )
        found += [(form, suffix) for form in forms if form in dictionary()]
    return found


def _voiced(entry: str) -> Phones:
    """A dictionary entry's phones. The few with no vowel (shh) take a beat all the same."""
    phones = tuple(entry.split())
    return phones if syllable_count(phones) else (phones[0], "AH1", *phones[1:])


def _inflected(key: str) -> tuple[Phones, ...]:
    for stem, suffix in stems(key):
        if len(stem) > 2 or suffix[0] == "'":
            return tuple(_with_suffix(p, _SUFFIXES[suffix]) for p in pronounce(stem).readings)
    return ()


def _with_suffix(stem: Phones, suffix: str) -> Phones:
    last = stem[-1]
    if suffix == "s":
        suffix = "IH0 Z" if last in _HISSES else "S" if last in _VOICELESS else "Z"
    elif suffix == "d":
        suffix = "IH0 D" if last in ("T", "D") else "T" if last in _VOICELESS else "D"
    return (*stem, *suffix.split())


def _unstretched(key: str) -> tuple[Phones, ...]:
    """sooooo is so, goooood is good, heyy is hey."""
    parts = [m[0] for m in re.finditer(r"(.)\1{2,}|(.)\2$|.", key)]
    if len(parts) == len(key) or len(parts) > LONGEST:
        return ()
    options = [dict.fromkeys((part[0], part[:2])) for part in parts]
    forms = [restore_g("".join(form)) for form in islice(product(*options), 16)]
    known = [form for form in forms if form in dictionary()]
    return pronounce(min(known, key=_rank)).readings if known else ()


def _rank(word: str) -> int:
    """Lower for commoner words."""
    return shipped_vectors().rows.get(word, 10**6)


def _respelt(key: str) -> tuple[Phones, ...]:
    """A dropped r (rappa, soldjaz) or a missing apostrophe (wouldnt)."""
    if (match := re.fullmatch(r"(.{3,})ah?([sz]?)", key)) and f"{match[1]}er" in dictionary():
        *stem, last = pronounce(f"{match[1]}er").readings[0]
        if last == "ER0" and syllable_count(tuple(stem)) == 1:
            return ((*stem, "AH0", *(["Z"] if match[2] else [])),)
    for form in (f"{key[:-1]}'{key[-1]}", f"{key[:-2]}'{key[-2:]}", key.replace("'", "")):
        if form in dictionary() and form[0] != "'":
            return pronounce(form).readings
    return ()


def _compound(key: str) -> tuple[Phones, ...]:
    """Two everyday words run together (streetlamp), the stress on the first."""
    for cut in range(4, min(len(key), LONGEST) - 3):
        parts = key[:cut], key[cut:]
        if all(p in dictionary() and _rank(p) < 8000 for p in parts):
            first, second = (pronounce(part).readings[0] for part in parts)
            return (first + tuple(phone.replace("1", "2") for phone in second),)
    return ()


def _guess(key: str) -> tuple[Phones, ...]:
    letters = re.sub(r"(.)\1{2,}", r"\1\1", re.sub(r"[^a-z']", "", key.replace("*", "o")))
    if not set(letters) & set("aeiouyr") and len(letters) <= 5:
        return (_spelt_out(letters.replace("'", "")),)
    return (shipped_guesser().guess(letters),)


def _spelt_out(letters: str) -> Phones:
    names = [dictionary()[f"{letter}."][0] for letter in letters]
    return tuple(" ".join([*(name.replace("1", "2") for name in names[:-1]), names[-1]]).split())
