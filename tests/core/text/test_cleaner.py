import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.text.cleaner import clean
from core.text.files import decode
from tests.verses import FIRST, SECOND, VERSE


def each(form):
    return "\n".join(form.format(line=line, n=n) for n, line in enumerate(FIRST, 1))


@pytest.mark.parametrize(
    "paste",
    [
        *(
            joint.join(FIRST)
            for joint in ("\n\n", "\r\n", "\r", "\r\r\n", " / ", " /\n", "  \n\t", "\u2028")
        ),
        *map(
            each,
            (
                "{n}. {line}",
                "{n}) {line}",
                "{n}\t{line}",
                "> {line}",
                "- {line}",
                '"{line}"',
                "“{line}”",
            ),
        ),
        each("[00:1{n}.40]{line}"),
        each("\x1b[32m{line}\x1b[0m"),
        each("<i>{line}</i>&nbsp;<br>").replace("'", "&#39;"),
        f'"{VERSE}"',
        f"```\n{VERSE}\n```",
        f"```text\n{VERSE}```",
        f">>> {VERSE}",
        f"\ufeff{VERSE}\n\n\n",
        VERSE.replace(" ", "\u2005"),
        VERSE.replace("e", "\u0435"),
        *(
            f"{header}\n{VERSE}"
            for header in ("[Verse 1: MC]", "Verse 1:", "**Chorus**", "(Hook x2)", "## Bridge")
        ),
        f"{VERSE} (x2)\n(yeah, yeah)\n---",
    ],
)
def test_a_paste_gives_the_clean_lines(paste):
    assert clean(paste).lines == FIRST


def test_site_debris_is_dropped_and_listed():
    paste = "12 ContributorsCold Bus Lyrics[Verse 1] / I missed the bus / You might also like / no need to fuss3Embed"
    cleaned = clean(paste)
    assert cleaned.lines == ["I missed the bus", "no need to fuss"]
    assert cleaned.dropped == [
        "12 ContributorsCold Bus Lyrics",
        "[Verse 1]",
        "You might also like",
        "3Embed",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["21 questions on my mind", "99 reasons to unwind"],
        ["Hook you like a fish", "Bridge over the river", "Verse after verse"],
        ["You might also like the way I flow", "open 24/7"],
        [
            "1 for the door",
            "2 for the floor",
            "then I came back for more",
            "and then some more",
            "and a whole lot more",
        ],
        ['"Stop," she said', 'and I said "go"'],
    ],
)
def test_lyrics_that_resemble_debris_stay(lines):
    assert clean("\n".join(lines)).lines == lines


@pytest.mark.parametrize(
    ("joint", "gap"), [("\n", "\n\n"), ("\n\n", "\n\n\n\n"), ("\n", "\n[Verse 2]\n")]
)
def test_verses_split_at_gaps_and_headers(joint, gap):
    assert clean(joint.join(FIRST) + gap + joint.join(SECOND)).verses == [FIRST, SECOND]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_any_usual_encoding_reads_alike(encoding):
    text = VERSE.replace("'", "’")
    assert decode(text.encode(encoding), "verse.txt") == text


def test_a_picture_is_not_text():
    with pytest.raises(InputError, match="not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81\x8d\x90\0\xd8\xd8\xd8", "cover.png")


@given(st.text())
def test_lines_are_never_blank_or_untidy(text):
    for line in clean(text).lines:
        assert line == " ".join(line.split()) != ""
