"""Write one line backwards from its end, by a noisy beam search over a batch of beginnings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from core.generator.network import MOST_SYLLABLES, RAP, UNCOUNTED, Inputs, State
from core.generator.vocabulary import COMMA, FIRST_WORD, LINE, UNKNOWN
from core.generator.weights import Weights
from core.model_files import Array
from core.sounds.syllables import WEAK
from core.text.blocked import is_profane, is_slur

_LEAST_USES = 3  # In the tuning verses, for a word to be written inside a line.
_MOST_WORDS = 7000
_RARITY = 0.45  # How much of a word's own commonness is discounted, against bland lines.
_NOISE = 0.6
_CHOICES = 6
_SIBLINGS = 0.35  # What each further child of one beam costs, so that beams stay varied.
_STUMBLE = 1.5  # Extra weight on a word that the network thinks less likely than chance would.
_PACE = 0.3  # What a syllable usually costs, to compare beams of different lengths.
_REPEAT = 4.0
_NEVER = -1e9


class Token(NamedTuple):
    id: int  # What the network reads; a stand-in, if the word is outside its vocabulary.
    text: str
    syllables: int


@dataclass(frozen=True)
class Opening:
    """What is settled about a line before it is searched for."""

    state: State  # After the lines below it. Shape (layers, 1, hidden).
    ending: Sequence[Token]  # In reading order; as many in each opening of a batch.
    syllables: int
    keyword: Token | None
    used: Sequence[int]  # Words of the lines below it.


class Written(NamedTuple):
    opening: int
    tokens: list[Token]  # In reading order.
    score: float
    state: State


class Searcher:
    def __init__(self, weights: Weights) -> None:
        self.network, self.vocabulary = weights.network.eval(), weights.vocabulary
        self.device = self.network.bias.device
        vocabulary, counts = self.vocabulary, self.vocabulary.counts
        ranked = (np.argsort(-counts[FIRST_WORD:], kind="stable") + FIRST_WORD)[:_MOST_WORDS]
        usable = [n for n in ranked if counts[n] >= _LEAST_USES and not is_slur(vocabulary.keys[n])]
        # The search's columns. UNKNOWN's column is lent to each line's keyword.
        self._ids = np.array([LINE, UNKNOWN, COMMA, *usable])
        self._column = np.full(len(vocabulary), UNKNOWN)
        self._column[self._ids] = np.arange(len(self._ids))
        self.commonness = np.log((counts + 1) / (counts + 1).sum()).astype(np.float32)
        keys = [vocabulary.keys[n] for n in self._ids]
        self._profane = self._tensor([is_profane(key) for key in keys])
        self._repeat_cost = (
            np.array([0.25 if key in WEAK else 1.0 for key in keys], np.float32) * _REPEAT
        )
        self._repeat_cost[:FIRST_WORD] = 0, 0, _REPEAT / 2
        self._sizes = vocabulary.syllables[self._ids]
        fits = self._sizes <= np.arange(MOST_SYLLABLES + 1)[:, None]
        fits[:, [LINE, UNKNOWN]], fits[0], fits[0, LINE] = False, False, True
        self._by_room = self._tensor(
            np.where(fits, -_RARITY * self.commonness[self._ids], _NEVER).astype(np.float32)
        )
        self._by_room[0, LINE] = 0
        self._table = self.network.words.weight.detach()[self._tensor(self._ids)].T.contiguous()
        self._bias = self.network.bias.detach()[self._tensor(self._ids)]

    def _tensor(self, values: Sequence[object] | Array) -> Tensor:
        return torch.as_tensor(np.asarray(values), device=self.device)

    def _step(
        self, words: Array, left: Array, keywords: Array, state: State | None
    ) -> tuple[Tensor, State]:
        """`words` and `left` are of shape (time, batch)."""
        columns = np.broadcast_arrays(words, np.minimum(left, UNCOUNTED), RAP, keywords)
        features, after = self.network(Inputs(*self._tensor(np.stack(columns))), state)
        return features, after

    def start(self) -> State:
        shape = self.network.shape
        zeros = torch.zeros(shape.layers, 1, shape.hidden, device=self.device)
        return zeros, zeros

    def read(self, states: Sequence[State], line: Sequence[Token]) -> tuple[Array, State]:
        """A given line's log-probability after each state, and the states after it."""
        ids = np.array([LINE, *(token.id for token in reversed(line))])
        left = np.cumsum([0, *(token.syllables for token in line)])[::-1].clip(max=MOST_SYLLABLES)
        features, after = self._step(
            np.tile(ids[:, None], len(states)), left[:, None], np.array(0), _joined(states)
        )
        wanted = self._tensor(ids[1:])
        exact = (features[:-1] * self.network.words(wanted)[:, None]).sum(2) + self.network.bias[
            wanted, None
        ]
        return (exact - (features[:-1] @ self._table + self._bias).logsumexp(2)).sum(
            0
        ).cpu().numpy(), after

    def end_word_odds(self, states: Sequence[State], syllables: int) -> Array:
        """Shape (states, vocabulary): each word's log-probability as the next line's last."""
        features, _ = self._step(
            np.full((1, len(states)), LINE), np.array(syllables), np.array(0), _joined(states)
        )
        return self.network.scores(features[0]).log_softmax(1).cpu().numpy()

    def write(
        self, openings: Sequence[Opening], width: int, rng: np.random.Generator, profanity: bool
    ) -> list[Written]:
        """Up to `width` lines for each opening."""
        count, columns = len(openings), len(self._ids)
        forced = np.array([[LINE, *(token.id for token in reversed(o.ending))] for o in openings]).T
        spent = np.cumsum(
            [[0, *(token.syllables for token in reversed(o.ending))] for o in openings], axis=1
        ).T
        room = np.array([o.syllables for o in openings]) - spent
        keyword = np.array([o.keyword.id if o.keyword else 0 for o in openings])
        keyword_size = np.array([o.keyword.syllables if o.keyword else 0 for o in openings])
        features, state = self._step(forced, room, keyword, _joined([o.state for o in openings]))
        by_room = self._by_room if profanity else self._by_room.masked_fill(self._profane, _NEVER)
        costs = np.zeros((count, columns), np.float32)
        for n, opening in enumerate(openings):
            for words, share in (
                (opening.used, 0.6),
                ([token.id for token in opening.ending], 2.0),
            ):
                seen = self._column[list(words)]
                costs[n, seen] = self._repeat_cost[seen] * np.where(
                    self._repeat_cost[seen] == _REPEAT, share, 0
                )
        costs[np.arange(count), self._column[keyword]] = -_NEVER  # It has a column of its own.
        costs[:, :FIRST_WORD] = 0
        cost_rows = self._tensor(costs)

        group, left, pending = np.arange(count), room[-1], keyword > 0
        score, noise, path = np.zeros(count), np.zeros(count), np.zeros((count, 0), int)
        done: list[Written] = []
        while len(group):
            rows = self._tensor(group)
            logits = torch.addmm(self._bias, features[-1], self._table)
            wanted = self._tensor(keyword[group])
            logits[:, UNKNOWN] = (features[-1] * self.network.words(wanted)).sum(
                1
            ) + self.network.bias[wanted]
            logits[:, UNKNOWN].masked_fill_(self._tensor(~pending), _NEVER)
            odds = logits.log_softmax(1)
            free = left - keyword_size[group] * pending
            gains = by_room[self._tensor(free)].add_(odds).sub_(cost_rows[rows])
            gains[:, UNKNOWN] = odds[:, UNKNOWN] - self._tensor(
                _RARITY * self.commonness[keyword[group]]
            )
            gains[:, LINE].masked_fill_(self._tensor(pending), _NEVER)
            gains.scatter_add_(1, self._tensor(path), self._tensor(-self._repeat_cost[path]))
            if path.shape[1]:  # Never the same word twice running.
                gains.scatter_(1, self._tensor(path[:, -1:]), _NEVER)
            best, column = (tensor.cpu().numpy() for tensor in gains.topk(min(_CHOICES, columns)))
            chance = odds.gather(1, self._tensor(column)).cpu().numpy()
            usual = self.commonness[
                np.where(column == UNKNOWN, keyword[group, None], self._ids[column])
            ]
            total = score[:, None] + best + _STUMBLE * np.minimum(chance - usual, 0)
            jitter = noise[:, None] * 0.7 + _NOISE * (rng.gumbel(size=best.shape) - np.euler_gamma)
            size = np.where(column == UNKNOWN, keyword_size[group, None], self._sizes[column])
            # Beams that have covered more syllables have paid for more.
            ranking = (
                total
                + jitter
                - _SIBLINGS * np.arange(best.shape[1])
                - _PACE * (left[:, None] - size)
            )

            ended = (column[:, 0] == LINE) & (best[:, 0] > _NEVER / 2)
            for n in np.flatnonzero(ended).tolist():
                opening = openings[group[n]]
                tokens = [*(self._token(c, opening) for c in path[n, ::-1]), *opening.ending]
                done.append(Written(group[n], tokens, total[n, 0], pick(state, n)))
            ranking[ended] = _NEVER
            ranking[best < _NEVER / 2] = _NEVER
            beam, choice = _top_per_group(ranking, group, width)

            chosen = column[beam, choice]
            group, left, pending = (
                group[beam],
                left[beam] - size[beam, choice],
                pending[beam] & (chosen != UNKNOWN),
            )
            score, noise, path = (
                total[beam, choice],
                jitter[beam, choice],
                np.column_stack([path[beam], chosen]),
            )
            if len(group):
                ids = np.where(chosen == UNKNOWN, keyword[group], self._ids[chosen])
                features, state = self._step(
                    ids[None], left, keyword[group] * pending, pick(state, beam)
                )
        return done

    def _token(self, column: int, opening: Opening) -> Token:
        return (
            opening.keyword
            if column == UNKNOWN and opening.keyword
            else self.token(self._ids[column])
        )

    def token(self, number: int) -> Token:
        return Token(
            int(number), self.vocabulary.spellings[number], int(self.vocabulary.syllables[number])
        )


def pick(state: State, rows: Array | int) -> State:
    index = torch.as_tensor(np.atleast_1d(rows), device=state[0].device)
    return state[0][:, index], state[1][:, index]


def _joined(states: Sequence[State]) -> State:
    return torch.cat([state[0] for state in states], 1), torch.cat(
        [state[1] for state in states], 1
    )


def _top_per_group(ranking: Array, group: Array, width: int) -> tuple[Array, Array]:
    """The (beam, choice) of the best `width` live cells in each group."""
    cell_group = np.repeat(group, ranking.shape[1])
    order = np.lexsort((-ranking.ravel(), cell_group))
    place = np.arange(len(order)) - np.searchsorted(cell_group[order], cell_group[order])
    kept = order[(place < width) & (ranking.ravel()[order] > _NEVER / 2)]
    return kept // ranking.shape[1], kept % ranking.shape[1]
