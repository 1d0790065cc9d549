import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.blocked import is_profane, is_slur
from core.text.language import is_english
from core.text.line import last_keys, read_line
from core.text.runs import KnownRuns, digests
from core.text.words import keys, words


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Flow, DON’T stop!", "flow don't stop"),
        ("rollin rollin' Rollin’ nothin flexin", "rolling rolling rolling nothing flexing"),
        ("cabin robin begin chin", "cabin robin begin chin"),
        ("café cafe\u0301 ｆｌｏｗ 𝐟𝐥𝐨𝐰 tim\u0435", "cafe cafe flow flow time"),
        ("I _never_ **really** miss**", "i never really miss"),
        ("f**k sh*t f--k b!tch a$$", "fuck shit fuck bitch ass"),
        ("hip-hop stop—go 🔥", "hip hop stop go"),
        ("NYC N.Y.C. STOP now", "n.y.c. n.y.c. stop now"),
        ("to @everyone and <@123> <:fire:99> https://example.com/x", "to and"),
    ],
)
def test_keys(line, expected):
    assert keys(line) == expected.split()


@given(st.text())
def test_words_point_into_their_tokens(line):
    for word in words(line):
        assert line[word.start : word.end] in line.split()[word.token]
    assert [word.key for word in words(line)] == keys(line)


@pytest.mark.parametrize(
    ("line", "stops"),
    [
        ("out in the rain (yeah)", ["rain"]),
        ("out in the rain, uh huh", ["rain"]),
        ("out in the rain, man", ["rain", "man"]),
        ("out in the rain, you know", ["rain", "know"]),
        ("I'm the man", ["man"]),
        ("saw the light and the", ["light", "the"]),
        ("yeah", ["yeah"]),
    ],
)
def test_where_a_line_may_end(line, stops):
    assert [stop[-1].key for stop in read_line(line).stops] == stops


@given(
    st.lists(
        st.sampled_from("go the, man yeah (woo) you know 🔥 hip-hop NYC rain".split()), max_size=8
    )
)
def test_the_quick_reading_of_a_lines_end_agrees(tokens):
    line = " ".join(tokens)
    assert last_keys(line, 4) == read_line(line).last_keys(4)


def test_only_whole_words_are_blocked():
    assert all(map(is_profane, ["shit", "asses", "fuuuck", "motherfucking"]))
    assert all(map(is_slur, ["retards", "fag", "niggaz"]))
    harmless = (
        "class grass assess cocktail peacock spice spices raccoon bigger snigger title hose".split()
    )
    assert not any(is_slur(word) or is_profane(word) for word in harmless)


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("finna cop guap shawty tryna skrrt", True),
        ("mi casa is your casa, and the door is never locked", True),
        ("zorblat and kwazix on the snorfle", True),
        ("camino por la calle con mi gente y el sol se pone lento", False),
        ("je marche dans la ville et la nuit est tranquille", False),
        ("ich laufe durch die Stadt und bin noch lange nicht satt", False),
        ("ninatembea mjini usiku kucha nikitafuta ndoto zangu zilizopotea", False),
        ("я иду по улице один", False),
    ],
)
def test_language(text, english):
    assert is_english(keys(text)) is english


def test_copies_are_whole_lines_or_seven_words_across_lines():
    known = KnownRuns([digests([keys("one two three four"), keys("five six seven eight nine")])])
    assert known.holds_any(digests([keys("One, two, three four!")]))
    assert known.holds_any(digests([keys("so two three four five six seven eight")]))
    assert not known.holds_any(digests([keys("so three four five six seven eight")]))
