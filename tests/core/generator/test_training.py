import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core import model_files
from core.generator.batches import NO_TARGET, Passage, batches, stream
from core.generator.building import build
from core.generator.network import RAP, UNCOUNTED, Inputs
from core.generator.proofreader import Proofreader
from core.generator.text import pretraining_verses, tuning_verse
from core.generator.trainer import Plan, Trainer, perplexity
from core.generator.tuning import passages, take_in_words
from core.generator.vocabulary import LINE, Vocabulary
from core.generator.weights import KIND, Weights
from tests.verses import FIRST, OTHER, SECOND, VERSE

PLAN = Plan(tokens=40 * 64, batch=64, samples=16, dropout=0.1, checkpoint_steps=20, rate=0.02)
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def small(forwards=False):
    verses = [tuning_verse(FIRST), tuning_verse(SECOND)] * 4
    torch.manual_seed(0)
    words = sorted({key for verse in verses for line in verse for key in line} - {","})
    weights = Weights.untrained(Vocabulary.of(words), 24, 1, forwards)
    return weights, passages(weights, verses)


def test_verses_are_read_backwards_with_a_countdown():
    vocabulary = Vocabulary.of(["i", "got", "money", "it's", "funny"])
    weights = Weights.untrained(vocabulary, 8, 1)
    passage = Passage.of([["i", "got", "money"], ["it's", "funny"]], weights, RAP)
    word, left, _, _, target = stream([passage], vocabulary, np.random.default_rng(0), hints=True)
    assert [vocabulary.keys[n] for n in target] == [
        "<line>",
        "funny",
        "it's",
        "<line>",
        "money",
        "got",
        "i",
        "<line>",
    ]
    assert list(word) == [LINE, *target[:-1]]
    assert list(left) == [0, 3, 1, 0, 4, 2, 1, 0]


@given(st.lists(st.lists(st.integers(3, 6), min_size=1), min_size=1), st.integers(1, 50))
def test_a_pass_holds_each_passage_once_and_whole(texts, size):
    vocabulary = Vocabulary.of(["i", "got", "money", "now"])
    text = [Passage(np.array([LINE, *ids, LINE]), RAP) for ids in texts]
    found = []
    for batch in batches(text, vocabulary, size, np.random.default_rng(0), hints=True):
        for read, wanted in zip(batch[0].T, batch[4].T, strict=True):
            kept = wanted != NO_TARGET
            assert read[kept].tolist() == [LINE, *wanted[kept][:-1].tolist()]
            found.append(wanted[kept].tolist())
    assert sorted(found) == sorted([*ids, LINE] for ids in texts)


@pytest.mark.parametrize("training", [True, False])
def test_a_proofreader_cannot_see_the_word_that_it_predicts(training):
    network = small(forwards=True)[0].network.train(training)
    torch.nn.init.normal_(network.attention.leave.weight)
    word = torch.tensor([[3, 3], [4, 4], [5, 6]])
    with torch.no_grad():
        features, _ = network(Inputs(word, 0 * word + UNCOUNTED, 0 * word, 0 * word))
    same = (features[:, 0] - features[:, 1]).abs().amax(1) < 1e-4
    assert same.tolist() == [True, True, False]


@pytest.mark.parametrize("device", DEVICES)
def test_training_lowers_perplexity(device, monkeypatch):
    monkeypatch.setattr("core.generator.trainer.best_device", lambda: torch.device(device))
    weights, text = small()
    trainer = Trainer(weights, text, PLAN)
    before = perplexity(weights, text)
    trainer.run(text, lambda _: None)
    assert perplexity(weights, text) < before / 4


def test_a_proofreader_learns_to_read_forwards():
    weights, text = small(forwards=True)
    weights = take_in_words(weights, [FIRST, SECOND])
    Trainer(weights, text, PLAN).run(text, lambda _: None)
    proofreader = Proofreader(Weights.from_arrays(weights.to_arrays()))
    mirrored = [" ".join(line.split()[::-1]) for line in FIRST]
    in_order, backwards = proofreader.scores([FIRST, mirrored])
    assert (in_order > backwards).all()


