"""What /bars is asked. Checked here, without torch, so that a mistake is answered at once."""

import re
from dataclasses import dataclass

from core.errors import InputError, RefusedError
from core.options import Request, check_range, english_text
from core.sounds.pronouncer import syllables as syllables_of
from core.text.blocked import is_profane, is_slur
from core.text.line import read_line
from core.text.words import keys

LINES = (2, 16)
SYLLABLES = (4, 20)
LONGEST_WORDS = 100
LONGEST_LINE = 200
_USUAL_SYLLABLES = 10


@dataclass
class BarsRequest(Request):
    end: str | None = None
    about: str | None = None
    answer: str | None = None
    punchline: str | None = None
    lines: int | None = None
    scheme: str | None = None
    syllables: int | None = None

    def __post_init__(self) -> None:
        for name, text in self._texts().items():
            longest = LONGEST_WORDS if name in ("end", "about") else LONGEST_LINE
            setattr(self, name, english_text(name, text, longest))
        check_range("lines", self.lines, *LINES)
        check_range("syllables", self.syllables, *SYLLABLES)
        if self.scheme is not None:
            self.scheme = re.sub(r"[\s,/-]", "", self.scheme).upper()
            if not re.fullmatch(r"[A-Z]{2,16}", self.scheme):
                raise InputError("`scheme` needs 2 to 16 letters, one for each line, such as AABB.")
            if (self.lines or 0) % len(self.scheme):
                raise InputError(
                    f"`lines` must be a multiple of the scheme's {len(self.scheme)} letters."
                )
        if self.end and self.punchline:
            raise InputError("`end` and `punchline` both set the last line; give only one of them.")
        if self.answer and self.punchline and len(self.pattern()) < 3:
            raise InputError(
                "With `answer` and `punchline` I have no line left to write; set `lines` to 4."
            )
        if _size(keys(self.end or "")) > min(self.length() + 1, SYLLABLES[1]):
            raise InputError(
                f"`end` does not fit in a line of {min(self.length(), SYLLABLES[1])} syllables."
            )

    def _texts(self) -> dict[str, str]:
        given = {name: getattr(self, name) for name in ("end", "about", "answer", "punchline")}
        return {name: text for name, text in given.items() if text is not None}

    def check_language(self, profanity: bool) -> None:
        """The bot would be repeating these words."""
        said = [key for text in self._texts().values() for key in keys(text)]
        if any(map(is_slur, said)):
            raise RefusedError("I don't write with slurs; try other words.")
        if not profanity and any(map(is_profane, said)):
            raise RefusedError(
                "Profanity is off here, so I can't write with that; try other words."
            )

    def pattern(self) -> list[int]:
        """For each line, its rhyme. A short scheme repeats on new sounds."""
        count = self.lines or len(self.scheme or "AA")
        if self.scheme is None:
            return [min(line, count - 2) // 2 for line in range(count)]
        size = len(self.scheme)
        return [
            line // size * size + self.scheme.index(self.scheme[line % size])
            for line in range(count)
        ]

    def length(self) -> int:
        """Syllables a line: as asked, or to match the user's own line."""
        if self.syllables:
            return self.syllables
        if own := self.answer or self.punchline:
            usual = min(16, max(7, _size([word.key for word in read_line(own).rapped])))
        else:
            usual = _USUAL_SYLLABLES
        return max(usual, min(_size(keys(self.end or "")) + 4, SYLLABLES[1]))


def _size(said: list[str]) -> int:
    return sum(map(syllables_of, said))
