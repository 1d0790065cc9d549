import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.retraining.labeler import check
from core.scheme.analysis import letters


@pytest.fixture
def heard(shipped):
    return lambda verse: shipped.scheme(verse, "sound")


def spans(analysis):
    return [
        [analysis.lines[line][start:end] for line, start, end in family]
        for family in analysis.spans
    ]


@pytest.mark.parametrize(
    ("verse", "scheme"),
    [
        ("fresh ink, I got inked / now the whole crew's linked", "AA"),
        ("keep the wheels rollin / all my lines got stolen", "AA"),
        ("I was broke at 21 / now I'm cooking in the sun", "AA"),
        ("open 24/7 / stairway up to heaven", "AA"),
        ("stacked 100k / spent it in a day", "AA"),
        ("flew to NYC / nobody came with me", "AA"),
        ("on the\u2005block / watch the\u205fclock", "AA"),
        ("meet at the café / I got bills to pay", "AA"),
        ("I'm sooooo / ready to go", "AA"),
        ("out of tim\u0435 / not a dime", "AA"),
        ("I _never_ miss / f**k all this", "AA"),
        ("ran out of luck / don't give a f**k", "AA"),
        ("I signed the paper / I called the doctor", "AB"),
        ("on my way / end of day / look at me / time to go", "AABC"),
        ("my eyes / she cries / a comb / a tomb", "AABC"),
        ("on the grind, yeah / left behind, yeah / in the cold, man / after gold, man", "AABB"),
        ("pass me the mic, man / I'm on the road, man", "AB"),
        ("I saw the light and / I ran all night", "AA"),
        ("the rain / the road / the load / the train", "ABBA"),
        (
            "the rain / the train / a block / a clock / a tree / for free / a cup / wake up / the pain",
            "AABBCCDDA",
        ),
    ],
)
def test_schemes(heard, verse, scheme):
    assert "".join(heard(verse).scheme) == scheme


@pytest.mark.parametrize(
    ("verse", "counts"),
    [
        ("I was broke at 21 / now I'm cooking in the sun", [7, 7]),
        ("flew to NYC", [5]),
        ("stop — then go 🔥", [3]),
        ("out in the rain (yeah)", [4]),
    ],
)
def test_syllables(heard, verse, counts):
    assert heard(verse).syllables == counts


def test_ad_libs_are_shown_but_carry_no_rhyme(heard):
    result = heard("[Chorus] / out in the rain (yeah) / last on the train (woo)")
    assert result.lines == ["out in the rain (yeah)", "last on the train (woo)"]
    assert (spans(result), result.groups) == ([["rain", "train"]], [[(0, 3), (1, 3)]])


@pytest.mark.parametrize(
    ("verse", "kinds"),
    [
        ("running out of time / something on my mind", ["slant", "slant"]),
        (
            "in the night / turn on the light / all through the night",
            ["perfect", "perfect", "repeat"],
        ),
        ("on a paper chase / to a safer place", ["multi", "multi"]),
    ],
)
def test_kinds(heard, verse, kinds):
    assert heard(verse).kinds == kinds


def test_multis_inside_one_line(heard):
    result = heard("black top, laptop, parked at the back lot")
    assert spans(result) == [["black top", "laptop", "back lot"]]
    assert (result.longest_multi_syllables, result.density) == (2, 0.667)
    assert "one line" in result.notes[0]


def test_a_span_can_be_part_of_a_word(heard):
    assert spans(heard("left it behind / stayed on the grind")) == [["hind", "grind"]]


def test_labels_go_on_past_z(heard):
    couplets = """cat hat, day way, night light, go slow, tree free, blue crew, boy toy, down town, car star,
        door floor, air chair, near clear, bird word, book look, sun fun, bed red, sit fit, block clock,
        money honey, paper vapor, writer fighter, ocean motion, battle cattle, city pity, ready steady,
        people steeple, morning warning"""
    scheme = heard("\n".join(couplets.replace(",", "").split())).scheme
    assert scheme == [letters(n) for n in range(27) for _ in range(2)]
    assert scheme[-1] == "AA"


@pytest.mark.parametrize(
    ("verse", "advice"),
    [
        ("🔥 ... 🔥", "no words"),
        ("la " * 2001, "up to 6,000"),
        ("camino por la calle con mi gente / y el sol se pone lentamente", "English"),
        ("я иду по улице / а собака хмурится", "English"),
    ],
)
def test_what_cannot_be_labelled_gets_advice(heard, verse, advice):
    with pytest.raises(InputError, match=advice):
        heard(verse)


def test_the_shipped_model_passes_its_check_set(shipped):
    assert check(shipped.ear.sound) > 90


WORDS = st.sampled_from(
    "cat hat the me it with time mind (yeah) laptop back lot 21 NYC , 🔥 и *so* yeah and".split()
)


@pytest.mark.parametrize("method", ["sound", "paper"])
@given(st.lists(st.lists(WORDS | st.text(max_size=6), max_size=9).map(" ".join), max_size=9))
def test_any_lines_get_a_consistent_answer(shipped, method, lines):
    result = shipped.label(lines, method)
    assert result.lines == lines
    assert len(result.scheme) == len(result.syllables) == len(result.kinds) == len(lines)
    assert all(word < len(lines[line].split()) for group in result.groups for line, word in group)
    assert all(
        0 <= start <= end <= len(lines[line])
        for family in result.spans
        for line, start, end in family
    )
    assert 0 <= result.density <= 1
