import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.sounds import measure
from core.sounds.endings import Endings
from core.sounds.letters import syllable_starts
from core.sounds.numbers import spoken
from core.sounds.pronouncer import pronounce, syllable_count, syllables
from core.text.words import keys


def said(text):
    return " ".join(pronounce(keys(text)[0]).readings[0])


@pytest.mark.parametrize(
    ("typed", "like"),
    [
        ("rollin'", "rolling"),
        ("sooooo", "so"),
        ("goooood", "good"),
        ("heyy", "hey"),
        ("vibez", "vibes"),
        ("DJs", "djs"),
    ],
)
def test_spellings_that_sound_alike(typed, like):
    assert said(typed) == said(like)


def test_unlisted_inflections_follow_their_stem():
    assert said("inked") == "IH1 NG K T"
    assert said("shrooms") == "SH R UW1 M Z"
    assert not pronounce("inked").guessed


def test_dictionary_comments_are_not_phones():
    assert said("GDP") == "G IY1 D IY1 P IY1"


@pytest.mark.parametrize(
    ("word", "tail"),
    [("blick", "IH1 K"), ("snorp", "AO1 R P"), ("glaze", "EY1 Z"), ("zoop", "UW1 P")],
)
def test_unknown_words_are_guessed(word, tail):
    assert said(word).endswith(tail)
    assert pronounce("zorblat").guessed


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("21", "twenty one"),
        ("$5", "five dollars"),
        ("$1,000", "one thousand dollars"),
        ("1999", "nineteen ninety nine"),
        ("24/7", "twenty four seven"),
        ("100k", "one hundred k."),
        ("3:05", "three oh five"),
        ("90s", "nineties"),
        ("2nd", "second"),
        ("808", "eight oh eight"),
        ("50%", "fifty percent"),
    ],
)
def test_numbers(key, words):
    assert spoken(key) == words.split()


@given(st.text("abeiostyz'019$,.:/k*", min_size=1, max_size=60))
def test_every_latin_word_has_a_vowel(text):
    for key in keys(text):
        assert syllables(key) > 0
        assert all(map(syllable_count, pronounce(key).readings))


@pytest.mark.parametrize(
    ("word", "parts"),
    [("laptop", "lap top"), ("behind", "be hind"), ("mistake", "mis take"), ("lion", "li on")],
)
def test_syllables_in_spelling(word, parts):
    starts = syllable_starts(word, 2)
    assert [word[starts[0] : starts[1]], word[starts[1] :]] == parts.split()


def first_ways(*texts):
    endings = Endings.of([keys(text)] for text in texts)
    return [endings.sounds[:, [way]] for way in endings.first[:-1]]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("time", "rhyme", "perfect"),
        ("rollin", "stolen", "perfect"),
        ("engineered", "weird", "perfect"),
        ("know it", "poet", "perfect"),
        ("time", "mind", "slant"),
        ("door", "car", "slant"),
        ("paper chase", "safer place", "multi"),
        ("laptop", "back lot", "multi"),
    ],
)
def test_kinds(first, second, kind):
    assert measure.KINDS[measure.kinds(*first_ways(first, second))[0]] == kind


@given(*[st.text("abdeiklmnorstuy ", min_size=1, max_size=20).filter(str.strip)] * 2)
def test_the_measure_is_symmetric_and_stays_in_its_tables(first, second):
    a, b = first_ways(first, second)
    cells = measure.features(a, b)
    assert np.array_equal(cells, measure.features(b, a))
    assert cells.min() >= 0 and cells.max() < measure.CELLS
