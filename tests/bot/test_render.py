import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.render import picture
from bot.render.markdown import code_block, escape, length, unescape
from bot.render.scheme import alt_text, messages, pieces
from bot.render.theme import family_colour
from core.errors import InputError
from tests.verses import VERSE


@given(st.text("ab1. *_~|`\\<>[]()#@:/-") | st.text())
def test_escaped_text_has_no_live_markup_and_reads_back(text):
    assert unescape(escape(text)) == text
    assert not re.search(r"[*_~|`<>\[\]#@]|^-|://", re.sub(r"\\.", " ", escape(text)))


@given(st.text())
def test_a_code_block_cannot_be_closed_from_inside(text):
    block = code_block(text + "```", 50)
    assert block.count("`") == 6 and length(block) <= 50


def test_the_users_markdown_is_shown_as_typed(shipped):
    ((text,),) = messages(shipped.scheme("I _never_ miss / f**k all this", "sound"))
    assert r"I \_never\_ **miss**" in text and r"f\*\*k all **this**" in text


def check_pages(analysis):
    pages = messages(analysis)
    for texts in pages:
        assert sum(map(length, texts)) <= 6000
        for text in texts:
            live = re.sub(r"\\.", "x", text)
            assert 0 < length(text) <= 4096 and "****" not in live
            assert all(
                line.count("**") % 2 == line.count("`") % 2 == 0 for line in live.split("\n")
            )
    assert ["".join(piece.text for piece in line) for line in pieces(analysis)] == analysis.lines
    assert length(alt_text(analysis)) <= 1024


@pytest.mark.parametrize(
    "paste",
    [
        "go no " * 1000,
        "*" * 5998 + "go",
        "*a*" * 2000,
        "go_no_so_" * 3 + "\n" + "go_no_so_lo_go_no_so_lo_go_no\n" * 199,
        "🔥" * 5990 + " go",
        "[](a" * 1500,
    ],
    ids=range(6),
)
def test_the_worst_pastes_fit_discord(shipped, paste):
    check_pages(shipped.scheme(paste, "sound"))


@given(
    st.lists(
        st.sampled_from(["cat", "hat", " ", " ", "\n", "*", "`", "\\"]) | st.text(max_size=4),
        max_size=60,
    )
)
def test_any_paste_keeps_its_formatting(shipped, parts):
    try:
        analysis = shipped.scheme("".join(parts), "sound")
    except InputError:
        return
    check_pages(analysis)
    assert picture.draw(analysis).startswith(b"\x89PNG")


def test_each_family_is_drawn_in_its_colour_and_long_lines_wrap(shipped):
    analysis = shipped.scheme(VERSE, "sound")
    image = Image.open(io.BytesIO(picture.draw(analysis)))
    colours = {colour for count, colour in image.getcolors(1 << 16) if count > 300}
    assert {family_colour(n) for n in range(len(analysis.spans))} <= colours
    wrapped = Image.open(
        io.BytesIO(picture.draw(shipped.scheme(VERSE.replace("\n", " ") * 3, "sound")))
    )
    assert wrapped.width == image.width and wrapped.height > image.height
