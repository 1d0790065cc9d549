import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.generator.habits import STOCK_PHRASES, phrases
from core.generator.starters import starters
from core.resources import data_lines


@pytest.fixture(scope="module")
def habits():
    return starters().habits


def test_a_known_word_order_beats_a_scrambled_one(habits):
    assert habits.score("I paid the rent on time", "") > habits.score("on paid I time rent the", "")


def test_a_line_gains_from_a_neighbour_on_its_subject(habits):
    line = "The landlord is knockin' again"
    assert habits.score(line, "I can't pay the rent") > habits.score(line, "I swam in the sea")


def test_repeating_a_word_is_no_link(habits):
    assert habits.score("the landlord", "a landlord") == habits.score("the landlord", "")


def test_stock_phrases_are_listed_as_they_are_matched():
    stock = data_lines(STOCK_PHRASES)
    assert stock and [phrases(text) for text in stock] == [[text] for text in stock]


@given(st.lists(st.sampled_from(["I", "money", "zorblat", "the", "21"]), min_size=1), st.text())
def test_any_line_has_a_score(habits, words, neighbour):
    assert np.isfinite(habits.score(" ".join(words), neighbour))
