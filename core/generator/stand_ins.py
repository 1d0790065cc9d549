"""What the network reads in place of a user's word that it hardly knows: lion for giraffe."""

import numpy as np

from core.generator.vocabulary import UNKNOWN, Vocabulary
from core.sounds.pronouncer import pronounce
from core.sounds.syllables import WEAK
from core.vectors import shipped_vectors

_FAMILIAR = 30  # Uses in the tuning verses.


class StandIns:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, rows = vocabulary, shipped_vectors().rows
        self._keys = [
            key
            for key, uses in zip(vocabulary.keys, vocabulary.counts, strict=True)
            if uses >= _FAMILIAR and key in rows and key not in WEAK
        ]
        self._vectors = shipped_vectors().matrix[[rows[key] for key in self._keys]]
        self._takes_an = np.array(list(map(_takes_an, self._keys)), bool)

    def id_for(self, key: str) -> int:
        """The word's own id, or that of the familiar word most like it, after the same article."""
        ids, vectors = self._vocabulary.ids, shipped_vectors()
        own = ids.get(key, UNKNOWN)
        if self._vocabulary.counts[own] >= _FAMILIAR or key not in vectors.rows or not self._keys:
            return own
        likeness = self._vectors @ vectors.matrix[vectors.rows[key]]
        return ids[self._keys[np.lexsort((likeness, self._takes_an == _takes_an(key)))[-1]]]


def _takes_an(key: str) -> bool:
    return any(phones[0][-1].isdigit() for phones in pronounce(key).readings[:1])
