"""Learn how a word that no dictionary has is said, from what members keep rhyming it with."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from core.scheme.lattice import earlier_pairs, same_length_batches
from core.scheme.sound_model import LOOSE, SoundModel
from core.scheme.sound_training import stops_of
from core.sounds.endings import Sounds
from core.sounds.pronouncer import pronounce
from core.text.blocked import is_slur

_UNSURE = 0.5  # The log ratio that stands in for a guessed word's, since the guess may be wrong.
_LEAST_VOICES = 3
_LEAST_SUPPORT = 0.35  # The mean chance of the link, over everyone who ends a line on the word.
_ALREADY_HEARD = 2.5


def learn(model: SoundModel, verses: Iterable[tuple[Hashable, Sequence[str]]]) -> dict[str, str]:
    """Each such word and a word that it sounds like. Verses come with their author; one vote each.

    This is an E-step in which the new words' sounds are hidden too.
    """
    stops: list[list[list[str]]] = []
    voices: list[Hashable] = []
    bounds = [0]
    for voice, verse in verses:
        ends = [line[:1] or [[""]] for line in stops_of(verse)]
        if any(pronounce(end[0][-1]).guessed for end in ends):
            stops += ends
            voices += [voice] * len(ends)
            bounds.append(len(stops))
    words = [end[0][-1] for end in stops]
    guessed = np.array([pronounce(word).guessed for word in words])
    endings, strictness = model.endings(stops), model.strictness(stops)
    rimes = Sounds(*endings.sounds).rime[endings.first[1:] - 1]

    votes: dict[str, dict[int, dict[Hashable, float]]] = defaultdict(lambda: defaultdict(dict))
    users: dict[str, set[Hashable]] = defaultdict(set)
    examples: dict[tuple[str, int], tuple[str, float]] = {}
    for places in same_length_batches(np.array(bounds)):
        exists, a, b = earlier_pairs(places)
        if not len(a):
            continue
        scores, mixed = model.hear(endings, a, b).score, guessed[a] != guessed[b]
        chances = model.expect(places, np.where(mixed, _UNSURE, scores), strictness).links()[exists]
        for n in np.flatnonzero(mixed):
            new, known = (a[n], b[n]) if guessed[a[n]] else (b[n], a[n])
            ballot = votes[words[new]][rimes[known]]
            ballot[voices[new]] = max(ballot.get(voices[new], 0), chances[n])
            users[words[new]].add(voices[new])
            examples[words[new], rimes[known]] = words[known], scores[LOOSE, n]

    heard_as = {}
    for word, ballots in votes.items():
        rime, ballot = max(ballots.items(), key=lambda item: sum(item[1].values()))
        like, score = examples[word, rime]
        agreed = len(ballot) >= _LEAST_VOICES and sum(ballot.values()) >= _LEAST_SUPPORT * len(
            users[word]
        )
        if agreed and score < _ALREADY_HEARD and pronounce(like).readings and not is_slur(word):
            heard_as[word] = like
    return heard_as