def test_a_checkpoint_resumes_only_its_own_run(tmp_path):
    weights, text = small()
    checkpoints = []
    Trainer(weights, text, PLAN).run(
        text, lambda a: checkpoints.append({k: v.copy() for k, v in a.items()})
    )
    model_files.save(tmp_path / "half.npz", KIND, checkpoints[0])

    resumed = Trainer(*small(), PLAN)
    resumed.resume(tmp_path / "half.npz")
    assert resumed.step == 20
    resumed.run(text, lambda _: None)
    assert perplexity(resumed.weights, text) == pytest.approx(perplexity(weights, text), rel=0.1)

    other = Trainer(small()[0], text[:3], PLAN)
    other.resume(tmp_path / "half.npz")
    assert other.step == 0


def test_int8_weights_keep_their_perplexity():
    weights, text = small()
    Trainer(weights, text, PLAN).run(text, lambda _: None)
    stored = Weights.from_arrays(weights.to_arrays())
    assert perplexity(stored, text) == pytest.approx(perplexity(weights, text), rel=0.02)


def test_weights_without_wordings_open():
    arrays = small()[0].to_arrays()
    del arrays["wordings"]
    assert len(Weights.from_arrays(arrays).wordings) == 0


def test_new_words_come_in_as_they_are_written():
    lines = [
        "we keep on skatin' to Zorbton",
        "still skatin' with kwazix in Zorbton",
        "kwazix again",
    ]
    vocabulary = take_in_words(small()[0], [lines], private={"kwazix"}).vocabulary
    assert [vocabulary.spellings[n] for n in vocabulary.encode(["skating", "zorbton"])] == [
        "skatin'",
        "Zorbton",
    ]
    assert "kwazix" not in vocabulary.ids


def test_pretraining_text_is_filtered(tmp_path):
    (tmp_path / "open.txt").write_text(
        "we walk the road today\nyou are a retard now\nTom has a dog\n\nthou art my light\nhe cometh at dawn\n"
    )
    assert list(pretraining_verses(tmp_path / "open.txt")) == [
        [["we", "walk", "the", "road", "today"]]
    ]


def test_building_from_folders(tmp_path):
    (tmp_path / "text.txt").write_text(f"{VERSE}\n\n" * 20)
    (tmp_path / "verses.txt").write_text(f"[Verse 1]\n{OTHER}\n\n" * 20)
    out = tmp_path / "built" / "generator.npz"
    held_out = build(
        [tmp_path / "text.txt"], [tmp_path / "verses.txt"], out, (20_000, 20_000), (16, 1, False)
    )
    vocabulary = Weights.load(out).vocabulary
    assert held_out < len(vocabulary)
    assert vocabulary.counts[vocabulary.ids["chimney"]] == 20
    assert len(Weights.load(out).wordings)
    assert list(out.parent.iterdir()) == [out]


def test_building_on_the_starter_verses_finishes_on_anthems(tmp_path, monkeypatch):
    monkeypatch.setattr("core.generator.building.starter_verses", lambda: [FIRST, SECOND] * 10)
    monkeypatch.setattr("core.generator.building.favouring_anthems", lambda: [SECOND] * 20)
    (tmp_path / "text.txt").write_text(f"{VERSE}\n\n" * 20)
    out = tmp_path / "built" / "generator.npz"
    held_out = build([tmp_path / "text.txt"], [], out, (5_000, 20_000), (16, 1, False))
    weights = Weights.load(out)
    anthem = passages(weights, [tuning_verse(SECOND)])
    assert held_out == pytest.approx(perplexity(weights, anthem), rel=0.1)
    assert list(out.parent.iterdir()) == [out]
