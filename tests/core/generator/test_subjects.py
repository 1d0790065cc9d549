import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.generator.stand_ins import StandIns
from core.generator.subjects import shipped_subjects
from core.generator.vocabulary import UNKNOWN, Vocabulary


@pytest.mark.parametrize(
    ("line", "near", "far"),
    [
        ("The landlord is knockin' again", "I can't pay my bills", "I swam in the sea"),
        ("I bow my head and pray", "The Lord is good to me", "My car is out of gas"),
        ("The walrus and the otter", "A shark in the water", "I wrote a verse in the booth"),
    ],
)
def test_lines_on_one_subject_are_near(line, near, far):
    of = shipped_subjects().of
    assert of(line) @ of(near) > of(line) @ of(far) + 0.2


@given(st.text())
def test_any_text_has_a_subject(text):
    assert np.linalg.norm(shipped_subjects().of(text)) <= 1.001


def test_drawn_subjects_vary_and_suit_the_ending():
    subjects, rng = shipped_subjects(), np.random.default_rng(0)
    free, bound = (
        np.array([subjects.draw(near, rng) for _ in range(50)]) for near in (None, "rent")
    )
    assert len(np.unique(free, axis=0)) > 40
    assert (bound @ subjects.of("rent")).mean() > (free @ subjects.of("rent")).mean() + 0.3


@pytest.mark.parametrize(
    ("word", "read"),
    [("lion", "lion"), ("giraffe", "lion"), ("ostrich", "eagle"), ("tacos", "pizza")],
)
def test_a_rare_word_is_read_as_a_familiar_one(word, read):
    vocabulary = Vocabulary.of(["giraffe", "lion", "eagle", "pizza", "uniform"])
    vocabulary.counts[-4:] = 100
    assert vocabulary.keys[StandIns(vocabulary).id_for(word)] == read


def test_a_word_with_nothing_like_it_stays_unknown():
    assert StandIns(Vocabulary.of(["lion"])).id_for("giraffe") == UNKNOWN
