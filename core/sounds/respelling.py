"""Show a pronunciation in plain letters: WYND or WIND, ri-KORD or REK-erd."""

from itertools import pairwise

from core.sounds.pronouncer import Phones

_LETTERS = {
    "AA": "ah", "AE": "a", "AH": "uh", "AO": "aw", "AW": "ow", "AY": "y", "EH": "eh", "ER": "ur",
    "EY": "ay", "IH": "i", "IY": "ee", "OW": "oh", "OY": "oy", "UH": "uu", "UW": "oo",
    "DH": "th", "HH": "h", "JH": "j",
}  # fmt: skip


def respell(phones: Phones) -> str:
    vowels = [place for place, phone in enumerate(phones) if phone[-1].isdigit()]
    cuts = [0, *(max(before + 1, after - 1) for before, after in pairwise(vowels)), len(phones)]
    parts = []
    for vowel, (start, end) in zip(vowels, pairwise(cuts), strict=True):
        part = "".join(
            _LETTERS.get(phone.rstrip("012"), phone.lower()) for phone in phones[start:end]
        )
        part = part.replace("awr", "or")
        parts.append(part.upper() if phones[vowel][-1] == "1" else part)
    return "-".join(parts)
