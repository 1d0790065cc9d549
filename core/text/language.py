"""Whether text is English, which is all that the pronouncer can say."""

from collections.abc import Sequence

from core.resources import data_words
from core.sounds.pronouncer import pronounce

_ENGLISH = data_words("common-english.txt")
_FOREIGN = data_words("common-foreign.txt")


def is_english(keys: Sequence[str]) -> bool:
    """Slang and names are unknown words too, so unknown words alone do not settle it."""
    said = [key for key in keys if key[0].isalpha()]
    if sum(map(str.isascii, said)) < len(said) / 2:
        return False
    english = sum(map(_ENGLISH.__contains__, said))
    foreign = len(_FOREIGN.intersection(said))
    if english > len(said) / 5 and english >= foreign:
        return True
    unknown = sum(pronounce(key).guessed and key not in _FOREIGN for key in said)
    odd = unknown + sum(key in _FOREIGN for key in said)
    return odd < 3 or odd < 0.35 * len(said) or (not foreign and len(said) < 8)
