"""A generator from scratch: pretrain on plain text, then tune on verses."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from core import model_files
from core.generator import tuning
from core.generator.pretraining import pretrain
from core.generator.starters import favouring_anthems
from core.generator.text import tuning_verse
from core.generator.trainer import Plan
from core.generator.weights import KIND, Weights
from core.resources import starter_verses
from core.text.cleaner import clean
from core.text.files import read_stanzas

_FINISH = 0.2  # The share of tuning on the starter verses that favours the anthems.


def build(
    text: Sequence[Path],
    verses: Sequence[Path],
    out: Path,
    tokens: tuple[int, int],
    size: tuple[int, int, bool],
) -> float:
    """Save it to `out` and return its held-out perplexity. Checkpoints lie beside `out` meanwhile.

    `tokens` is for pretraining and for tuning; `size` is as in `pretrain`.
    """
    stanzas = (stanza for path in verses for stanza in read_stanzas(path))
    texts = (
        [v for stanza in stanzas for v in clean("\n".join(stanza)).verses]
        if verses
        else starter_verses()
    )
    checkpoints = {
        stage: out.with_name(f"{out.stem}-{stage}.npz")
        for stage in ("pretraining", "tuning", "finishing")
    }
    weights = pretrain(
        text, list(map(tuning_verse, texts)), Plan(tokens[0]), size, checkpoints["pretraining"]
    )
    weights = tuning.take_in_words(weights, texts)
    if verses:
        tuning.take_in_wordings(weights, texts)
        held_out = _tune(weights, texts, tokens[1], checkpoints["tuning"])
    else:
        finish = math.ceil(tokens[1] * _FINISH)
        _tune(weights, texts, max(1, tokens[1] - finish), checkpoints["tuning"])
        held_out = _tune(weights, favouring_anthems(), finish, checkpoints["finishing"])
    model_files.save(out, KIND, weights.to_arrays())
    for checkpoint in checkpoints.values():
        checkpoint.unlink(missing_ok=True)
    return held_out


def _tune(weights: Weights, texts: Sequence[Sequence[str]], tokens: int, checkpoint: Path) -> float:
    """Returns the held-out perplexity afterwards."""
    save = partial(model_files.save, checkpoint, KIND, working=True)
    return tuning.tune(weights, texts, tokens, checkpoint, save)[1]
