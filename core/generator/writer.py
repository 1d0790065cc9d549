"""Write bars from the last line up, each line backwards from a word that rhymes as asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from core.audience import Audience
from core.errors import InputError
from core.generator.drafts import Draft, proofread, shortlist
from core.generator.end_words import EndWords
from core.generator.outlines import Outline, Outlines
from core.generator.request import BarsRequest
from core.generator.search import Opening, Searcher, Token, pick
from core.generator.subjects import shipped_subjects
from core.model_files import Array
from core.rhymes.repeats import is_repeat
from core.scheme import analysis
from core.scheme.sound_training import stops_of
from core.sounds.pronouncer import syllables
from core.text.line import read_line
from core.text.runs import KnownRuns, digests
from core.text.words import keys, words
from core.vectors import shipped_vectors

_OPENINGS, _BEAMS = 9, 54  # Line endings tried at once, and the beams that they share.
_OUTLINES, _DRAFTS = 27, 3
_ATTEMPTS = 3
_TOPIC, _SUBJECT = 9.0, 10.0  # An end word's gain for suiting `about`, and its line's subject.
_RHYME = 0.7
_SLACKS = (-1, 0, 1)  # Syllables by which a line may differ from its length, tried in turn.
_PADDING = 4.0  # For each syllable, where the length may vary: a longer line is more often padded.
_LUCK = 8.0  # Noise on each ending of a steered request, which would else have one best answer.
_TOO_FEW_RHYMES = "I can't find enough clear rhymes for that ending; try another word, or fewer lines on its sound."


@dataclass
class Writer:
    """One request, being written."""

    searcher: Searcher
    end_words: EndWords
    outlines: Outlines
    request: BarsRequest
    audience: Audience
    stored: Sequence[KnownRuns]  # Text that must not be repeated.
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self._pattern, self._length = self.request.pattern(), self.request.length()
        own = {0: self.request.answer, len(self._pattern) - 1: self.request.punchline}
        self._own = {line: text for line, text in own.items() if text}
        self._ours = [line for line in range(len(self._pattern)) if line not in self._own]
        self._steered = bool(self._own or self.request.end or self.request.about)
        self._topic = shipped_vectors().topic(keys(self.request.about or ""))

    @torch.inference_mode()
    def write(self) -> list[str]:
        self._check_rhymes_suffice()
        for attempt in range(_ATTEMPTS):
            outlines = self._outlines() if attempt == 0 else [()]
            drafts = [Draft(self.searcher.start, outline=outline) for outline in outlines]
            for line in reversed(range(len(self._pattern))):
                if drafts:
                    drafts = (self._read if line in self._own else self._extend)(drafts, line)
            for draft in sorted(drafts, key=lambda draft: -draft.score):
                if self._rhymes_as_asked(draft.lines):
                    return list(draft.lines)
        raise InputError(self._why_not())

    def _check_rhymes_suffice(self) -> None:
        """Refuse at once what no amount of searching could write."""
        given = self._own | ({len(self._pattern) - 1: self.request.end} if self.request.end else {})
        for line, text in given.items():
            needed = sum(
                rhyme == self._pattern[line]
                for n, rhyme in enumerate(self._pattern)
                if n not in given
            )
            if len(self.end_words.rhyming(_ending(text), self.audience)[0]) < needed:
                raise InputError(_TOO_FEW_RHYMES)

    def _outlines(self) -> list[Outline]:
        """Just an empty one, unless the verse ends on a couplet whose rhyme is ours to choose."""
        given = self._own or self.request.end
        if given or self._pattern.index(self._pattern[-1]) != len(self._pattern) - 2:
            return [()]
        about = self._keyword()
        saying = self.searcher.vocabulary.keys[about.id] if about else None
        return self.outlines.draw(_OUTLINES, self.rng, saying) or [()]

    def _read(self, drafts: list[Draft], line: int) -> list[Draft]:
        """The user's own line. Above ours, it favours the drafts that make it likeliest."""
        text = self._own[line]
        tokens = [self._token(word.key) for word in read_line(text).rapped[-20:]]
        odds, states = self.searcher.read([draft.state for draft in drafts], tokens)
        ids = tuple(token.id for token in tokens)
        return [
            Draft(pick(states, n), (text, *draft.lines), draft.used + ids, draft.score + odds[n])
            for n, draft in enumerate(drafts)
        ]

    def _extend(self, drafts: list[Draft], line: int) -> list[Draft]:
        """The best drafts that are a line longer, each with a different ending."""
        options = list(self._openings(drafts, line))
        if not options:
            return []
        parents, openings, bonuses = zip(*options, strict=True)
        written = self.searcher.write(
            openings, _BEAMS // len(openings), self.rng, self.audience.profanity
        )
        if self._steered:
            bonuses = tuple(bonus + _LUCK * self.rng.gumbel() for bonus in bonuses)
        starts = [parent.score + bonus for parent, bonus in zip(parents, bonuses, strict=True)]
        written = shortlist(written, starts)
        if not written:
            return []
        grown = proofread(
            [
                parents[w.opening].grown(w, bonuses[w.opening], openings[w.opening].subject)
                for w in written
            ]
        )
        best: dict[int, Draft] = {}
        for new, draft in sorted(zip(written, grown, strict=True), key=lambda pair: -pair[1].score):
            if new.opening not in best and self._is_fresh(draft, line):
                best[new.opening] = draft
        if line == self._ours[0]:
            return list(best.values())
        return list(islice((d for d in best.values() if self._rhymes_as_asked(d.lines)), _DRAFTS))

    def _neighbour(self, draft: Draft) -> str:
        """The text that a new line should keep to the subject of."""
        beside = draft.lines[0] if draft.lines else self._own.get(0, "")
        return " ".join([beside, *draft.outline[-1:], self.request.about or ""])

    def _is_fresh(self, draft: Draft, line: int) -> bool:
        """Whether the new line adds no stored line, and no run of words from one."""
        above = [self._own[line - 1]] if line - 1 in self._own else []
        said = [keys(text) for text in (*above, *draft.lines)]
        own = [digests([keys(text)]) for text in (*self._own.values(), self.request.end or "")]
        new = np.setdiff1d(digests(said), np.concatenate(own))
        return not any(runs.holds_any(new) for runs in self.stored)

    def _openings(self, drafts: list[Draft], line: int) -> Iterator[tuple[Draft, Opening, float]]:
        odds = self.searcher.end_word_odds([draft.state for draft in drafts], self._length)
        about = self._keyword() if line == self._ours[-1] else None
        above = self.searcher.vocabulary.encode(keys(self._own.get(line - 1, "")))
        subjects = shipped_subjects()
        for draft, chances in zip(drafts, odds, strict=True):
            beside = self._neighbour(draft).strip()
            subject = subjects.of(beside) if beside else subjects.draw(self.request.end, self.rng)
            endings = self._endings(draft, line, chances, subject)
            share = islice(endings, max(1, _OPENINGS // len(drafts)))
            for turn, (ending, bonus) in enumerate(share, int(self.rng.integers(len(_SLACKS)))):
                in_ending = about and any(keys(token.text) == keys(about.text) for token in ending)
                keyword = None if in_ending else about
                least = sum(token.syllables for token in (*ending, keyword) if token)
                slack = 0 if self.request.syllables else _SLACKS[turn % len(_SLACKS)]
                length = max(least, self._length + slack)
                if length <= self._length + 1:
                    yield (
                        draft,
                        Opening(
                            draft.state, ending, length, keyword, [*draft.used, *above], subject
                        ),
                        bonus - _PADDING * slack,
                    )

    def _endings(
        self, draft: Draft, line: int, chances: Array, subject: Array
    ) -> Iterator[tuple[list[Token], float]]:
        """Ways for the line to end, the most promising first, each with what it adds to the score."""
        if self.request.end and line == len(self._pattern) - 1:
            yield from [(self._tokens(self.request.end), 0.0)] * _DRAFTS
            return
        known = self._own | dict(enumerate(draft.lines, line + 1))
        ends = {n: _ending(text) for n, text in sorted(known.items())}
        partners = [end for n, end in ends.items() if self._pattern[n] == self._pattern[line]]
        if partners:
            ids, quality = self.end_words.rhyming(partners[-1], self.audience)
            bonus, needed = _RHYME * quality, 0
        else:
            ids = self.end_words.free(
                self.audience, unlike=[end[-1] for n, end in ends.items() if abs(n - line) <= 8]
            )
            bonus, needed = np.zeros(len(ids)), 2 * (self._pattern.count(self._pattern[line]) - 1)
        if draft.outline:  # Its end word, once for each length that the line may take.
            (number,) = self.searcher.vocabulary.encode(draft.outline[-1].split()[-1:])
            places = np.flatnonzero(ids == number).repeat(len(_SLACKS))
            ids, bonus = ids[places], bonus[places]
        if self._topic is not None:
            bonus = bonus + _TOPIC * np.minimum(self.end_words.meanings[ids] @ self._topic, 0.5)
        bonus = bonus + _SUBJECT * np.minimum(self.end_words.subjects[ids] @ subject, 0.3)
        fit = (chances[ids] + self.searcher.palette.rarity(ids)) * bool(draft.lines)
        for place in np.argsort(-(chances[ids] + bonus + self.rng.gumbel(size=len(ids))))[:200]:
            token, key = self.searcher.token(ids[place]), self.searcher.vocabulary.keys[ids[place]]
            if token.syllables >= self._length or any(
                is_repeat([key], end) for end in ends.values()
            ):
                continue
            if needed <= 2 or len(self.end_words.rhyming([key], self.audience)[0]) > needed:
                yield [token], float(bonus[place] + fit[place])

    def _keyword(self) -> Token | None:
        """The word to work in: of several, the rarest."""
        vocabulary, said = self.searcher.vocabulary, self._tokens(self.request.about or "")
        uses = vocabulary.counts[vocabulary.encode(keys(self.request.about or ""))]
        return said[uses.argmin()] if said else None

    def _tokens(self, text: str) -> list[Token]:
        """The user's words, spelt as they typed them."""
        typed = []
        for word in words(text):
            before, after = (
                mark * (mark in "'\u2019")
                for mark in (text[word.start - 1 : word.start], text[word.end : word.end + 1])
            )
            spelt = text[word.start : word.end]
            spelt = "I" + spelt[1:] if word.key == "i" or word.key.startswith("i'") else spelt
            typed.append(self._token(word.key)._replace(text=before + spelt + after))
        return typed

    def _token(self, key: str) -> Token:
        return Token(self.searcher.stand_ins.id_for(key), key, syllables(key))

    def _rhymes_as_asked(self, lines: Sequence[str]) -> bool:
        """By the labeler's ear, for the verse's last lines."""
        heard = analysis.scheme_of(self.end_words.finder.model, lines)
        asked = self._pattern[-len(lines) :]
        return list(map(heard.index, heard)) == list(map(asked.index, asked))

    def _why_not(self) -> str:
        request = self.request
        last = request.end or request.punchline
        if last and request.answer:
            need = "to" if self._pattern[0] == self._pattern[-1] else "not to"
            return f"That scheme needs your first and last lines {need} rhyme; change one of them, or the scheme."
        if request.about and (request.syllables or syllables(keys(request.about)[0]) > 5):
            return "I can't fit that into lines so short; allow more syllables."
        if last or request.answer:
            return _TOO_FEW_RHYMES
        return "I couldn't write that scheme this time; try again, or ask for a simpler one."


def _ending(text: str) -> list[str]:
    return stops_of([text])[0][0]
