"""Find the phrases that people say: runs of words that end a clause and hang together."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from core.rhymes.neighbours import LONGEST_PHRASE
from core.sounds.syllables import WEAK
from core.text.line import DANGLING

_PREPOSITIONS = frozenset("at by for from in on to with".split())
_OBJECTS = frozenset("me you him her it us them em ya up in on that this".split())
_LINKS = _PREPOSITIONS | _OBJECTS | frozenset("the a an of and or my your our their his".split())
# What may stand before a phrase that is whole: "a | safer place", "I | take it slow".
_OPENERS = WEAK | frozenset(
    "no not don't can't won't didn't never gonna wanna gotta just like about".split()
)
_AFTERTHOUGHTS = frozenset(
    "though tho too either also lol anyway anyways yet then please actually ago haha".split()
)
_SCRAPS = frozenset(
    "few much lot bit couple same other most least able supposed like than shall said dat oh own must".split()
)
_LEAST_STICKINESS = 2.5


def is_phrase_shaped(keys: Sequence[str]) -> bool:
    """Leaves out scraps of two clauses, such as "friend is" or "it the same"."""
    first, *middle, last = keys
    if first in WEAK and (first not in _PREPOSITIONS or (middle and middle[0] not in DANGLING)):
        return False
    if last in _AFTERTHOUGHTS or first in _SCRAPS or len(first) < 2 or first.endswith("'s"):
        return False
    if first in _PREPOSITIONS and last in _PREPOSITIONS:
        return False
    return (
        first != last
        and all(key in _LINKS or key not in WEAK for key in middle)
        and (last in _OBJECTS or last not in WEAK)
    )


class PhraseCounts:
    def __init__(self) -> None:
        self.words: Counter[str] = Counter()
        self.ends: Counter[str] = Counter()
        self._opened: Counter[str] = Counter()

    def add(self, clauses: Iterable[Sequence[str]]) -> None:
        for keys in clauses:
            self.words.update(keys)
            for size in range(2, min(len(keys), LONGEST_PHRASE) + 1):
                if is_phrase_shaped(keys[-size:]):
                    text = " ".join(keys[-size:])
                    self.ends[text] += 1
                    whole = (
                        size == len(keys)
                        or keys[-size - 1] in _OPENERS
                        or keys[-size] in _PREPOSITIONS
                    )
                    self._opened[text] += whole

    def natural(self) -> Iterator[tuple[str, float]]:
        """Each phrase that stands whole and is commoner than chance, with how much so, in nats."""
        total = self.words.total()
        for text, count in self.ends.items():
            if self._opened[text] >= 0.6 * count:
                keys = text.split()
                chance = sum(math.log(self.words[key] / total) for key in keys)
                stickiness = (math.log(count / total) - chance) / (len(keys) - 1)
                if stickiness >= _LEAST_STICKINESS - 2.5 * (keys[-1] in _OBJECTS) - 1.0 * (
                    keys[0] in _PREPOSITIONS
                ):
                    yield text, stickiness
