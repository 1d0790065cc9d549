import random
import threading
import time

import numpy as np
import pytest
from filelock import FileLock

from core import model_files, shelf
from core.audience import Audience, Member
from core.corpus import erasure, imports, runs
from core.corpus.contributions import contribute
from core.errors import ModelFileError, StorageError
from core.generator.request import BarsRequest
from core.generator.weights import Weights
from core.generator.wording import wordings
from core.resources import starter_verses
from core.retraining import labeler, retrain
from core.rhymes.query import RhymeQuery
from core.text.words import keys
from tests.verses import OTHER, VERSE, files_holding, name_verses

ANN = Member(1, 10)
PRIVATE = "nobody can touch my zorbeat\nI keep a notebook underneath the seat"


def offered(engine, word, scope):
    return {
        rhyme.text: rhyme for rhyme in engine.rhyme(RhymeQuery(word), Audience(scope), 400).rhymes
    }


def test_a_dozen_members_teach_it_a_name(engine):
    verse = "I came with Kwazix / under a sky so true"
    assert engine.scheme(verse, "sound").scheme == ["A", "B"]
    for user, text in enumerate(name_verses("Kwazix"), 1):
        contribute(engine.store, Member(user, 10), text)
    assert retrain(engine.store, "labeler").outcome == "published"
    assert engine.scheme(verse, "sound").scheme == ["A", "A"]
    first_page = engine.rhyme(RhymeQuery("crew"), Audience("server 99"), 25).rhymes
    assert [rhyme.learned for rhyme in first_page if rhyme.text == "kwazix"] == [True]
    assert {"crew", "true"} <= set(list(offered(engine, "Kwazix", "server 99"))[:25])
    assert "kwazix" in engine.stats(Audience()).learned[0]
    assert "kwazix" in engine.ear.paper.words


def test_one_members_word_stays_where_it_came_from_until_forgotten(engine):
    contribute(engine.store, ANN, PRIVATE.replace("zorbeat", "zeet"))
    contribute(
        engine.store,
        Member(2, None),
        "all of my people on the gleet\nwalk it right on down the street",
    )
    retrain(engine.store, "labeler")
    for scope, words in {
        "server 10": {"zeet"},
        "user 2": {"gleet"},
        "server 20": set(),
        "user 1": set(),
    }.items():
        assert offered(engine, "heat", scope).keys() & {"zeet", "gleet"} == words
        assert {word for pair in engine.stats(Audience(scope)).learned for word in pair} & {
            "zeet",
            "gleet",
        } == words

    assert engine.home.model("labeler") in files_holding(engine.home.path, '"zeet"')
    erasure.forget(engine.store, ANN.user)
    assert not files_holding(engine.home.path, '"zeet"') and "zeet" not in offered(
        engine, "heat", "server 10"
    )
    assert runs.due_at(engine.store, "labeler", 3600, serving=engine.is_retrained("labeler")) == 0


@pytest.mark.parametrize("kind", ["couplets", "spam"])
def test_bad_text_does_no_harm(engine, shipped, kind):
    rng, lines = random.Random(0), [verse[:2] for verse in starter_verses()[:2000]]
    stanzas = [[line for pair in lines[n : n + 4] for line in pair] for n in range(0, 2000, 4)]
    if kind == "spam":
        stanzas = [
            [
                f"buy {rng.choice(['now', 'gold', 'cheap', 'fast'])} {n}x {rng.choice(['here', 'today', 'deal'])}"
                for _ in range(8)
            ]
            for n in range(500)
        ]
    imports.import_songs(engine.store, kind, map("\n".join, stanzas), imports.Report())
    assert retrain(engine.store, "labeler").outcome == "published"
    assert labeler.check(engine.ear.sound) >= labeler.check(shipped.ear.sound) - 0.5
    assert engine.ear.sound.transitions == pytest.approx(shipped.ear.sound.transitions, abs=0.15)


def test_one_authors_weight_is_capped():
    assert labeler.author_weights(
        [(ANN, ["x"] * 400), (ANN, ["x"] * 400), (Member(2, 10), ["x"] * 8), (None, ["x"] * 900)]
    ) == [0.25, 0.25, 1, 1]


def test_a_model_that_fails_the_check_is_held_back(engine, monkeypatch):
    contribute(engine.store, ANN, VERSE)
    monkeypatch.setattr(labeler, "_TOLERANCE", -50)
    run = retrain(engine.store, "labeler")
    assert run.outcome == "held back" and "F1" in run.detail
    assert not engine.is_retrained("labeler")


