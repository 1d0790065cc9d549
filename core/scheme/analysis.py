"""A verse's rhymes as plain data, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from core.scheme import families, line_ends
from core.scheme.families import Family, Stream
from core.scheme.paper_model import PaperModel
from core.scheme.sound_model import SoundModel
from core.sounds import measure
from core.sounds.endings import Sounds
from core.sounds.letters import syllable_starts
from core.sounds.pronouncer import syllables
from core.sounds.syllables import WEAK
from core.text.line import Line, read_line

Method = Literal["sound", "paper"]
EndKind = Literal["perfect", "multi", "slant", "repeat"]

LONGEST_PASTE = 6000


class Span(NamedTuple):
    line: int
    start: int  # Characters into the line.
    end: int


@dataclass
class Analysis:
    lines: list[str]
    scheme: list[str]
    syllables: list[int]
    kinds: list[EndKind | None]  # How each line's end rhymes, if it does and the method can tell.
    groups: list[list[tuple[int, int]]]  # (line, word). A multi has a group for each of its beats.
    spans: list[list[Span]]  # A list for each family of sounds.
    span_labels: list[str | None]  # Per family: the letter of its line ends, if it has any.
    density: float  # The share of syllables that rhyme.
    longest_multi: list[str] = field(default_factory=list)
    longest_multi_syllables: int = 0
    dropped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return vars(self)


def letters(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    before, last = divmod(number, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


def _labels(groups: Sequence[int]) -> dict[int, str]:
    return {group: letters(number) for number, group in enumerate(dict.fromkeys(groups))}


def _syllables(lines: Sequence[Line]) -> list[int]:
    return [sum(syllables(word.key) for word in line.rapped) for line in lines]


def unheard(lines: Sequence[Line]) -> Analysis:
    """For text that cannot be pronounced: no claim that anything rhymes."""
    texts, count = [line.text for line in lines], len(lines)
    return Analysis(
        texts, list(map(letters, range(count))), [0] * count, [None] * count, [], [], [], 0
    )


def by_paper(model: PaperModel, lines: Sequence[Line]) -> Analysis:
    texts = [line.text for line in lines]
    ends, groups = line_ends.by_paper(model, lines)
    labels, counts = _labels(ends), _syllables(lines)
    rhyming = sum(syllables(word.key) for group in groups for _, word in group)
    at_ends = (
        [labels[ends[n]] for n, word in group if word == lines[n].rapped[-1]] for group in groups
    )
    return Analysis(
        lines=texts,
        scheme=[labels[group] for group in ends],
        syllables=counts,
        kinds=[None] * len(lines),
        groups=[[(line, word.token) for line, word in group] for group in groups],
        spans=[[Span(line, word.start, word.end) for line, word in group] for group in groups],
        span_labels=[found[0] if found else None for found in at_ends],
        density=round(rhyming / max(1, sum(counts)), 3),
    )


def by_sound(model: SoundModel, lines: Sequence[Line]) -> Analysis:
    texts = [line.text for line in lines]
    if not any(line.words for line in lines):
        return unheard(lines)
    ends = line_ends.by_sound(model, lines)
    stream = Stream(model, lines, ends)
    found = families.find(model, stream, ends)
    labels, counts = _labels(ends.group), _syllables(lines)
    spans = [[_span(stream, texts, m.first, m.last) for m in family.members] for family in found]
    rhyming = sum(m.last - m.first + 1 for family in found for m in family.members)
    size, multi = _longest_multi(
        stream, found, [[texts[n][a:b] for n, a, b in some] for some in spans]
    )
    return Analysis(
        lines=texts,
        scheme=[labels[group] for group in ends.group],
        syllables=counts,
        kinds=_kinds(stream, ends),
        groups=[group for family in found for group in _word_groups(stream, family)],
        spans=spans,
        span_labels=[
            None if family.end_group is None else labels[family.end_group] for family in found
        ],
        density=round(min(1, rhyming / max(1, sum(counts))), 3),
        longest_multi=multi,
        longest_multi_syllables=size,
    )


def _kinds(stream: Stream, ends: line_ends.LineEnds) -> list[EndKind | None]:
    ours = ends.endings.sounds[:, ends.way]
    theirs = ours[
        :, [line if partner is None else partner for line, partner in enumerate(ends.partner)]
    ]
    kinds: list[EndKind | None] = [
        measure.KINDS[kind] for kind in measure.kinds(ours, theirs).tolist()
    ]
    # A weak last word is no repeat if the line rhymes on what comes before it: hit me, with me.
    families = Sounds(*ours).family1.tolist()
    wording = {}
    for line, last in stream.line_ends.items():
        key, partner = stream.words[last][1].key, ends.partner[line]
        longer = key in WEAK and partner is not None and families[line] == families[partner] != 0
        wording[line] = (ends.group[line], stream.words[last - 1][1].key if longer else "", key)
    seen = set()
    for line, partner in enumerate(ends.partner):
        if partner is None:
            kinds[line] = None
        elif wording.get(line) in seen:
            kinds[line] = "repeat"
        elif wording.get(line) == wording.get(partner):
            kinds[line] = None  # The first use of a word that is only repeated.
        seen.add(wording.get(line))
    return kinds


def _span(stream: Stream, texts: Sequence[str], first: int, last: int) -> Span:
    def offset(syllable: int, after: int) -> int:
        number = stream.word[syllable]
        line, word = stream.words[number]
        count = stream.last_of[number] - stream.first_of[number] + 1
        starts = syllable_starts(texts[line][word.start : word.end], count)
        return word.start + starts[syllable - stream.first_of[number] + after]

    return Span(stream.words[stream.word[first]][0], offset(first, 0), offset(last, 1))


def _word_groups(stream: Stream, family: Family) -> list[list[tuple[int, int]]]:
    """The words that rhyme with each other at each stressed beat of a family's spans."""
    beats: dict[tuple[int, int], dict[tuple[int, int], None]] = {}
    for member in family.members:
        for syllable in range(member.first, member.last + 1):
            beat = syllable - member.anchor
            if not beat or stream.stress[syllable]:
                line, word = stream.words[stream.word[syllable]]
                beats.setdefault((beat, stream.vowel[syllable] if beat else 0), {})[
                    line, word.token
                ] = None
    groups: list[list[tuple[int, int]]] = []
    for _, words in sorted(beats.items(), key=lambda beat: abs(beat[0][0])):
        if len(words) > 1 and not any(words.keys() <= set(group) for group in groups):
            groups.append(list(words))
    return groups


def _longest_multi(
    stream: Stream, found: Sequence[Family], wordings: Sequence[Sequence[str]]
) -> tuple[int, list[str]]:
    """The longest run of vowels that two differently worded spans share, and those two."""
    size, pair = 0, []
    for family, texts in zip(found, wordings, strict=True):
        first: dict[tuple[int, ...], str] = {}
        for member, text in zip(family.members, texts, strict=True):
            vowels = tuple(stream.vowel[member.first : member.last + 1])
            other = first.setdefault(vowels, text)
            if len(vowels) > max(1, size) and other.lower() != text.lower():
                size, pair = len(vowels), [other, text]
    return size, pair


def scheme_of(model: SoundModel, texts: Sequence[str]) -> list[str]:
    """The line ends' labels alone."""
    groups = line_ends.by_sound(model, [read_line(text) for text in texts]).group
    return list(map(_labels(groups).__getitem__, groups))
