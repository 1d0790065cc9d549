"""Whether text is English, which is all that the pronouncer can say."""

import re
from collections.abc import Sequence

from core.resources import data_words
from core.sounds.pronouncer import pronounce
from core.text.words import is_latin

_ENGLISH = data_words("common-english.txt")
_FOREIGN = data_words("common-foreign.txt")


def is_english(keys: Sequence[str]) -> bool:
    """Slang and names are unknown words too, so unknown words alone do not settle it."""
    said = [key for key in keys if re.search(r"[^\W\d]", key)]
    if sum(not is_latin(key) for key in said) > len(said) / 2:
        return False
    english = sum(key in _ENGLISH or key.endswith("ing") for key in said)
    foreign = len({key for key in said if key in _FOREIGN})
    if english > len(said) / 5 and english >= foreign:
        return True
    unknown = sum(pronounce(key).guessed and key not in _FOREIGN for key in said)
    odd = unknown + sum(key in _FOREIGN for key in said)
    return odd < 3 or odd < 0.35 * len(said) or (not foreign and len(said) < 8)
