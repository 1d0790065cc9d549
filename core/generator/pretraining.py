"""Teach a new network English from plain text, before it is tuned on verses."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch

from core import model_files
from core.errors import InputError
from core.generator.batches import Passage
from core.generator.network import RAP, STYLES
from core.generator.text import Verse, held_out_split, pretraining_verses
from core.generator.trainer import Plan, Trainer
from core.generator.vocabulary import Vocabulary
from core.generator.weights import KIND, Weights
from core.sounds.dictionary import dictionary

_WORDS = 20_000
_VERSE_REPEATS = 2


def pretrain(
    files: Sequence[Path],
    verses: Sequence[Verse],
    plan: Plan,
    size: tuple[int, int, bool],
    checkpoint: Path,
) -> Weights:
    """Train a new network, resuming from `checkpoint` if it fits.

    `size` is its hidden units, its layers, and whether it reads forwards.
    The verses are mixed in, so that their style is one of those that the network knows.
    """
    texts = [list(filter(None, pretraining_verses(path))) for path in files]
    if not any(texts):
        raise InputError("Those files hold no lines of three or more words to train on.")
    training, held_out = held_out_split(verses)
    counts = Counter(key for text in texts for verse in text for line in verse for key in line)
    counts.update(key for verse in training * 10 for line in verse for key in line)
    common = [word for word, _ in counts.most_common() if word in dictionary()]
    torch.manual_seed(plan.seed)
    weights = Weights.untrained(Vocabulary.of(common[:_WORDS]), *size)
    passages = [Passage.of(verse, weights, RAP) for verse in training] * _VERSE_REPEATS
    for number, text in enumerate(texts):
        passages += [Passage.of(verse, weights, 1 + number % (STYLES - 1)) for verse in text]
    del texts

    trainer = Trainer(weights, passages, plan)
    if checkpoint.exists():
        trainer.resume(checkpoint)
    trainer.run(
        [Passage.of(verse, weights, RAP) for verse in held_out[:100] or training[:100]],
        lambda arrays: model_files.save(checkpoint, KIND, arrays, working=True),
    )
    return trainer.weights
