import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.generator.habits import STOCK_PHRASES, phrases
from core.generator.starters import starters
from core.resources import data_lines


@pytest.fixture(scope="module")
def habits():
    return starters().habits


@pytest.fixture(scope="module")
def score(habits):
    return lambda line, neighbour="": habits.scores([line], [neighbour])[0]


def test_a_known_word_order_beats_a_scrambled_one(score):
    assert score("I paid the rent on time") > score("on paid I time rent the")


def test_a_line_gains_from_a_neighbour_on_its_subject(score):
    line = "The landlord is knockin' again"
    assert score(line, "I can't pay the rent") > score(line, "I swam in the sea")


def test_repeating_a_word_is_no_link(score):
    assert score("the landlord", "a landlord") == score("the landlord")


def test_stock_phrases_are_listed_as_they_are_matched():
    stock = data_lines(STOCK_PHRASES)
    assert stock and [phrases(text) for text in stock] == [[text] for text in stock]


@given(st.lists(st.sampled_from(["I", "money", "zorblat", "the", "21"]), min_size=1), st.text())
def test_a_line_scores_the_same_in_any_batch(habits, score, words, neighbour):
    line, other = " ".join(words), "I paid the landlord all of the rent that I owed him"
    assert habits.scores([line, other], [neighbour, other])[0] == pytest.approx(
        score(line, neighbour)
    )
