"""Write one line backwards from its end, by a noisy beam search over a batch of openings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.generator.network import MOST_SYLLABLES, RAP, Inputs, State
from core.generator.palette import KEYWORD, NEVER, Palette
from core.generator.stand_ins import StandIns
from core.generator.vocabulary import COMMA, LINE
from core.generator.weights import Weights
from core.generator.wording import BREAK, Wording, numbers
from core.model_files import Array
from core.text.runs import RUN

_WEIGHED, _CHOICES = 24, 6  # After each beam: words whose wording is costed, and words tried.
_CLICHE = 0.6  # Nats. No word gains by being more predictable than this, against stock phrases.
_STUMBLE = 2.0  # Extra weight on a word that the network thinks less likely than chance would.
_NOISE, _NOISE_KEPT = 0.5, 0.7
_SIBLINGS = 1.2  # What each further child of one beam costs, so that beams stay varied.
_LINK, _MOST_LINK = 0.4, 2.5  # Extra weight on what the lines below add to an end word's odds.
_OWED = 15.0  # What a keyword will cost. Without it, beams put that off until the first word.
_BARE = 15.0  # For opening on the keyword, which leaves a noun without its article.
_PACE = 0.3  # What a syllable usually costs, to compare beams of different lengths.


class Token(NamedTuple):
    id: int  # What the network reads; a stand-in, if the word is unfamiliar.
    text: str
    syllables: int


@dataclass(frozen=True)
class Opening:
    """What is settled about a line before it is searched for."""

    state: State  # After the lines below it. Shape (layers, 1, hidden).
    ending: Sequence[Token]  # In reading order; as many in each opening of a batch.
    syllables: int
    keyword: Token | None
    used: Sequence[int]  # Words of the neighbouring lines.
    subject: Array  # What its words should lean towards.


class Written(NamedTuple):
    opening: int
    tokens: list[Token]  # In reading order.
    score: float
    state: State

    def text(self) -> str:
        text = " ".join(token.text for token in self.tokens).replace(" ,", ",")
        start = next(place for place, character in enumerate(text) if character.isalnum())
        return text[:start] + text[start].upper() + text[start + 1 :]


class _Beams(NamedTuple):
    """Lines under way, a row each."""

    opening: Array
    left: Array  # Syllables.
    keyword: Array  # The id still to be written, or 0.
    keyword_size: Array
    score: Array
    noise: Array
    path: Array  # Columns, last word first.
    after: Array  # The next few words of the line, as `numbers`.


class Searcher:
    def __init__(self, weights: Weights, wording: Wording) -> None:
        self.network, self.vocabulary = weights.network.eval(), weights.vocabulary
        self.palette, self.stand_ins = Palette(self.vocabulary), StandIns(self.vocabulary)
        self._wording = wording
        self._numbers = numbers([BREAK, *self.vocabulary.keys[1:]])  # By id.
        ids = self._tensor(self.palette.ids)
        self._table = self.network.words.weight.detach()[ids].T.contiguous()
        self._bias = self.network.bias.detach()[ids]
        self._by_room = self._tensor(self.palette.by_room)

    def token(self, number: int) -> Token:
        vocabulary = self.vocabulary
        return Token(int(number), vocabulary.spellings[number], int(vocabulary.syllables[number]))

    @cached_property
    def start(self) -> State:
        """The state after the empty line that parts two verses."""
        return self._step(np.array([[LINE]]), 0, 0, None)[1]

    def read(self, states: Sequence[State], line: Sequence[Token]) -> tuple[Array, State]:
        """A given line's log-probability after each state, and the states after it."""
        ids = np.array([LINE, *(token.id for token in reversed(line))])
        left = np.cumsum([0, *(token.syllables for token in line)])[::-1]
        features, after = self._step(
            np.tile(ids[:, None], len(states)), left[:, None], 0, _joined(states)
        )
        totals = (features[:-1] @ self._table + self._bias).logsumexp(2)
        return (self._logit(features[:-1], ids[1:, None]) - totals).sum(0).cpu().numpy(), after

    def end_word_odds(self, states: Sequence[State], syllables: int) -> Array:
        """Shape (states, vocabulary): how well each word would end the next line, in nats."""
        with_fresh = _joined([*states, self.start])
        features, _ = self._step(np.full((1, len(states) + 1), LINE), syllables, 0, with_fresh)
        odds = self.network.scores(features[0]).log_softmax(1).cpu().numpy()
        linked: Array = odds[:-1] + _LINK * np.minimum(odds[:-1] - odds[-1], _MOST_LINK)
        return linked

    def write(
        self, openings: Sequence[Opening], width: int, rng: np.random.Generator, profanity: bool
    ) -> list[Written]:
        """Whole lines, from `width` beams for each opening."""
        endings = [[Token(LINE, "", 0), *reversed(opening.ending)] for opening in openings]
        ids = np.array([[token.id for token in ending] for ending in endings]).T
        spent = np.array([[token.syllables for token in ending] for ending in endings]).T.cumsum(
            axis=0
        )
        left = np.array([opening.syllables for opening in openings]) - spent
        keyword, size = np.array(
            [(o.keyword.id, o.keyword.syllables) if o.keyword else (0, 0) for o in openings]
        ).T
        features, state = self._step(ids, left, keyword, _joined([o.state for o in openings]))
        leanings = self._tensor(
            np.stack(
                [
                    self.palette.leanings([*o.used, *ids[:, n]], keyword[n], o.subject, profanity)
                    for n, o in enumerate(openings)
                ]
            )
        )

        zeros = np.zeros(len(openings))
        after = self._numbers[np.pad(ids.T, [(0, 0), (RUN, 0)])[:, :-RUN:-1]]
        beams = _Beams(
            np.arange(len(openings)), left[-1], keyword, size, zeros, zeros, ids.T[:, :0], after
        )
        done: list[Written] = []
        while True:
            columns, scores = self._choices(beams, features[-1], leanings)
            for n in np.flatnonzero((columns[:, 0] == LINE) & (scores[:, 0] > NEVER / 2)).tolist():
                tokens = self._tokens(beams.path[n], openings[beams.opening[n]])
                done.append(Written(beams.opening[n], tokens, scores[n, 0], pick(state, n)))
            beams, parents, words = self._advance(beams, columns, scores, width, rng)
            if not len(parents):
                return done
            features, state = self._step(
                words[None], beams.left, beams.keyword, pick(state, parents)
            )

    def _choices(self, beams: _Beams, features: Tensor, leanings: Tensor) -> tuple[Array, Array]:
        """Each beam's best next columns, and its score with each. Shapes (beams, choices)."""
        pending = self._tensor(beams.keyword > 0)
        logits = torch.addmm(self._bias, features, self._table)
        logits[:, KEYWORD] = self._logit(features, beams.keyword).masked_fill(~pending, NEVER)
        odds = logits.log_softmax(1)

        gains = self._by_room[self._tensor(beams.left - beams.keyword_size)]
        gains.add_(odds.clamp(max=-_CLICHE)).add_(leanings[self._tensor(beams.opening)])
        gains.scatter_add_(1, *map(self._tensor, self.palette.repeats(beams.path)))
        gains.scatter_(1, self._tensor(beams.path[:, -1:]), NEVER)  # Never twice running.
        bonus = self.palette.rarity(beams.keyword) - _BARE * (beams.left == beams.keyword_size)
        gains[:, KEYWORD] = odds[:, KEYWORD] + self._tensor(bonus.astype(np.float32))
        gains[:, LINE].masked_fill_(pending, NEVER)

        best, places = gains.topk(min(_WEIGHED, gains.shape[1]))
        columns, chances = places.cpu().numpy(), odds.gather(1, places).cpu().numpy()
        words = self._words(columns, beams.keyword[:, None])
        stumbles = _STUMBLE * np.minimum(chances - self.palette.commonness[words], 0)
        unusual = self._wording.costs(self._numbers[words], beams.after) * (words != COMMA)
        scores = beams.score[:, None] + best.cpu().numpy() + stumbles - unusual
        kept = np.argsort(-scores, axis=1)[:, :_CHOICES]
        return np.take_along_axis(columns, kept, 1), np.take_along_axis(scores, kept, 1)

    def _advance(
        self, beams: _Beams, columns: Array, scores: Array, width: int, rng: np.random.Generator
    ) -> tuple[_Beams, Array, Array]:
        """The next beams, the row that each grew from, and the word that it took."""
        sizes = np.where(
            columns == KEYWORD, beams.keyword_size[:, None], self.palette.syllables[columns]
        )
        left = beams.left[:, None] - sizes
        noise = _NOISE_KEPT * beams.noise[:, None] + _NOISE * (
            rng.gumbel(size=left.shape) - np.euler_gamma
        )
        ranking = scores + noise - _SIBLINGS * np.arange(left.shape[1]) - _PACE * left
        ranking -= _OWED * ((beams.keyword[:, None] > 0) & (columns != KEYWORD))
        ranking[columns == LINE] = NEVER
        kept = _best_of_each(ranking, beams.opening, width)
        parents = kept[0]
        chosen, keyword = columns[kept], beams.keyword[parents]
        pending, words = chosen != KEYWORD, self._words(chosen, keyword)
        after = beams.after[parents]
        said = words != COMMA
        after[said] = np.column_stack([self._numbers[words], after[:, :-1]])[said]
        grown = _Beams(
            beams.opening[parents], left[kept], keyword * pending, beams.keyword_size[parents] * pending,
            scores[kept], noise[kept], np.column_stack([beams.path[parents], chosen]), after,
        )  # fmt: skip
        return grown, parents, words

    def _words(self, columns: Array, keyword: Array) -> Array:
        return np.where(columns == KEYWORD, keyword, self.palette.ids[columns])

    def _tokens(self, path: Array, opening: Opening) -> list[Token]:
        inner = [
            (column == KEYWORD and opening.keyword) or self.token(self.palette.ids[column])
            for column in path[::-1]
        ]
        return [*inner, *opening.ending]

    def _step(
        self, words: Array, left: Array | int, keywords: Array | int, state: State | None
    ) -> tuple[Tensor, State]:
        """`words` is of shape (time, batch), and the rest are broadcast to it."""
        columns = np.broadcast_arrays(words, np.minimum(left, MOST_SYLLABLES), RAP, keywords)
        features, after = self.network(Inputs(*self._tensor(np.stack(columns))), state)
        return features, after

    def _logit(self, features: Tensor, words: Array) -> Tensor:
        ids = self._tensor(words)
        return (features * self.network.words.weight[ids]).sum(-1) + self.network.bias[ids]

    def _tensor(self, values: Array) -> Tensor:
        return torch.as_tensor(values, device=self.network.bias.device)


def pick(state: State, rows: Array | int) -> State:
    index = torch.as_tensor(np.atleast_1d(rows), device=state[0].device)
    return state[0][:, index], state[1][:, index]


def _joined(states: Sequence[State]) -> State:
    return torch.cat([state[0] for state in states], 1), torch.cat(
        [state[1] for state in states], 1
    )


def _best_of_each(ranking: Array, opening: Array, width: int) -> tuple[Array, Array]:
    """The rows and columns of each opening's best `width` live cells."""
    cells, owner = ranking.ravel(), np.repeat(opening, ranking.shape[1])
    order = np.lexsort((-cells, owner))
    place = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    kept = order[(place < width) & (cells[order] > NEVER / 2)]
    return kept // ranking.shape[1], kept % ranking.shape[1]
