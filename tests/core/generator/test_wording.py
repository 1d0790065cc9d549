import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view

from core.generator.starters import starters
from core.generator.wording import BREAK, START, STOCK_PHRASES, Wording, numbers, wordings
from core.resources import data_lines
from core.text.runs import RUN
from core.text.words import keys

NOTHING = Wording()
WORDS = st.lists(st.sampled_from(["zor", "blat", "kwa", "zix", "21"]), min_size=1, max_size=RUN - 1)


def cost(wording, line):
    runs = sliding_window_view(numbers([BREAK, *keys(line), *[BREAK] * (RUN - 1)]), RUN)
    return wording.costs(runs[:, :1], runs[:, 1:]).sum()


def knowing(*lines):
    return NOTHING.plus(wordings(list(map(keys, lines))))


def test_a_known_word_order_beats_a_scrambled_one():
    wording = starters().wording
    assert cost(wording, "I paid the rent on time") < cost(wording, "on paid I time rent the")


@given(WORDS)
def test_a_known_short_line_costs_nothing(words):
    line = " ".join(words)
    assert cost(knowing("kwa kwa", line, "zix"), line) == 0 < cost(NOTHING, line)


def test_joining_known_runs_is_free_but_copying_a_long_one_is_not():
    first, second = "zor one two three four five blat", "kwa zix two three four five six"
    wording = knowing(first, second)
    assert cost(wording, "kwa zix two three four five blat") == 0
    assert cost(wording, first) > 0


def test_the_hashes_in_saved_weights_still_match():
    assert wordings([["paper", "chase"]]).tolist() == [3609156802, 2449704850, 247055493]


def test_no_wordings_add_nothing():
    assert cost(NOTHING.plus(np.zeros(0, np.uint32)), "zor blat") == cost(NOTHING, "zor blat")


def test_a_stock_phrase_costs_by_its_strikes_though_it_is_known():
    rows = [row.split(maxsplit=1) for row in data_lines(STOCK_PHRASES)]
    wording = knowing(*(phrase for _, phrase in rows))
    openings = [(int(n), cost(wording, text)) for n, text in rows if text.startswith(START)]
    assert len({strikes for strikes, _ in openings}) > 1
    assert len({price / strikes for strikes, price in openings}) == 1
    assert all(cost(wording, phrase) > 0 for _, phrase in rows)
