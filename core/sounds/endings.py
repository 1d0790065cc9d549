"""An ending: the last four syllables before some point in a line, across words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.model_files import Array
from core.sounds import syllables as s

Stops = Sequence[Sequence[str]]  # For each place where an item may end, the keys up to it.

DEPTH = 4
PADDING = s.GAP * DEPTH
_ROW = len(s.GAP)
# Vowels that count as one when we ask whether two match; many speakers merge each pair.
FAMILY = np.arange(len(s.VOWELS), dtype=np.int32)
FAMILY[s.VOWELS.index("AO")] = s.VOWELS.index("AA")
FAMILY[s.VOWELS.index("OOR")] = s.VOWELS.index("OR")


class Sounds(NamedTuple):
    """Endings, a column each. Numbered fields count back from the last syllable.

    The anchor is the last stressed syllable: where a dictionary rhyme starts.
    """

    vowel: Array
    family0: Array
    family1: Array
    family2: Array
    family3: Array
    stress0: Array
    stressed1: Array
    stressed2: Array
    stressed3: Array
    coda: Array
    coda_manner: Array
    bare_coda: Array  # Without a final -s or -ed.
    depth: Array  # Syllables after the anchor.
    anchor: Array
    anchor_family: Array
    anchor_after: Array
    anchor_manner: Array
    anchor_lead: Array  # The phone before the anchor's vowel.
    rime: Array  # Equal for perfect rhymes.
    word: Array
    spelling: Array


def sounds_at(table: Array, ends: Array) -> Array:
    """Shape (len(Sounds._fields), len(ends)): the endings whose last syllables are `ends`."""
    back = table[ends - np.arange(DEPTH)[:, None]].transpose(2, 0, 1)
    vowel, stress, after, manner = back[s.VOWEL], back[s.STRESS], back[s.AFTER], back[s.MANNER]
    after[1:] += back[s.ONSET, :-1]
    manner[1:] = np.where(manner[1:], manner[1:], back[s.ONSET_MANNER, :-1])
    stressed, family = stress > 0, FAMILY[vowel]
    depth = stressed.argmax(axis=0)
    anchor = depth, np.arange(len(ends))
    heard = np.arange(DEPTH)[:, None] <= depth
    weights = np.array([[1], [1_000_003], [998_244_353], [40_503]])
    rime = ((vowel.astype(np.int64) * 7_654_321 + after) * heard * weights).sum(
        axis=0
    ) % 2_147_483_647
    return np.array(
        [
            vowel[0], *family, stress[0], *stressed[1:], after[0], manner[0],
            back[s.BARE, 0], depth, vowel[anchor], family[anchor], after[anchor], manner[anchor],
            back[s.LEAD][anchor], rime, back[s.WORD, 0], back[s.SPELLING, 0],
        ],
        dtype=np.int32,
    )  # fmt: skip


@dataclass(frozen=True)
class Endings:
    """Items (lines, words or phrases), each with one or more ways to be heard."""

    sounds: Array  # A column per way; see `Sounds`.
    first: Array  # Item n has the ways first[n]:first[n + 1].
    stop: Array  # Per way: which of the item's stops it ends on.

    def __len__(self) -> int:
        return len(self.first) - 1

    @classmethod
    def of(cls, items: Iterable[Stops], heard_as: Mapping[str, str] | None = None) -> "Endings":
        """`heard_as` gives words that were found to sound like another word."""
        rows, first, stop = [], [0], []
        for stops in items:
            for number, keys in enumerate(stops or [[""]]):
                before = PADDING + b"".join(map(s.inner_rows, keys[-DEPTH:-2]))
                for second_last, last in s.end_ways(keys, heard_as or {}):
                    rows.append((before + second_last + last)[-DEPTH * _ROW :])
                    stop.append(number)
            first.append(len(rows))
        sounds = sounds_at(s.table(rows), np.arange(DEPTH - 1, DEPTH * len(rows), DEPTH))
        return cls(sounds, np.array(first), np.array(stop, np.int8))

    @classmethod
    def joined(cls, parts: Sequence["Endings"]) -> "Endings":
        counts = np.concatenate([[0], *(np.diff(part.first) for part in parts)])
        sounds = np.concatenate([part.sounds for part in parts], axis=1)
        return cls(sounds, counts.cumsum(), np.concatenate([part.stop for part in parts]))

    @property
    def item(self) -> Array:
        """Per way: its item."""
        return np.repeat(np.arange(len(self)), np.diff(self.first))

    def combinations(self, a: Array, b: Array) -> tuple[Array, Array, Array]:
        """Every way of item a[n] with every way of b[n], and where each n's pairs start."""
        first_a, first_b = self.first[a], self.first[b]
        ways_b = self.first[b + 1] - first_b
        counts = (self.first[a + 1] - first_a) * ways_b
        starts = counts.cumsum() - counts
        pair = np.repeat(np.arange(len(a)), counts)
        row, column = np.divmod(np.arange(len(pair)) - starts[pair], ways_b[pair])
        return first_a[pair] + row, first_b[pair] + column, starts


def same_vowel_pairs(family: Array, among: Array, most: int) -> tuple[Array, Array]:
    """Each of `among` (second) with up to `most` earlier ones on its vowel (first), in linear time."""
    order = among[family[among].argsort(kind="stable")]
    back = np.arange(len(order))[:, None] - np.arange(1, most + 1)
    earlier, later = order[back.clip(min=0)], np.broadcast_to(order[:, None], back.shape)
    kept = (back >= 0) & (family[earlier] == family[later])
    return earlier[kept], later[kept]