def test_a_run_that_began_before_a_deletion_is_never_published(engine, monkeypatch):
    contribute(engine.store, ANN, PRIVATE)
    contribute(engine.store, Member(2, 10), OTHER)
    train = labeler.retrain

    def overtaken(store):
        result = train(store)
        erasure.forget(store, ANN.user)
        return result

    monkeypatch.setattr(labeler, "retrain", overtaken)
    assert retrain(engine.store, "labeler").outcome == "published"
    assert runs.last(engine.store, "labeler", "outdated")
    assert not files_holding(engine.home.path, "zorbeat")


def test_a_full_disk_leaves_the_old_model_serving(engine, monkeypatch):
    contribute(engine.store, ANN, VERSE)
    retrain(engine.store, "labeler")
    before = engine.home.model("labeler").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(model_files.os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        retrain(engine.store, "labeler")
    assert [path.read_bytes() for path in engine.home.model("labeler").parent.iterdir()] == [before]
    assert runs.last(engine.store, "labeler").outcome == "failed"


def test_a_run_waits_its_turn(store):
    with FileLock(store.home.training_lock):
        thread = threading.Thread(target=retrain, args=(store, "labeler"))
        thread.start()
        thread.join(0.3)
        assert runs.last(store, "labeler") is None
    thread.join()
    assert runs.last(store, "labeler").outcome == "held back"


def test_what_is_due_comes_from_the_database(store):
    def due(serving=True):
        return runs.due_at(store, "labeler", 3600, serving=serving)

    assert due() is None
    contribute(store, ANN, VERSE)
    runs.begin(store, "labeler")  # And is killed.
    assert due() == 0
    run = runs.finish(store, runs.begin(store, "labeler"), "published", "")
    assert runs.last(store, "labeler", "failed").detail == runs.INTERRUPTED
    assert (due(), due(serving=False)) == (None, 0)
    contribute(store, ANN, OTHER)
    assert due() == run.started_at + 3600
    runs.request(store, 10)
    assert due() == 0
    runs.finish(store, runs.begin(store, "labeler"), "failed", "")
    assert due() > time.time()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:9000] + bytes(900) + data[9900:],
    ],
)
def test_a_damaged_model_gives_way_to_the_shipped_one(engine, shipped, damage, caplog):
    shelf.publish(engine.home, "labeler", shipped.ear.to_arrays())
    assert engine.is_retrained("labeler")
    path = engine.home.model("labeler")
    path.write_bytes(damage(path.read_bytes()))
    assert engine.scheme("cat / hat", "sound").scheme == ["A", "A"]
    assert "damaged" in caplog.text and not engine.is_retrained("labeler")


def test_a_file_from_a_newer_release_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_files, "FORMAT", 99)
        model_files.save(tmp_path / "new.npz", "generator", {})
    with pytest.raises(ModelFileError, match="format 99"):
        Weights.load(tmp_path / "new.npz")


def test_the_generator_learns_imports_and_allowed_verses_only(engine):
    lyrics = [
        f"I keep a blorvex by the {thing}\nyou never had a blorvex like mine"
        for thing in ("door", "bed", "gate")
    ]
    imports.import_songs(engine.store, "mine", lyrics, imports.Report())
    contribute(
        engine.store, Member(2, 10), "snorfle in the morning light\nsnorfle in the dead of night"
    )
    contribute(
        engine.store, Member(3, 10), "snorfle when I hit the town\nnever let my snorfle down"
    )
    contribute(
        engine.store,
        ANN,
        f"{PRIVATE}\nzorbeat in the heat\nzorbeat can't be beat",
        for_generator=True,
    )
    assert retrain(engine.store, "generator").outcome == "published"
    tuned = Weights.load(engine.home.model("generator"))
    assert tuned.vocabulary.ids.keys() & {"blorvex", "snorfle", "zorbeat"} == {"blorvex"}
    assert set(tuned.wordings) == set(wordings(list(map(keys, "\n".join(lyrics).splitlines()))))
    for seed in range(3):
        lines = engine.bars(BarsRequest(end="seat"), Audience(), np.random.default_rng(seed))
        assert "I keep a notebook underneath the seat" not in lines
    erasure.forget(engine.store, 2)
    assert engine.is_retrained("generator")
    erasure.forget(engine.store, ANN.user)
    assert not engine.is_retrained("generator")
