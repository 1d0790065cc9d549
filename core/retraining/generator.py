"""Tune the shipped LSTM on imported lyrics and on the verses whose authors allowed it."""

import random
from collections import defaultdict
from collections.abc import Sequence

from core import model_files
from core.corpus import runs
from core.corpus import verses as corpus
from core.corpus.database import Store
from core.generator import tuning
from core.generator.starters import favouring_anthems
from core.generator.weights import KIND, Weights
from core.model_files import Arrays
from core.retraining.result import Result
from core.shelf import shipped_path
from core.text.words import keys

_PASSES = 3
_MOST_TOKENS = 3_000_000
_MOST_VERSES = 30_000
_MOST_PER_AUTHOR = 20
_RATE = 7e-4
_TOLERANCE = 1.05  # How much held-out perplexity may rise.


def retrain(store: Store, run: runs.Run) -> Result:
    verses = _chosen(list(corpus.for_training(store, generator=True)))
    if not verses:
        return Result(
            None, "No imported lyrics, and no verse whose author allowed it, are there to tune on."
        )
    texts = [verse.lines for verse in verses]
    weights = tuning.take_in_words(
        Weights.load(shipped_path("generator")), texts, _private_words(verses)
    )
    # Not a member's: the search would then be drawn to quote them.
    tuning.take_in_wordings(weights, [verse.lines for verse in verses if not verse.author])
    # Starter verses are mixed in, so that a small corpus does not wash out what was known.
    starters = favouring_anthems()
    texts += random.Random(0).sample(starters, min(len(starters), len(texts) // 3 + 40))

    def save(arrays: Arrays) -> None:
        with runs.publishing(store, run):
            model_files.save(store.home.checkpoint, KIND, arrays, working=True)

    tokens = min(
        _MOST_TOKENS, _PASSES * sum(len(line.split()) + 1 for text in texts for line in text)
    )
    before, after = tuning.tune(weights, texts, tokens, store.home.checkpoint, save, _RATE)
    store.home.checkpoint.unlink(missing_ok=True)
    detail = f"Held-out perplexity went from {before:.1f} to {after:.1f}."
    if after <= before * _TOLERANCE:
        return Result(weights.to_arrays(), detail)
    return Result(None, f"{detail} The old model goes on serving.")


def _chosen(verses: list[corpus.Verse]) -> list[corpus.Verse]:
    """Each member's latest, and a sample of a very large import."""
    by_author: dict[int | None, list[corpus.Verse]] = defaultdict(list)
    for verse in verses:
        by_author[verse.author.user if verse.author else None].append(verse)
    imported = by_author.pop(None, [])
    contributed = [verse for own in by_author.values() for verse in own[-_MOST_PER_AUTHOR:]]
    return contributed + random.Random(0).sample(imported, min(len(imported), _MOST_VERSES))


def _private_words(verses: Sequence[corpus.Verse]) -> set[str]:
    """Words that one member alone has used. /bars serves every server, so it must not learn them."""
    users: dict[str, set[int | None]] = defaultdict(set)
    for verse in verses:
        for key in keys(" ".join(verse.lines)):
            users[key].add(verse.author.user if verse.author else None)
    return {key for key, some in users.items() if len(some) == 1 and None not in some}
