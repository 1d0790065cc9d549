"""The generator's held-out perplexity beside a trigram model's.

Usage: python -m tools.evaluate_generator --rap FILE PRETRAINING_TEXT...
"""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from core.generator.text import Verse, held_out_split, pretraining_verses, tuning_verse
from core.generator.trainer import perplexity
from core.generator.tuning import passages
from core.generator.vocabulary import LINE, UNKNOWN
from core.generator.weights import Weights
from core.model_files import Array, look_up
from core.resources import starter_verses
from core.shelf import shipped_path
from core.text.files import read_stanzas

_DISCOUNT = 0.8


def _grams(tokens: Array, size: int) -> Array:
    grams: Array = (np.roll(tokens, 2) * size + np.roll(tokens, 1)) * size + tokens
    return grams


def trigram_chances(training: Array, tests: Sequence[Array], size: int) -> list[Array]:
    """Each test token's probability under interpolated Kneser-Ney."""
    levels = [np.unique(_grams(training, size), return_counts=True)]
    for order in (2, 1):  # Shorter grams count the different words that come before them.
        levels.append(np.unique(levels[-1][0] % size**order, return_counts=True))
    chances = [np.full(len(test), 1 / size) for test in tests]
    for order, (grams, counts) in enumerate(reversed(levels), 1):
        contexts, starts, kinds = np.unique(grams // size, return_index=True, return_counts=True)
        totals = np.add.reduceat(counts, starts)
        for test, chance in zip(tests, chances, strict=True):
            wanted = _grams(test, size) % size**order
            total, spare = (look_up(contexts, values, wanted // size) for values in (totals, kinds))
            kept = np.maximum(look_up(grams, counts, wanted) - _DISCOUNT, 0)
            chance[:] = np.where(
                total, (kept + _DISCOUNT * spare * chance) / np.maximum(total, 1), chance
            )
    return chances


@click.command()
@click.option("--rap", type=Path, required=True, help="Whole verses that nothing was trained on.")
@click.option("--weights", "path", type=Path, default=shipped_path("generator"))
@click.argument("text", type=Path, nargs=-1, required=True)
def main(rap: Path, path: Path, text: tuple[Path, ...]) -> None:
    weights = Weights.load(path)

    def ids(verses: Sequence[Verse]) -> Array:
        return np.concatenate([passage.ids for passage in passages(weights, verses)]).astype(
            np.int64
        )

    training, held_out = held_out_split(map(tuning_verse, starter_verses()))
    tests = {
        "starter verses": held_out,
        "rap": list(filter(None, map(tuning_verse, read_stanzas(rap)))),
    }
    tokens = [ids(verses) for verses in tests.values()]
    open_text = np.concatenate([ids(list(filter(None, pretraining_verses(file)))) for file in text])
    general, in_style = (
        trigram_chances(t, tokens, len(weights.vocabulary)) for t in (open_text, ids(training))
    )
    for (name, verses), test, a, b in zip(tests.items(), tokens, general, in_style, strict=True):
        wanted = (test != LINE) | (np.roll(test, 1) != LINE)  # A verse's empty line is given.
        # The two trigram models are mixed in whatever proportion suits this very test best.
        baseline = min(
            np.exp(-np.log(share * a + (1 - share) * b)[wanted].mean())
            for share in np.arange(0, 1, 0.05)
        )
        lstm = perplexity(weights, passages(weights, verses))
        click.echo(
            f"{name}: LSTM {lstm:.1f}, trigram {baseline:.1f}; "
            f"{wanted.sum():,} tokens, {np.mean(test[wanted] == UNKNOWN):.1%} unknown"
        )


if __name__ == "__main__":
    main()
