"""The one measure of how well two endings rhyme.

It is the log of a likelihood ratio, rhyming against unrelated: a sum of one learned weight from
each of a few small tables. `features` says which cell of each table a pair falls in.
"""

from typing import Literal, get_args

import numpy as np

from core.model_files import Array
from core.sounds.endings import DEPTH, Sounds
from core.sounds.syllables import MANNERS, VOWELS

Kind = Literal["perfect", "multi", "slant"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def _unordered(size: int) -> Array:
    """Numbers the unordered pairs of `size` values."""
    high, low = np.maximum.outer(*[np.arange(size)] * 2), np.minimum.outer(*[np.arange(size)] * 2)
    pairs: Array = (high * (high + 1) // 2 + low).astype(np.int16)
    return pairs


_FOUR, _VOWEL, _MANNER = _unordered(DEPTH), _unordered(len(VOWELS)), _unordered(MANNERS)
_VOWELS, _MANNERS = int(_VOWEL.max()) + 1, int(_MANNER.max()) + 1
_TABLES = {
    "shape": 10 * 2 * 2 * 2,
    "last stress": 10 * 2 * 2 * 2,
    "anchor vowels": _VOWELS,
    "last vowels": _VOWELS * 2,
    "coda": 6 * 2 * 3,
    "coda manners": _MANNERS * 2,
    "middle": 4 * 2 * 2 * 2,
    "run": 3 * 3 * 2 * 2 * 2,
    "spelling": 2 * 2 * 2 * 3,
    "repeat": 8,
}
_OFFSETS = np.cumsum([1, *_TABLES.values()]).astype(np.int16)  # Cell 0 stands for "does not apply".
CELLS = int(_OFFSETS[-1])
_REPEAT, _SILENT = _OFFSETS[-2] + 6, _OFFSETS[-2] + 7


def features(left: Array, right: Array) -> Array:
    """Shape (tables, pairs), for endings in columns. One side may be a single column."""
    a, b = Sounds(*left), Sounds(*right)
    same = Sounds(*(left == right).view(np.int8))
    anchor, last, depths = same.anchor_family, same.family0, _FOUR[a.depth, b.depth]
    stressed = (a.stress0 > 0).view(np.int8) + (b.stress0 > 0)
    both_stressed, neither = stressed == 2, stressed == 0
    open_a, open_b = a.coda == 0, b.coda == 0
    coda = np.where(
        same.coda,
        open_a,
        np.where(same.bare_coda, 2, np.where(same.coda_manner, 3, 4 + (open_a | open_b))),
    )
    middle = np.where(neither, 1 + same.anchor_manner + (same.anchor_after & same.anchor_manner), 0)
    before = (a.stressed1 + b.stressed1) * 3 + a.stressed2 + b.stressed2
    cells = np.array(
        [
            depths * 8 + anchor * 4 + last * 2 + same.rime,
            _FOUR[a.stress0, b.stress0] * 8 + anchor * 4 + last * 2 + same.family1,
            _VOWEL[a.anchor, b.anchor],
            _VOWEL[a.vowel, b.vowel] * 2 + neither,
            coda * 6 + last * 3 + stressed,
            _MANNER[a.coda_manner, b.coda_manner] * 2 + (last & both_stressed),
            middle * 8 + anchor * 4 + last * 2 + same.coda,
            before * 8 + (anchor & last) * 4 + same.family1 * 2 + same.family2,
            stressed * 8 + same.spelling * 4 + last * 2 + same.coda,
            same.word * 2 + anchor + (same.anchor_lead & same.rime & ~same.word) * 3,
        ],
        dtype=np.int16,
    )
    cells += _OFFSETS[:-1, None]
    # A repeated word and an unpronounceable one each get a single cell, and teach the rest nothing.
    repeat = same.word.view(bool) & same.rime.view(bool) & (a.word != 0)
    special = repeat | (a.vowel == 0) | (b.vowel == 0)
    if special.any():
        cells[:, special] = 0
        cells[-1, special] = np.where(repeat[special], _REPEAT, _SILENT)
    return cells


def score(weights: Array, cells: Array) -> Array:
    """Log ratios of shape (..., pairs), for weights of shape (..., CELLS)."""
    total: Array = weights.take(cells, axis=-1).sum(axis=-2)
    return total


def first_guess() -> Array:
    """Where EM starts: the same stressed vowel rhymes, and more so with the same sounds after."""
    weights = np.zeros(CELLS, np.float32)
    cell = np.arange(_TABLES["shape"])
    level = np.isin(cell // 8, _FOUR.diagonal())
    weights[1 + cell] = np.where(cell & 4, 0.5 + 1.5 * level + 1.5 * (cell & 1), -2.0)
    weights[_REPEAT], weights[_SILENT] = 4.0, -8.0
    return weights


def kinds(left: Array, right: Array) -> Array:
    """Indices into KINDS.

    Perfect: alike from the last stress on. Multi: the vowels of several syllables match, back to a
    stress, and that is more than a perfect rhyme already has. Anything else is a slant.
    """
    a, b, same = Sounds(*left), Sounds(*right), Sounds(*(left == right))
    two = same.family0 & same.family1 & (a.family1 > 0)
    three = two & same.family2 & (a.family2 > 0)
    four = three & same.family3 & (a.family3 > 0)
    run = np.maximum.reduce(
        [
            2 * (two & (a.stressed1 | b.stressed1 > 0)),
            3 * (three & (a.stressed2 | b.stressed2 > 0)),
            4 * (four & (a.stressed3 | b.stressed3 > 0)),
        ]
    )
    multi = same.depth & (run > a.depth + same.rime)
    return np.where(
        multi,
        KINDS.index("multi"),
        np.where(same.rime, KINDS.index("perfect"), KINDS.index("slant")),
    )
