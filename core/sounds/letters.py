"""Where a word's syllables begin in its spelling, closely enough to highlight them."""

import re
from itertools import pairwise

_VOWELS = re.compile(
    r"(?:(?<!q)u|[aeio\u00e0-\u00fc]|y(?![aeiou]))+(?:y|w(?![aeiou]))?", re.IGNORECASE
)
_ONSET = re.compile(r"(?:[bcfgp][lr]|[dt]r|[cpstw]h|qu|[^x])$", re.IGNORECASE)


def syllable_starts(text: str, count: int) -> tuple[int, ...]:
    """`count` offsets into the text, then its length."""
    if count == 1:
        return 0, len(text)
    nuclei = [match.span() for match in _VOWELS.finditer(text)]
    for span in nuclei[:0:-1]:  # Silent e's, from the end.
        if len(nuclei) > count and text[slice(*span)].lower() == "e":
            nuclei.remove(span)
    for start, end in nuclei[::-1]:  # Two vowels that are said apart: lion.
        if len(nuclei) < count and end - start > 1:
            place = nuclei.index((start, end))
            nuclei[place : place + 1] = [(start, end - 1), (end - 1, end)]
    if len(nuclei) != count:
        return tuple(len(text) * number // count for number in range(count + 1))
    starts = [0]
    for (_, end), (start, _) in pairwise(nuclei):
        onset = None if text[end:start].lower() == "ck" else _ONSET.search(text, end, start)
        starts.append(onset.start() if onset else start)
    return (*starts, len(text))
