from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from core.audience import Audience, Member
from core.corpus.contributions import contribute
from core.errors import BarsmithError, InputError
from core.generator.end_words import beat
from core.generator.proofreader import shipped_proofreader
from core.generator.request import BarsRequest
from core.generator.starters import starters
from core.resources import starter_verses
from core.rhymes.repeats import is_repeat
from core.text.blocked import is_profane, is_slur
from core.text.runs import digests
from core.text.words import keys


@pytest.fixture
def write(shipped):
    return lambda seed=0, **options: shipped.bars(
        BarsRequest(**options), Audience(), np.random.default_rng(seed)
    )


def last(line):
    return keys(line)[-1]


@pytest.mark.parametrize("seed", range(6))
def test_a_couplet_rhymes_and_is_new(shipped, write, seed):
    lines = write(seed)
    heard = shipped.label(lines, "sound")
    assert heard.scheme == ["A", "A"]
    assert beat(last(lines[0])) == beat(last(lines[1]))
    assert all(9 <= count <= 11 for count in heard.syllables)
    assert not starters().runs.holds_any(digests(list(map(keys, lines))))
    assert all(
        line.lstrip("'")[0].isupper() and " i " not in line and "<" not in line for line in lines
    )


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        ("my friends are waitin' outside", "my friends am waitin' outside"),
        ("I wrote it all down in a book", "I wrote it all down in a books"),
        ("when it rains I stay at home", "when it rains when I stay at"),
    ],
)
def test_the_proofreader_prefers_grammar(sound, faulty):
    (better,), (worse,) = shipped_proofreader().scores([[sound], [faulty]])
    assert better > worse


def test_a_proofread_score_does_not_depend_on_the_rest_of_the_batch():
    short, long = ["I got paid", "zorblat"], ["I took the long way home in the rain", "no train"]
    together = shipped_proofreader().scores([short, long])
    assert together[0] == pytest.approx(shipped_proofreader().scores([short])[0], abs=0.01)


@pytest.mark.parametrize(
    "options", [{"end": "gold"}, {"about": "rent"}, {"answer": "I came home late in the rain"}]
)
def test_asking_again_gives_other_lines(write, options):
    assert len({tuple(write(seed, **options)) for seed in range(6)}) >= 5


def test_a_seed_repeats_a_result(write):
    assert write(3) == write(3) != write(4)


@pytest.mark.parametrize(
    ("options", "scheme"),
    [
        ({"scheme": "abab"}, "ABAB"),
        ({"scheme": "ABCB"}, "ABCB"),
        ({"lines": 3}, "AAA"),
        ({"scheme": "AAAAAA"}, "AAAAAA"),
        ({"scheme": "ABA", "lines": 6, "syllables": 7}, "ABACDC"),
        ({"lines": 16, "syllables": 8}, "AABBCCDDEEFFGGHH"),
    ],
)
def test_schemes(shipped, write, options, scheme):
    lines = write(**options)
    heard = shipped.label(lines, "sound")
    assert "".join(heard.scheme) == scheme
    assert not any(is_repeat([last(a)], [last(b)]) for a, b in combinations(lines, 2))
    assert "syllables" not in options or set(heard.syllables) == {options["syllables"]}


@pytest.mark.parametrize(
    "end", ["seat", "paper chase", "skrrt", "zorblax", "NYC", "orange", "me", "hit me", "21"]
)
def test_end(shipped, write, end):
    lines = write(end=end)
    assert lines[1].endswith(end)
    assert shipped.label(lines, "sound").scheme == ["A", "A"]


@pytest.mark.parametrize("about", ["money", "giraffe", "zorblat"])
def test_about(write, about):
    assert about in keys(" ".join(write(about=about)))


def test_a_rare_word_is_not_put_off_to_the_start_of_the_line(write):
    opening = [keys(write(seed, about="giraffe")[1])[0] for seed in range(5)]
    assert opening.count("giraffe") <= 1


def test_answer_and_punchline(write):
    mine = "I missed the last train, so I'm walking in the rain (yeah)"
    first, second = write(answer=mine)
    assert first == mine and beat(last(second)) == "EY"
    first, second = write(punchline=mine)
    assert second == mine and beat(last(first)) == "EY"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"end": "🔥"}, "needs a word"),
        ({"end": "поток"}, "Latin letters"),
        ({"lines": 17}, "from 2 to 16"),
        ({"scheme": "A1"}, "letters"),
        ({"scheme": "ABAB", "lines": 6}, "multiple"),
        ({"end": "cat", "punchline": "a hat"}, "only one"),
        ({"answer": "a cat", "punchline": "a hat"}, "no line left"),
        ({"end": "international celebration", "syllables": 5}, "does not fit"),
        ({"answer": "I got a cat", "end": "ocean"}, "to rhyme"),
        ({"end": "retard"}, "slurs"),
        ({"about": "shit"}, "Profanity is off"),
    ],
)
def test_an_impossible_request_gets_a_sentence(write, options, advice):
    with pytest.raises(BarsmithError, match=advice):
        write(**options)


def test_too_few_rhymes_is_said(write):
    with pytest.raises(InputError, match="enough clear rhymes"):
        write(end="poignantly", scheme="A" * 16)


def test_a_stored_line_is_never_written(engine):
    def write():
        return engine.bars(BarsRequest(end="seat"), Audience(), np.random.default_rng(0))

    before = write()
    contribute(engine.store, Member(1, 1), "\n".join(before))
    assert not set(write()) & set(before)


def test_the_starter_verses_are_many_varied_and_clean():
    lines = [keys(line) for verse in starter_verses() for line in verse]
    words = {key for line in lines for key in line}
    runs = Counter(tuple(line[n : n + 5]) for line in lines for n in range(len(line) - 4))
    assert len(lines) >= 30_000 and len(words) >= 12_000
    assert len(runs) >= 0.9 * runs.total()
    assert not [word for word in words if is_slur(word) or is_profane(word)]
