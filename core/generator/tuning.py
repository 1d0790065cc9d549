"""Tune a network on verses, taking in their new words and their spellings."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from core.errors import InputError
from core.generator.batches import Passage
from core.generator.network import RAP
from core.generator.text import Verse, held_out_split, tuning_verse
from core.generator.trainer import Plan, Trainer, perplexity
from core.generator.vocabulary import COMMA, LINE
from core.generator.weights import Weights
from core.generator.wording import wordings
from core.model_files import Arrays
from core.text.blocked import is_slur
from core.text.words import is_latin, keys, words

_MOST_NEW_WORDS = 8000
_MOST_WORDED_LINES = 100_000
_PIECE_LINES = (16, 2, 2, 2, 2)
_PLAN = Plan(tokens=0, rate=2e-3, dropout=0.2, samples=1024)


def take_in_words(
    weights: Weights, texts: Sequence[Sequence[str]], private: Container[str] = ()
) -> Weights:
    """Count the verses' words as writable, adding those used twice. `private` ones stay unknown."""
    counts: Counter[str] = Counter()
    spellings: Counter[tuple[str, str]] = Counter()
    for line in (line for text in texts for line in text):
        for place, word in enumerate(words(line)):
            if word.key not in private:
                counts[word.key] += 1
                # A line's first word says nothing about capitals.
                spellings[word.key, _as_written(line, word.start, word.end, lower=not place)] += (
                    100 if place else 1
                )
    new = [
        key
        for key, uses in counts.most_common()
        if uses > 1 and _is_plain(key) and key not in weights.vocabulary.ids
    ]
    weights = weights.with_words(new[:_MOST_NEW_WORDS])
    vocabulary = weights.vocabulary
    best = {key: spelt for (key, spelt), _ in reversed(spellings.most_common())}
    unseen = vocabulary.counts == 0
    vocabulary.spellings = [
        best.get(key, old) if is_new else old
        for key, old, is_new in zip(vocabulary.keys, vocabulary.spellings, unseen, strict=True)
    ]
    vocabulary.counts = vocabulary.counts + np.array([counts[key] for key in vocabulary.keys])
    vocabulary.counts[LINE] += sum(map(len, texts))
    vocabulary.counts[COMMA] += sum(line.count(", ") for text in texts for line in text)
    return weights


def take_in_wordings(weights: Weights, texts: Sequence[Sequence[str]]) -> None:
    """Let the search word its lines as these verses do, besides as the starter verses do."""
    sample = texts[:: 1 + sum(map(len, texts)) // _MOST_WORDED_LINES]
    found = (wordings([keys(line) for line in text]) for text in sample)
    weights.wordings = np.unique(np.concatenate([weights.wordings, *found]))


def _as_written(line: str, start: int, end: int, *, lower: bool) -> str:
    """With the apostrophe of runnin' or 'cause."""
    text = line[start:end].replace("\u2019", "'")
    before = line[start - 1 : start] in ("'", "\u2019") and text.lower() in (
        "cause",
        "em",
        "til",
        "bout",
        "round",
        "fore",
    )
    after = line[end : end + 1] in ("'", "\u2019") and (
        text.endswith("in") or text in ("gon", "ol", "lil")
    )
    return "'" * before + (text.lower() if lower else text) + "'" * after


def _is_plain(key: str) -> bool:
    return (
        is_latin(key)
        and len(key) <= 20
        and key.replace("'", "").replace(".", "").isalpha()
        and not is_slur(key)
    )


def passages(weights: Weights, verses: Sequence[Verse]) -> list[Passage]:
    return [Passage.of(verse, weights, RAP) for verse in verses]


def _pieces(verses: Sequence[Verse]) -> list[Verse]:
    """Mostly couplets, so that the network learns what a line owes to its one neighbour."""
    sizes = cycle(_PIECE_LINES)
    return [
        verse[start : start + size]
        for verse, size in zip(verses, sizes, strict=False)
        for start in range(0, len(verse), size)
    ]


def tune(
    weights: Weights,
    texts: Sequence[Sequence[str]],
    tokens: int,
    checkpoint: Path,
    save: Callable[[Arrays], None],
    rate: float = _PLAN.rate,
) -> tuple[float, float]:
    """Train in place for so many tokens. Returns held-out perplexity before and after."""
    training, held_out = held_out_split(map(tuning_verse, texts))
    if not training:
        raise InputError("There are no verses with lines of three or more words to tune on.")
    checked = passages(weights, _pieces(held_out or training)[:600])
    trainer = Trainer(
        weights, passages(weights, _pieces(training)), replace(_PLAN, tokens=tokens, rate=rate)
    )
    before = perplexity(weights, checked)
    if checkpoint.exists():
        trainer.resume(checkpoint)
    trainer.run(checked, save)
    return before, perplexity(weights, checked)
