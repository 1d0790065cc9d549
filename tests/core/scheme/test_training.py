import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.resources import DATA
from core.retraining.labeler import check
from core.scheme import analysis, paper_model, sound_training
from core.scheme.paper_model import PaperModel
from core.scheme.sound_model import LOOSE, SoundModel
from core.text.files import read_stanzas
from core.text.line import read_line

LINES = st.sampled_from(["cat", "hat", "dog", "so, log", "sun", "well, run, fun"])


@settings(max_examples=30)
@given(st.lists(st.lists(LINES, min_size=2, max_size=9), min_size=1, max_size=8))
def test_the_papers_em_never_lowers_the_likelihood(verses):
    _, history = paper_model.train(PaperModel.empty(), verses, 12)
    assert len(history) == 12
    assert all(after >= before - 1e-9 for before, after in pairwise(history))


def test_the_papers_model_learns_rhyme_with_no_phonetics():
    rng, pairs = random.Random(0), [(f"слово{n}", f"рифма{n}") for n in range(30)]
    verses = [
        [word for pair in rng.sample(pairs, 4) for word in rng.sample(pair, 2)] for _ in range(300)
    ]
    model, _ = paper_model.train(PaperModel.empty(), verses, 10)
    model = PaperModel.from_arrays(model.pruned().to_arrays())
    assert analysis.by_paper(
        model, list(map(read_line, ["слово1", "рифма1", "рифма7", "слово7"]))
    ).scheme == list("AABB")
    assert analysis.by_paper(model, list(map(read_line, ["слово1, рифма1"]))).groups == [
        [(0, 0), (0, 1)]
    ]


def test_em_improves_on_its_first_guess_with_no_labels():
    start = SoundModel.first_guess({})
    # Not the plain voice: it is all couplets, so it has no schemes to teach.
    paths = sorted(p for p in (DATA / "verses").iterdir() if not p.name.startswith("plain"))
    varied = [stanza for path in paths[::7] for stanza in read_stanzas(path)]
    verses = sound_training.Verses.of(start, map(sound_training.stops_of, varied))
    model, history = sound_training.train(start, verses, 3)
    assert history == sorted(history)
    assert check(model) > max(80, check(start))
    endings = model.endings([[["time"]], [["mind"]], [["road"]]])
    slant, none = model.hear(endings, np.array([0, 0]), np.array([1, 2])).score[LOOSE]
    assert slant > 0 > none


def test_a_strong_prior_holds_the_model(shipped):
    model = shipped.ear.sound
    verses = sound_training.Verses.of(
        model, map(sound_training.stops_of, [["cat", "dog", "sun", "day"]] * 200)
    )
    held, _ = sound_training.train(model, verses, 2, prior=1e7)
    assert held.transitions == pytest.approx(model.transitions, abs=0.01)
    assert held.weights == pytest.approx(model.weights, abs=0.05)
