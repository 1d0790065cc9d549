import numpy as np
import pytest

from core.audience import Audience
from core.generator.end_words import beat
from core.generator.outlines import Outlines, outline_rows
from core.generator.request import BarsRequest
from core.generator.starters import favouring_anthems, starters
from core.resources import starter_verses
from core.text.words import keys

ANTHEMS = starter_verses("plain-anthem*")
PAIRS = {
    frozenset(keys(line)[-1] for line in verse[n : n + 2])
    for verse in ANTHEMS
    for n in range(0, len(verse), 2)
}


def rows(*lines):
    return outline_rows(list(map(keys, lines)))


def ends(engine, seed=0, **options):
    lines = engine.bars(BarsRequest(**options), Audience(), np.random.default_rng(seed))
    return [keys(line)[-1] for line in lines]


def test_plain_verses_are_whole_couplets():
    assert all(len(verse) % 2 == 0 for verse in starter_verses("plain*"))


def test_tuning_ends_mostly_on_anthems_but_not_wholly():
    anthems, mix = set(map(tuple, ANTHEMS)), favouring_anthems()
    assert 0.6 < np.mean([tuple(verse) in anthems for verse in mix]) < 0.9


def test_drawn_outlines_differ():
    draw, rng = starters().outlines.draw, np.random.default_rng(0)
    assert len(set(draw(18, rng, None))) == 18
    assert draw(18, rng, None) != draw(18, rng, None)


@pytest.mark.parametrize("word", ["money", "homework", "running"])
def test_outlines_can_be_found_by_a_word(word):
    drawn = starters().outlines.draw(18, np.random.default_rng(0), word)
    assert len(drawn) == 18 and all(word in second.split() for _, second in drawn)


@pytest.mark.parametrize("word", ["zorblat", "cat", "mat"])
def test_too_few_outlines_count_as_none(word):
    outlines = Outlines(rows("I got a cat", "it sits on a mat"), rows())
    assert outlines.draw(18, np.random.default_rng(0), word) == []


def test_anthems_are_drawn_either_way_up_and_before_the_rest():
    outlines = Outlines(rows(*["my cat", "my hat"] * 4), rows(*["a dog", "a log"] * 9))
    anthems = [("my cat", "my hat")] * 4 + [("my hat", "my cat")] * 4
    drawn = outlines.draw(9, np.random.default_rng(0), None)
    assert sorted(drawn) == [("a dog", "a log"), *anthems]


def test_a_couplet_that_ends_on_an_unknown_word_is_no_outline():
    assert len(rows("a cat", "a zorblat", "a zorblat cat", "a hat")) == 1


@pytest.mark.parametrize("options", [{}, {"lines": 4}, {"syllables": 4}, {"syllables": 16}])
def test_an_open_request_ends_on_an_anthems_words(shipped, options):
    assert frozenset(ends(shipped, **options)[-2:]) in PAIRS


@pytest.mark.parametrize("outline", [("a cat", "an ocean"), ("a cat", "a zorblat")])
def test_an_outline_that_will_not_do_is_set_aside(shipped, monkeypatch, outline):
    monkeypatch.setattr(Outlines, "draw", lambda *_: [outline])
    first, second = ends(shipped)
    assert beat(first) == beat(second) and second != "zorblat"


def test_an_outline_brings_no_profanity(shipped, monkeypatch):
    monkeypatch.setattr(Outlines, "draw", lambda *_: [("a hit", "the shit")])
    assert "shit" not in ends(shipped)
