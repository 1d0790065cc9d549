import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.audience import Audience
from core.errors import InputError
from core.rhymes.neighbours import matches
from core.rhymes.quality import quality
from core.rhymes.query import RhymeQuery
from core.text.blocked import is_profane, is_slur
from core.text.words import keys


@pytest.fixture
def find(shipped):
    def find(word, limit=25, profanity=False, **options):
        return shipped.rhyme(RhymeQuery(word, **options), Audience(profanity=profanity), limit)

    return find


def texts(found):
    return [rhyme.text for rhyme in found.rhymes]


@pytest.mark.parametrize(
    ("word", "wanted"),
    [
        ("opps", "drops, cops"),
        ("shroom", "room, boom"),
        ("don’t", "won't"),
        ("I'm", "time"),
        ("engineered", "weird"),
        ("GDP", "me, free"),
        ("grass", "class"),
        ("paper chase", "safer place"),
        ("hit me", "with me"),
        ("21", "sun"),
    ],
)
def test_on_the_first_page(find, word, wanted):
    assert set(wanted.split(", ")) <= set(texts(find(word)))


def test_everyday_words_come_first(find):
    assert {"funny", "honey", "sunny"} <= set(texts(find("money"))[:6])
    assert "bunney" not in texts(find("money", 1000))


def test_case_and_punctuation_make_no_difference(find):
    assert find("Flow,") == find("flow")


def test_repeats_are_not_rhymes(find):
    assert not {"time", "times", "timed", "lifetime", "thyme"} & set(texts(find("time", 1000)))
    assert not {"stories", "story"} & set(texts(find("story", 1000)))


def test_two_readings_are_told_apart(find):
    found = find("wind")
    reading = {rhyme.text: found.readings[rhyme.reading] for rhyme in found.rhymes}
    assert (reading["find"], reading["pinned"]) == ("WYND", "WIND")


def test_multis_come_before_a_rhyme_on_the_secondary_stress(find):
    found = find("laptop")
    assert found.rhymes[0].kind == "multi" and "stop" in texts(found)[1:]


def test_a_word_with_no_perfect_rhyme(find):
    kinds = [rhyme.kind for rhyme in find("orange").rhymes]
    assert len(kinds) == 25 and "perfect" not in kinds
    assert "car" not in texts(find("door", 1000, kind="perfect"))


@pytest.mark.parametrize(
    ("word", "least"),
    [("paper chase", 5), ("take it slow", 5), ("hit me", 5), ("laptop", 1), ("orange", 1)],
)
def test_phrases(find, word, least):
    assert sum(" " in text for text in texts(find(word))) >= least


def test_guesses_are_marked(find):
    assert find("snorfle").guessed and "guessed" in find("snorfle").notes[0]
    assert not find("flow").guessed


def test_filters(find):
    assert {rhyme.syllables for rhyme in find("night", syllables=2).rhymes} == {2}
    assert {rhyme.kind for rhyme in find("night", kind="slant").rhymes} == {"slant"}
    assert {rhyme.quality for rhyme in find("night", min_quality=1).rhymes} == {1}
    assert "filters" in find("night", kind="perfect", syllables=8).notes[0]


def test_a_topic_lifts_its_words(find):
    assert "price" in texts(find("night", about="money"))[:8]
    assert "price" not in texts(find("night"))[:8]
    assert "topic" in find("night", about="zzzqqq").notes[0]


def test_a_longer_list_starts_with_the_shorter(find):
    assert all(
        texts(find(word, 90))[:41] == texts(find(word, 41))
        for word in ("flow", "paper chase", "wind")
    )


def test_profanity_is_opt_in(find):
    assert "shit" in texts(find("hit", profanity=True))
    assert not any(is_profane(key) for text in texts(find("hit", 1000)) for key in keys(text))


def test_the_book_holds_no_slur_and_no_dangling_word(shipped):
    book = shipped.ear.book
    assert not any(is_slur(key) for text in book.texts for key in text.split())
    assert not {"the", "a", "of", "and"} & {text.split()[-1] for text in book.texts}


def test_the_books_sounds_are_what_the_pronouncer_says_now(shipped):
    book = shipped.ear.book
    fresh = shipped.ear.sound.endings([text.split()] for text in book.texts[::20])
    assert np.array_equal(fresh.sounds, book.endings.sounds[:, book.endings.item % 20 == 0])


def test_neighbours_are_matched_by_syllables():
    found = set(matches(["my", "paper", "chase"], ["in", "safer", "place"]))
    assert found == {("chase", "place"), ("paper chase", "safer place")}


def test_quality_is_levenshtein_over_phones():
    assert quality("through", "blue") == 1
    assert quality("time", "mine") == 0.5


@given(st.text(max_size=110))
def test_any_query_gets_a_list_or_a_sentence(shipped, text):
    try:
        found = shipped.rhyme(RhymeQuery(text), Audience(), 10)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        scores = [rhyme.score for rhyme in found.rhymes]
        assert scores == sorted(scores, reverse=True) and (scores or found.notes)
