"""Families of rhyming syllables anywhere in a verse, grown around its line ends.

The end of every word is an ending, scored against those nearby by the same measure as line ends.
Their stressed syllables are then clustered, and each cluster is stretched over the syllables
around it that match too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.model_files import Array
from core.scheme.line_ends import LineEnds
from core.scheme.sound_model import LOOSE, SoundModel
from core.sounds import measure
from core.sounds import syllables as s
from core.sounds.endings import DEPTH, FAMILY, PADDING, Sounds, same_vowel_pairs, sounds_at
from core.text.line import DANGLING, Line
from core.text.words import Word

_LINES, _NEIGHBOURS = 2, 24  # How far back to look: in lines, and in endings on the same vowel.
_THRESHOLD = 2.5  # The log ratio that two neighbouring inner words need.
_AT_LINE_END = 1.0  # What a line end takes off it.
_PER_SYLLABLE = 0.1  # What each syllable between them adds to it.
_LONGEST_RUN = 6


@dataclass(frozen=True)
class Member:
    """A run of syllables in the stream, from `first` to `last`, around the stressed `anchor`."""

    first: int
    anchor: int
    last: int


@dataclass(frozen=True)
class Family:
    members: list[Member]
    end_group: int | None  # The group of line ends that it grew from.


class Stream:
    """A verse's syllables in order, with gaps between its lines."""

    def __init__(self, model: SoundModel, lines: Sequence[Line], ends: LineEnds) -> None:
        rows: list[bytes] = []
        self.words: list[tuple[int, Word]] = []
        self.line_ends: dict[int, int] = {}  # A line, and the number of the word that it rhymes on.
        stop_of, first_way = ends.endings.stop.tolist(), ends.endings.first.tolist()
        for number, line in enumerate(lines):
            way = ends.way[number]
            stop = line.stops[stop_of[way]] if line.stops else []
            said = max(line.rapped, stop, key=len)
            parts = [s.inner_rows(word.key) for word in said]
            if stop:
                reading = way - stop_of.index(stop_of[way], first_way[number])
                last_two = [word.key for word in stop[-2:]]
                said_so = s.end_ways(last_two, model.heard_as)[reading]
                parts[len(stop) - len(last_two) : len(stop)] = said_so[-len(last_two) :]
                self.line_ends[number] = len(self.words) + len(stop) - 1
            self.words += [(number, word) for word in said]
            rows += [PADDING, *parts]
        self.table = s.table([*rows, PADDING])
        sizes = np.array([len(row) for row in rows]) // len(s.GAP)
        real = np.array([row is not PADDING for row in rows])
        self.last = (sizes.cumsum() - 1)[real]  # Per word: its last syllable.
        self.first_of: list[int] = (self.last - sizes[real] + 1).tolist()
        self.last_of: list[int] = self.last.tolist()
        self.vowel = FAMILY[self.table[:, s.VOWEL]].tolist()
        self.stress = self.table[:, s.STRESS].tolist()
        self.word: list[int] = (
            np.repeat(np.where(real, real.cumsum() - 1, -1), sizes).tolist() + [-1] * DEPTH
        )


def find(model: SoundModel, stream: Stream, ends: LineEnds) -> list[Family]:
    sounds = sounds_at(stream.table, stream.last)
    anchors = stream.last - Sounds(*sounds).depth
    links, reach = _links(model, stream, sounds, anchors)

    cluster = _Clusters(links)
    seeds: dict[int, int] = {}
    for line, word in stream.line_ends.items():
        if ends.partner[line] is not None:
            anchor = int(anchors[word])
            reach[anchor] = int(stream.last[word])
            seeds[ends.group[line]] = cluster.seed(anchor, seeds.get(ends.group[line]))
    cluster.grow()

    group_of = {cluster.of[anchor]: group for group, anchor in seeds.items()}
    words = stream.table[:, s.WORD].tolist()
    found = [
        Family(
            [Member(anchor, anchor, reach.get(anchor, anchor)) for anchor in sorted(some)],
            group_of.get(root),
        )
        for root, some in cluster.members.items()
        if root in group_of or len({words[anchor] for anchor in some}) > 1
    ]
    return sorted(_stretched(stream, found), key=lambda family: family.members[0].first)


