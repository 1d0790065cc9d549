"""From the labelers' links to a rhyme scheme: which line ends go together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.model_files import Array
from core.scheme import paper_model
from core.scheme.lattice import REACH, earlier_pairs
from core.scheme.paper_model import PaperModel
from core.scheme.sound_model import LOOSE, SoundModel
from core.sounds import measure
from core.sounds.endings import DEPTH, Endings, Sounds, same_vowel_pairs
from core.text.line import Line
from core.text.words import Word

_SURE = 0.6  # The mean chance of rhyming with a group's recent lines that joins it.
_OTHER_VOWEL = 1.4  # The log ratio that different stressed vowels need; a pattern is no rhyme.
_METRICAL = 4  # Mean words a line. Shorter lines are not printed verse, so get no eye rhymes.
_RETURNS = 3.0  # The log ratio at which a sound that comes back later is the same sound.
_REMEMBERED = 24  # Earlier lines on the same vowel that it is compared with.


class LineEnds(NamedTuple):
    group: list[int]  # Per line: its group's first line.
    partner: list[int | None]  # The line that it is best compared with.
    way: list[int]  # The way of `endings` in which it rhymes.
    endings: Endings


def by_sound(model: SoundModel, lines: Sequence[Line]) -> LineEnds:
    stops = [line.last_keys(DEPTH) for line in lines]
    endings = model.endings(stops)
    count = len(lines)
    ends = LineEnds(list(range(count)), [None] * count, endings.first[:-1].tolist(), endings)
    if count < 2:
        return ends
    places = np.arange(count)[:, None]
    exists, earlier, later = earlier_pairs(places)
    heard = model.hear(endings, earlier, later)
    expected = model.expect(places, heard.score, model.strictness(stops))
    metrical = sum(len(line.words) for line in lines) >= _METRICAL * count
    style = int(expected.style.argmax()) if metrical else LOOSE
    pair = (exists.cumsum() - 1).reshape(count, REACH).tolist()
    scores, best = heard.score[style].tolist(), heard.best[style]
    left, right = heard.left[best].tolist(), heard.right[best].tolist()
    vowel = Sounds(*endings.sounds).anchor_family.tolist()

    for line, chances in enumerate(expected.links()[:, 0].tolist()):
        lags: dict[int, list[int]] = {}
        for lag in range(min(line, REACH)):
            lags.setdefault(ends.group[line - 1 - lag], []).append(lag)
        means = {
            group: sum(chances[lag] for lag in some) / len(some) for group, some in lags.items()
        }
        group = max(means, key=means.__getitem__, default=None)
        if group is not None and means[group] > _SURE:
            lag = max(lags[group], key=lambda lag: scores[pair[line][lag]])
            n = pair[line][lag]
            if vowel[left[n]] == vowel[right[n]] or scores[n] > _OTHER_VOWEL:
                _join(ends, line - 1 - lag, line, left[n], right[n])
    _rejoin_returning_sounds(model, ends)
    return ends


def _join(ends: LineEnds, earlier: int, later: int, earlier_way: int, later_way: int) -> None:
    ends.group[later] = ends.group[earlier]
    for line, other, way in ((earlier, later, earlier_way), (later, earlier, later_way)):
        if ends.partner[line] is None:
            ends.partner[line], ends.way[line] = other, way


def _rejoin_returning_sounds(model: SoundModel, ends: LineEnds) -> None:
    """The model forgets after four lines, but a sound that returns later keeps its letter."""
    if len(ends.group) <= REACH + 1:
        return
    members: dict[int, list[int]] = {}
    for line, group in enumerate(ends.group):
        members.setdefault(group, []).append(line)
    sounds = ends.endings.sounds[:, ends.way]
    family, group_of = Sounds(*sounds).anchor_family, np.array(ends.group)
    last = np.array([members[group][-1] for group in ends.group])
    a, b = same_vowel_pairs(family, np.arange(len(family)), _REMEMBERED)
    apart = last[a] + REACH < group_of[b]
    a, b = a[apart], b[apart]
    scores = measure.score(model.weights[LOOSE], measure.features(sounds[:, a], sounds[:, b]))
    between: dict[int, dict[int, list[tuple[float, int, int]]]] = {}
    for score, earlier, later in zip(scores.tolist(), a.tolist(), b.tolist(), strict=True):
        between.setdefault(ends.group[later], {}).setdefault(ends.group[earlier], []).append(
            (score, earlier, later)
        )
    latest = {group: lines[-1] for group, lines in members.items()}
    for group in sorted(between):
        means = {
            other: sum(pair[0] for pair in pairs) / len(pairs)
            for other, pairs in between[group].items()
            if latest[ends.group[other]] + REACH < group
        }
        other = max(means, key=means.__getitem__, default=None)
        if other is not None and means[other] > _RETURNS:
            _, earlier, later = max(between[group][other])
            _join(ends, earlier, later, ends.way[earlier], ends.way[later])
            for line in members[group]:
                ends.group[line] = ends.group[earlier]
            latest[ends.group[earlier]] = members[group][-1]


def by_paper(
    model: PaperModel, lines: Sequence[Line]
) -> tuple[list[int], list[list[tuple[int, Word]]]]:
    """Each line's group, and the groups of rhyming tokens as (line, word)."""
    tokens = [(n, word) for n, line in enumerate(lines) for word in paper_model.tokens(line)]
    groups: dict[int, list[tuple[int, Word]]] = {}
    first: list[int] = []
    links: Array = model.links([word.key for _, word in tokens]) if tokens else np.zeros((0, REACH))
    for place, lags in enumerate(links):
        first.append(first[place - 1 - lags.argmax()] if lags.any() else place)
        groups.setdefault(first[-1], []).append(tokens[place])
    last = {line: group for (line, _), group in zip(tokens, first, strict=True)}
    return [last.get(n, -1 - n) for n in range(len(lines))], [
        g for g in groups.values() if len(g) > 1
    ]
