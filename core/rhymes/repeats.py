"""Whether a rhyme is only the same word again."""

import re
from collections.abc import Sequence
from functools import lru_cache

from core.sounds.dictionary import dictionary
from core.sounds.pronouncer import pronounce, stems
from core.sounds.syllables import WEAK

_INFLECTIONS = {"'s", "s", "es", "z", "ed", "'d", "ing", "'ll", "'ve", "'re"}


@lru_cache(maxsize=2**16)
def roots(key: str) -> frozenset[str]:
    """The word, and what it could be an inflection of. Forms of one word share a root."""
    bare = key.replace("'", "")
    found = {
        key,
        bare,
        bare.removesuffix("s") if len(bare) > 3 and not bare.endswith("ss") else bare,
    }
    likeliest = {suffix: stem for stem, suffix in reversed(stems(key)) if suffix in _INFLECTIONS}
    for suffix, stem in likeliest.items():
        if len(stem) > 2 or suffix[0] == "'" or stem in ("go", "do", "be"):
            found.add(stem)
    return frozenset(found)


def is_repeat(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two endings are one word again: inflected, spelt another way, or in a compound."""
    while len(first) > 1 and len(second) > 1 and first[-1] == second[-1] and first[-1] in WEAK:
        first, second = (
            first[:-1],
            second[:-1],
        )  # "hit me" and "with me" rhyme on what comes before.
    short, long = sorted((first[-1], second[-1]), key=len)
    head = long.removesuffix(short)
    compound = (
        len(short) > 2 and head != long and head in dictionary() and re.search("[aeiouy]", head)
    )
    if compound and any(b[-len(a) :] == a for a in _bare(short) for b in _bare(long)):
        return True
    if short[0] == long[0] and not roots(short).isdisjoint(roots(long)):
        return True
    return not _bare(short).isdisjoint(_bare(long))


@lru_cache(maxsize=2**16)
def _bare(key: str) -> frozenset[tuple[str, ...]]:
    return frozenset(
        tuple(phone.rstrip("012") for phone in phones) for phones in pronounce(key).readings
    )
