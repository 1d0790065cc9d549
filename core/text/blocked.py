"""Which words may be offered or written. Whole words only, so `class` and `grass` stay."""

import re
from functools import cache, lru_cache

from core.resources import data_lines

# Innocent words that the implied plurals would catch.
_HARMLESS = frozenset({"spices", "assess", "hos"})


@cache
def _forms(name: str) -> dict[str, None]:
    """A list's words with their plurals, in the file's order."""
    words = " ".join(data_lines(name)).split()
    forms = (word + ending for ending in ("", "s", "es", "z") for word in words)
    return dict.fromkeys(form for form in forms if form not in _HARMLESS)


def _listed(key: str, name: str) -> bool:
    bare = key.removesuffix("'s")
    if bare in _forms(name):
        return True
    stretched = re.sub(r"(.)\1{2,}", r"\1\1", bare)
    return stretched != bare and any(
        form in _forms(name) for form in (stretched, re.sub(r"(.)\1{2,}", r"\1", bare))
    )


@lru_cache(maxsize=2**16)
def is_slur(key: str) -> bool:
    return _listed(key, "slurs.txt") or bool(re.search(r"nigg(?!l|ard)(?<!snigg)|faggot", key))


@lru_cache(maxsize=2**16)
def is_profane(key: str) -> bool:
    return _listed(key, "profanity.txt") or bool(re.search(r"fuck|bitch|shit(?!ake)", key))


def uncensor(masked: str) -> str | None:
    """The listed word that `f**k` or `sh!t` hides, if one fits."""
    if len(masked) > 20:
        return None
    pattern = re.compile(re.sub(r"[^a-z]", ".", masked))
    words = (*_forms("profanity.txt"), *_forms("slurs.txt"))
    return next(filter(pattern.fullmatch, words), None)