def _links(
    model: SoundModel, stream: Stream, sounds: Array, anchors: Array
) -> tuple[dict[tuple[int, int], float], dict[int, int]]:
    """How far each pair of stressed syllables passes the threshold, and where each one's best ending stops."""
    heard = Sounds(*sounds)
    line = np.array([number for number, _ in stream.words], int)
    at_end = np.zeros(len(line))
    at_end[list(stream.line_ends.values())] = 1
    can_end = np.array([word.key not in DANGLING for _, word in stream.words]) & (heard.depth < 3)
    usable = np.flatnonzero((stream.table[anchors, s.STRESS] > 0) & (can_end | (at_end > 0)))
    a, b = same_vowel_pairs(heard.anchor_family, usable, _NEIGHBOURS)
    near = (line[b] - line[a] <= _LINES) & (anchors[a] != anchors[b])
    near &= (heard.depth[a] == heard.depth[b]) | (heard.family0[a] == heard.family0[b])
    a, b = a[near], b[near]

    scores = measure.score(
        model.weights[LOOSE], measure.features(sounds.take(a, axis=1), sounds.take(b, axis=1))
    )
    between = anchors[b] - anchors[a] - DEPTH * (line[b] - line[a])
    # Words at the same place in neighbouring lines are heard as close.
    to_end = stream.last[np.searchsorted(line, line, side="right") - 1] - anchors
    parallel = (line[b] - line[a] == 1) & (to_end[a] == to_end[b]) & (at_end[b] == 0)
    between = np.where(parallel, between // 3, between)
    scores += _AT_LINE_END * (at_end[a] + at_end[b]) - _PER_SYLLABLE * between - _THRESHOLD
    repeated = stream.table[anchors[a], s.WORD] == stream.table[anchors[b], s.WORD]
    scores[repeated] = 0.01  # A repeat is no evidence either way.
    order = scores.argsort()  # So that the best ending of each is the one kept.
    a, b, scores = a[order], b[order], scores[order]
    links = dict(
        zip(
            zip(anchors[a].tolist(), anchors[b].tolist(), strict=True), scores.tolist(), strict=True
        )
    )
    both = np.stack([a, b], axis=1)[~repeated[order]].ravel()
    return links, dict(zip(anchors[both].tolist(), stream.last[both].tolist(), strict=True))


class _Clusters:
    """Average-link clustering, strongest link first. Two groups of line ends never merge."""

    def __init__(self, links: dict[tuple[int, int], float]) -> None:
        self._links = links
        self.of: dict[int, int] = {}
        self.members: dict[int, list[int]] = {}
        self._seeded: set[int] = set()
        self._total: dict[int, dict[int, float]] = {}  # The sum of the links between two clusters.
        for (a, b), score in links.items():
            self._total.setdefault(a, {})[b] = self._total.setdefault(b, {})[a] = score

    def seed(self, anchor: int, other: int | None) -> int:
        root = (
            self._root(anchor)
            if other is None
            else self._merge(self._root(other), self._root(anchor))
        )
        self._seeded.add(root)
        return anchor

    def grow(self) -> None:
        for (a, b), score in sorted(self._links.items(), key=lambda link: -link[1]):
            if score <= 0:
                break
            a, b = self._root(a), self._root(b)
            if a != b and self._total[a][b] > 0 and not (a in self._seeded and b in self._seeded):
                self._merge(a, b)

    def _root(self, anchor: int) -> int:
        if anchor not in self.of:
            self.of[anchor], self.members[anchor] = anchor, [anchor]
        return self.of[anchor]

    def _merge(self, keep: int, gone: int) -> int:
        if len(self.members[keep]) < len(self.members[gone]):
            keep, gone = gone, keep
        for anchor in self.members[gone]:
            self.of[anchor] = keep
        self.members[keep] += self.members.pop(gone)
        ours = self._total.setdefault(keep, {})
        for other, score in self._total.pop(gone, {}).items():
            del self._total[other][gone]
            if other != keep:
                ours[other] = self._total[other][keep] = ours.get(other, 0) + score
        if gone in self._seeded:
            self._seeded.add(keep)
        return keep


def _stretched(stream: Stream, families: list[Family]) -> list[Family]:
    """Reach back over the vowels that members share, to make multis. No syllable is in two families."""
    vowel, stress = stream.vowel, stream.stress
    word = stream.table[:, s.WORD].tolist()
    taken: set[int] = set()
    done = []
    # Line ends choose first, then families that lie later in their lines.
    for family in sorted(families, key=lambda f: (f.end_group is None, -f.members[0].anchor)):
        members = [
            m for m in family.members if family.end_group is not None or m.anchor not in taken
        ]
        if len(members) < 2:
            continue
        taken.update(m.anchor for m in members)
        firsts = {m.anchor: m.anchor for m in members}
        alike = [list(firsts)]
        for back in range(1, _LONGEST_RUN):
            runs: dict[tuple[int, int], list[int]] = {}
            for number, some in enumerate(alike):
                for anchor in some:
                    if vowel[anchor - back] and anchor - back not in taken:
                        runs.setdefault((number, vowel[anchor - back]), []).append(anchor)
            alike = [some for some in runs.values() if len(some) > 1]
            for some in alike:
                beats = [anchor for anchor in some if stress[anchor - back]]
                if len({word[anchor - back] for anchor in beats}) > 1:
                    firsts.update((anchor, anchor - back) for anchor in beats)
        stretched = []
        for member in members:
            last = member.anchor
            while last < member.last and last + 1 not in taken and vowel[last + 1]:
                last += 1
            first = member.anchor
            while first > firsts[member.anchor] and first - 1 not in taken:
                first -= 1
            taken.update(range(first, last + 1))
            stretched.append(Member(first, member.anchor, last))
        done.append(Family(stretched, family.end_group))
    return done
