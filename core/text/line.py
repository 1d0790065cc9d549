"""One line of verse: which of its words are rapped, and which of them it may rhyme on."""

import re
from typing import NamedTuple

from core.resources import data_words
from core.text.words import Word, keys, words

AD_LIBS = data_words("ad-libs.txt")
DANGLING = data_words("dangling-words.txt")
_TAGS = data_words("tags.txt") | AD_LIBS
_ASIDE = re.compile(r"\([^()]*+\)|\{[^{}]*+\}")
_PAUSE = re.compile(r"[,;:.!?\u2026\u2013\u2014]| -")
_LONGEST_ASIDE = 4
_TWO_WORD_TAGS = {("you", "know"), ("ya", "know"), ("for", "real"), ("no", "cap"), ("let's", "go"),
                  ("come", "on"), ("you", "dig"), ("ya", "dig"), ("you", "see"), ("my", "nigga")}  # fmt: skip
_MAY_TRAIL = _TAGS | DANGLING | {last for _, last in _TWO_WORD_TAGS}


class Line(NamedTuple):
    text: str
    words: list[Word]
    rapped: list[Word]  # Without ad-libs in brackets.
    stops: list[list[Word]]  # The words up to each place where the line may end, likeliest first.

    def last_keys(self, count: int) -> list[list[str]]:
        """For each stop, the keys of the last few words."""
        return [[word.key for word in stop[-count:]] for stop in self.stops]


def last_keys(text: str, count: int) -> list[list[str]]:
    """`read_line(text).last_keys(count)`, much faster for the many lines that end plainly."""
    if "(" not in text and "{" not in text and not text.isupper():
        said = keys(" ".join(text.split()[-count:]))
        if len(said) >= count and said[-1] not in _MAY_TRAIL:
            return [said[-count:]]
    return read_line(text).last_keys(count)


def read_line(text: str) -> Line:
    said = words(text)
    rapped = _without_asides(text, said) if "(" in text or "{" in text else said
    if not said:
        return Line(text, said, rapped, [])
    stops = _stops(text, rapped)
    aside = [word.key for word in said[-_LONGEST_ASIDE:] if word.start > rapped[-1].start]
    if aside and not _TAGS.issuperset(aside) and aside[-1] != rapped[-1].key:
        stops.append(said)
    return Line(text, said, rapped, stops)


def _without_asides(text: str, said: list[Word]) -> list[Word]:
    aside: set[int] = set()
    for match in _ASIDE.finditer(text):
        if len(match[0].split()) <= _LONGEST_ASIDE:
            aside.update(range(*match.span()))
    return [word for word in said if word.start not in aside] or said


def _stops(text: str, said: list[Word]) -> list[list[Word]]:
    """A line may trail off on a tag (", yeah") or mid-thought ("and the")."""

    def after_pause(place: int) -> bool:
        return bool(_PAUSE.search(text, said[place - 1].end, said[place].start))

    end = len(said)
    while (
        end > 1
        and said[end - 1].key in AD_LIBS
        and _is_ad_lib(said[end - 1].key, after_pause(end - 1))
    ):
        end -= 1
    cut = end
    while cut > max(1, end - 3) and _trails(said[cut - 1].key, said[cut - 2].key):
        cut -= 1
    if (
        cut > 2
        and (said[cut - 2].key, said[cut - 1].key) in _TWO_WORD_TAGS
        and after_pause(cut - 2)
    ):
        cut -= 2
    if cut == end:
        return [said[:end]]
    trails_off = after_pause(cut) or said[end - 1].key in DANGLING
    return [said[:cut], said[:end]] if trails_off else [said[:end], said[:cut]]


def _is_ad_lib(key: str, after_pause: bool) -> bool:
    return after_pause or key in ("yeah", "uh", "yuh", "ayy", "huh")


def _trails(key: str, before: str) -> bool:
    """Whether a last word may be a tag; after `the` or `my` it is a noun."""
    return key in DANGLING or (key in _TAGS and before not in DANGLING)
