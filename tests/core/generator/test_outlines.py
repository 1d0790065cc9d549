from collections import Counter

import numpy as np
import pytest

from core.audience import Audience
from core.generator import writer
from core.generator.end_words import beat
from core.generator.outlines import draw_outlines, end_word, outlines
from core.generator.request import BarsRequest
from core.text.words import keys

PAIRS = Counter(tuple(map(end_word, couplet)) for couplet in outlines())


def ends(engine, seed=0, **options):
    lines = engine.bars(BarsRequest(**options), Audience(), np.random.default_rng(seed))
    return tuple(keys(line)[-1] for line in lines)


def test_outlines_rhyme_and_no_rhyme_crowds_out_the_rest():
    assert all(a != b and beat(a) == beat(b) for a, b in PAIRS)
    assert max(PAIRS.values()) < PAIRS.total() / 500


def test_drawn_outlines_differ():
    rng = np.random.default_rng(0)
    assert len(set(draw_outlines(18, rng))) == 18
    assert draw_outlines(18, rng) != draw_outlines(18, rng)


@pytest.mark.parametrize("options", [{}, {"lines": 4}, {"syllables": 4}, {"syllables": 16}])
def test_an_open_request_ends_on_an_outlines_words(shipped, options):
    assert ends(shipped, **options)[-2:] in PAIRS


@pytest.mark.parametrize("outline", [("a cat", "an ocean"), ("a cat", "a zorblat")])
def test_an_outline_that_will_not_do_is_set_aside(shipped, monkeypatch, outline):
    monkeypatch.setattr(writer, "draw_outlines", lambda *_: [outline])
    first, second = ends(shipped)
    assert beat(first) == beat(second) and second != "zorblat"
