"""Rerun EM for both labelers, and relearn the rhyme book, without letting the ear get worse."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core import model_files
from core.audience import Member
from core.corpus import verses as corpus
from core.corpus.database import Store
from core.ear import KIND, Ear
from core.resources import DATA
from core.retraining.result import Result
from core.rhymes import learning
from core.scheme import analysis, evaluation, new_words, paper_model, sound_training
from core.scheme.sound_model import SoundModel
from core.shelf import shipped_path

_PRIOR = 100_000  # The shipped model counts as this many line endings...
_MOST_LINES = 10_000  # ...the whole corpus as this many at most...
_MOST_PER_AUTHOR = 200  # ...and one member as this many.
_TOLERANCE = 0.5  # Points of F1 on the check set.
_PAPER_ITERATIONS = 5


def retrain(store: Store) -> Result:
    verses = [(verse.author, verse.lines) for verse in corpus.for_training(store)]
    if not verses:
        return Result(None, "The corpus is empty, so the shipped model serves.")
    with model_files.opened(shipped_path("labeler"), KIND) as arrays:
        shipped = Ear.from_arrays(arrays)
    texts, weights = [lines for _, lines in verses], author_weights(verses)

    voices = (
        (author.user if author else -1 - n, lines) for n, (author, lines) in enumerate(verses)
    )
    with_words = replace(shipped.sound, heard_as=new_words.learn(shipped.sound, voices))
    share = min(
        1.0,
        _MOST_LINES
        / sum(weight * len(lines) for weight, lines in zip(weights, texts, strict=True)),
    )
    endings = sound_training.Verses.of(
        with_words, map(sound_training.stops_of, texts), [w * share for w in weights]
    )
    trained, _ = sound_training.train(with_words, endings, sound_training.ITERATIONS, prior=_PRIOR)
    del endings

    baseline, score = check(shipped.sound), check(trained)
    detail = f"Check set F1 {score:.1f}, against the shipped model's {baseline:.1f}."
    if score < baseline - _TOLERANCE:
        if check(with_words) < baseline - _TOLERANCE:
            return Result(None, f"{detail} The old model goes on serving.")
        trained, detail = with_words, f"{detail} So only the new words and rhymes were kept."
    paper = paper_model.train(shipped.paper, texts, _PAPER_ITERATIONS, weights)[0].pruned()
    return Result(
        Ear(trained, paper, learning.learn(shipped.book, trained, verses)).to_arrays(), detail
    )


def author_weights(verses: Sequence[tuple[Member | None, Sequence[str]]]) -> list[float]:
    lines: Counter[int] = Counter()
    for author, verse in verses:
        if author:
            lines[author.user] += len(verse)
    return [
        min(1.0, _MOST_PER_AUTHOR / lines[author.user]) if author else 1.0 for author, _ in verses
    ]


def check(model: SoundModel) -> float:
    """Line-end F1 on our own model-labelled verses."""
    tally = evaluation.Tally()
    for row in evaluation.read_rows(
        (DATA / "check-set.jsonl").read_text(encoding="utf-8"), labelled=True
    ):
        lines, heard = row["lines"], analysis.scheme_of(model, row["lines"])
        tally.add(evaluation.end_pairs(lines, row["scheme"]), evaluation.end_pairs(lines, heard))
    return tally.f1
