"""Starter couplets that lend a new one their end words and their subject, but no other words.

Two end words that have closed one thought can close another; two that merely rhyme often cannot.
"""

from collections import defaultdict
from functools import cache
from itertools import islice
from math import ceil

import numpy as np

from core.generator.end_words import beat
from core.generator.subjects import shipped_subjects
from core.resources import starter_verses
from core.rhymes.repeats import is_repeat
from core.sounds.pronouncer import syllables
from core.text.words import keys

Outline = tuple[str, ...]  # Lines, in reading order.

# Rap's staples, by their verse files. Everyday scenes need more sense of the world than /bars has.
_STAPLES = """battle comeup crown doubt dream faith fame fight flow grind hustle love money pain party
    pen rival self stage studio style""".split()
_PROVEN, _PROVEN_MULTI = 15, 3  # Couplets that must end on a pair of words; on two longer words.
_MOST_ALIKE = 15  # Outlines on one pair, lest the commonest rhymes crowd out the rest.
_PLAIN = 1.5  # The least length of the sum of a couplet's subject vectors.


def end_word(line: str) -> str:
    return keys(line.rpartition(" ")[2])[-1]


def draw_outlines(count: int, rng: np.random.Generator) -> list[Outline]:
    couplets = outlines()
    drawn = (couplets[n] for n in rng.permutation(len(couplets)))
    return list(islice(filter(_is_plain, drawn), count))


@cache
def outlines() -> list[Outline]:
    by_ends = defaultdict(list)
    for name in _STAPLES:
        for verse in starter_verses(f"plain-{name}*"):
            for first, second in zip(verse[::2], verse[1::2], strict=False):
                by_ends[end_word(first), end_word(second)].append((first, second))
    return [
        couplet
        for ends, couplets in by_ends.items()
        if _is_proven(*ends, len(couplets))
        for couplet in couplets[:: ceil(len(couplets) / _MOST_ALIKE)]
    ]


def _is_proven(first: str, second: str, uses: int) -> bool:
    multi = min(syllables(first), syllables(second)) > 1
    enough = uses >= (_PROVEN_MULTI if multi else _PROVEN)
    return enough and beat(first) == beat(second) and not is_repeat([first], [second])


def _is_plain(couplet: Outline) -> bool:
    return bool(np.linalg.norm(shipped_subjects().total(" ".join(couplet))) > _PLAIN)
