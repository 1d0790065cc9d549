"""The RhymeFinder paper's measure of quality: Levenshtein similarity, here over phones."""

from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from core.sounds.pronouncer import pronounce

_LONGEST = 4


@lru_cache(maxsize=2**16)
def _sounds(text: str) -> list[tuple[list[str], list[int], int]]:
    """Per reading: bare phones, where the vowels are, and the syllables that a rhyme should cover."""
    *before, last = text.split()
    start = [phone for key in before for phones in pronounce(key).readings[:1] for phone in phones]
    found = []
    for reading in pronounce(last).readings:
        phones = [*start, *reading]
        vowels = [n for n, phone in enumerate(phones) if phone[-1].isdigit()]
        first = next((n for n, place in enumerate(vowels) if phones[place][-1] == "1"), 0)
        bare = ["AH" if phone == "IH0" else phone.rstrip("012") for phone in phones]
        found.append((bare, vowels, min(len(vowels) - first, _LONGEST)))
    return found


def quality(query: str, rhyme: str) -> float:
    """From 0 to 1, for keys joined by spaces. Both are cut to the same number of syllables."""
    best = 0.0
    for ours, our_vowels, size in _sounds(query):
        for theirs, their_vowels, _ in _sounds(rhyme):
            shared = min(size, len(their_vowels))
            tails = ours[our_vowels[-shared] :], theirs[their_vowels[-shared] :]
            best = max(best, Levenshtein.normalized_similarity(*tails))
    return best
