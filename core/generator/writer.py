"""Write bars from the last line up, each line backwards from a word that rhymes as asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from core.audience import Audience
from core.errors import InputError
from core.generator.end_words import EndWords, beat
from core.generator.network import State
from core.generator.request import BarsRequest
from core.generator.search import Opening, Searcher, Token, Written, pick
from core.generator.vocabulary import COMMA, UNKNOWN
from core.model_files import Array
from core.rhymes.repeats import is_repeat
from core.scheme import analysis
from core.sounds.endings import DEPTH
from core.sounds.pronouncer import syllables
from core.sounds.syllables import WEAK
from core.text.line import read_line
from core.text.runs import KnownRuns, digests
from core.text.words import keys, words
from core.vectors import shipped_vectors

_OPENINGS, _WIDTH = 9, 6  # Line endings tried at once, and beams for each.
_DRAFTS = 3
_ATTEMPTS = 3
_COHESION = 6.0  # The worth of a line's sharing its subject with the line below.
_TOPIC = 8.0
_RHYME = 0.7


@dataclass(frozen=True)
class Draft:
    """The lines written so far: the last ones of the verse, in reading order."""

    state: State
    lines: tuple[str, ...] = ()
    used: tuple[int, ...] = ()
    score: float = 0.0


@dataclass
class Writer:
    """One request, being written."""

    searcher: Searcher
    end_words: EndWords
    request: BarsRequest
    audience: Audience
    stored: Sequence[KnownRuns]  # Text that must not be repeated.
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self._pattern, self._length = self.request.pattern(), self.request.length()
        own = {0: self.request.answer, len(self._pattern) - 1: self.request.punchline}
        self._own = {line: text for line, text in own.items() if text}
        self._topic = shipped_vectors().topic(keys(self.request.about or ""))

    @torch.inference_mode()
    def write(self) -> list[str]:
        for _ in range(_ATTEMPTS):
            drafts = [Draft(self.searcher.start())]
            for line in reversed(range(len(self._pattern))):
                if drafts:
                    drafts = (
                        self._read(drafts, line)
                        if line in self._own
                        else self._extend(drafts, line)
                    )
            for draft in sorted(drafts, key=lambda draft: -draft.score):
                if self._rhymes_as_asked(draft.lines):
                    return list(draft.lines)
        raise InputError(self._why_not())

    def _read(self, drafts: list[Draft], line: int) -> list[Draft]:
        """The user's own line. Above ours, it favours the drafts that make it likeliest."""
        tokens = [self._token(word.key) for word in read_line(self._own[line]).rapped[-20:]]
        odds, states = self.searcher.read([draft.state for draft in drafts], tokens)
        return [
            Draft(
                pick(states, n),
                (self._own[line], *draft.lines),
                (*draft.used, *(t.id for t in tokens)),
                draft.score + odds[n],
            )
            for n, draft in enumerate(drafts)
        ]

    def _extend(self, drafts: list[Draft], line: int) -> list[Draft]:
        options = list(self._openings(drafts, line))
        if not options:
            return []
        written = self.searcher.write(
            [o for _, o, _ in options],
            _WIDTH * _OPENINGS // len(options) if len(options) > 2 else 16,
            self.rng,
            self.audience.profanity,
        )
        grown = [
            (w.opening, self._grown(options[w.opening][0], w, options[w.opening][2]))
            for w in written
        ]
        fresh = (
            (n, d)
            for n, d in sorted(grown, key=lambda pair: -pair[1].score)
            if self._is_fresh(d, line)
        )
        best: dict[int, Draft] = {}
        for opening, draft in fresh:
            best.setdefault(opening, draft)
            if len(best) == (
                _DRAFTS if any(n not in self._own for n in range(line)) else _OPENINGS
            ):
                break
        return list(best.values())

    def _grown(self, draft: Draft, written: Written, bonus: float) -> Draft:
        text = " ".join(token.text for token in written.tokens).replace(" ,", ",")
        start = next(place for place, character in enumerate(text) if character.isalnum())
        text = text[:start] + text[start].upper() + text[start + 1 :]
        neighbour = draft.lines[0] if draft.lines else self._own.get(0, "")
        subjects = [
            shipped_vectors().topic(key for key in keys(line) if key not in WEAK)
            for line in (text, neighbour)
        ]
        shared = (
            0.0 if subjects[0] is None or subjects[1] is None else float(subjects[0] @ subjects[1])
        )
        ids = tuple(token.id for token in written.tokens if token.id != COMMA)
        score = draft.score + written.score + bonus + _COHESION * shared
        return Draft(written.state, (text, *draft.lines), draft.used + ids, score)

    def _is_fresh(self, draft: Draft, line: int) -> bool:
        """Whether the new line adds no stored line, and no run of words from one."""
        above = [self._own[line - 1]] if line - 1 in self._own else []
        said = [keys(text) for text in (*above, *draft.lines[:3])]
        own = [digests([keys(text)]) for text in (*self._own.values(), self.request.end or "")]
        new = np.setdiff1d(digests(said), np.concatenate(own))
        return not any(runs.holds_any(new) for runs in self.stored)

    def _openings(self, drafts: list[Draft], line: int) -> Iterator[tuple[Draft, Opening, float]]:
        odds = self.searcher.end_word_odds([draft.state for draft in drafts], self._length)
        about = (
            self._keyword()
            if line == max(set(range(len(self._pattern))) - self._own.keys())
            else None
        )
        for draft, chances in zip(drafts, odds, strict=True):
            endings = self._endings(draft, line, chances)
            for ending, bonus in islice(endings, _OPENINGS // len(drafts)):
                keyword = (
                    None
                    if about and any(keys(t.text) == keys(about.text) for t in ending)
                    else about
                )
                least = sum(token.syllables for token in ending) + (
                    keyword.syllables if keyword else 0
                )
                length = max(
                    least,
                    self._length + (0 if self.request.syllables else int(self.rng.integers(-1, 2))),
                )
                if length <= self._length + 1:
                    yield draft, Opening(draft.state, ending, length, keyword, draft.used), bonus

    def _endings(
        self, draft: Draft, line: int, chances: Array
    ) -> Iterator[tuple[list[Token], float]]:
        """Ways for the line to end, the most promising first, each with what it adds to the score."""
        if self.request.end and line == len(self._pattern) - 1:
            text = self.request.end
            yield from [
                ([self._token(w.key, text[w.start : w.end]) for w in words(text)], 0.0)
            ] * _DRAFTS
            return
        known = self._own | dict(enumerate(draft.lines, line + 1))
        ends = {
            n: [word.key for word in read_line(text).stops[0][-DEPTH:]]
            for n, text in sorted(known.items())
        }
        partners = [n for n in ends if self._pattern[n] == self._pattern[line]]
        if partners:
            ids, bonus = self.end_words.rhyming(ends[partners[-1]], self.audience)
            bonus = bonus * _RHYME
        else:
            ids = self.end_words.free(self.audience)
            near = [beat(key) for n, end in ends.items() if abs(n - line) <= 8 for key in end[-1:]]
            ids = ids[
                ~np.isin(
                    self.end_words.beats[ids], near + ["AA", "AO"] * bool({"AA", "AO"} & set(near))
                )
            ]
            bonus = np.zeros(len(ids))
        vocabulary = self.searcher.vocabulary
        fits = vocabulary.syllables[ids] < self._length
        ids, bonus = ids[fits], bonus[fits]
        if self._topic is not None:
            bonus = bonus + _TOPIC * (
                shipped_vectors().meanings(vocabulary.keys[n] for n in ids) @ self._topic
            )
        fit = chances[ids] - 0.5 * self.searcher.commonness[ids]
        needed = 0 if partners else 2 * self._pattern.count(self._pattern[line]) - 2
        for place in np.argsort(-(chances[ids] + bonus + self.rng.gumbel(size=len(ids))))[:60]:
            key = vocabulary.keys[ids[place]]
            if not any(is_repeat([key], end) for end in ends.values()) and (
                needed <= 2 or len(self.end_words.rhyming([key], self.audience)[0]) > needed
            ):
                yield (
                    [self.searcher.token(ids[place])],
                    float(bonus[place] + fit[place] * bool(draft.lines)),
                )

    def _keyword(self) -> Token | None:
        """The word to work in: of several, the rarest."""
        text = self.request.about or ""
        tokens = [self._token(word.key, text[word.start : word.end]) for word in words(text)]
        return min(
            tokens,
            key=lambda token: self.searcher.commonness[token.id] - 9 * (token.id == UNKNOWN),
            default=None,
        )

    def _token(self, key: str, typed: str = "") -> Token:
        """A user's word. The network reads the nearest word that it knows well."""
        vocabulary, vectors = self.searcher.vocabulary, shipped_vectors()
        number = vocabulary.ids.get(key, UNKNOWN)
        if number != UNKNOWN and typed.lower() == key:
            typed = (
                vocabulary.spellings[number]
                if vocabulary.spellings[number].lower() == key
                else typed
            )
        if number == UNKNOWN and key in vectors.rows:
            known = [
                n for n in self.end_words.free(self.audience) if vocabulary.keys[n] in vectors.rows
            ]
            likeness = (
                vectors.matrix[[vectors.rows[vocabulary.keys[n]] for n in known]]
                @ vectors.matrix[vectors.rows[key]]
            )
            number = int(known[likeness.argmax()])
        return Token(number, typed, syllables(key))

    def _rhymes_as_asked(self, lines: Sequence[str]) -> bool:
        heard = analysis.by_sound(self.end_words.finder.model, lines).scheme
        return [heard.index(label) for label in heard] == [
            self._pattern.index(rhyme) for rhyme in self._pattern
        ]

    def _why_not(self) -> str:
        request = self.request
        last = request.end or request.punchline
        if last and request.answer:
            alike = self._pattern[0] == self._pattern[-1]
            need = "to" if alike else "not to"
            return f"That scheme needs your first and last lines {need} rhyme; change one of them, or the scheme."
        if request.syllables and request.about:
            return "I can't fit that into lines so short; allow more syllables."
        if last or request.answer:
            return "I can't find enough clear rhymes for that ending; try another word, or fewer lines on its sound."
        return "I couldn't write that scheme this time; try again, or ask for a simpler one."
