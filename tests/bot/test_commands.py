"""Each command through real discord.py. The loopback Discord refuses whatever Discord would."""

import asyncio
import io
import random
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from bot.render.markdown import unescape
from core.resources import starter_verses
from tests.fake_discord import MANAGE_GUILD, MEMBER, walk
from tests.launching import contribute, get
from tests.verses import FIRST, OTHER, VERSE, files_holding

pytestmark = pytest.mark.asyncio(loop_scope="module")
ADMIN = MEMBER | MANAGE_GUILD


def plain(result):
    return unescape(result.text.replace("**", ""))


def buttons(result):
    return {
        part["label"]: part["style"]
        for part in walk(result.message["components"])
        if "label" in part
    }


async def test_start_up(discord):
    assert discord.identifies[0]["intents"] == 1
    assert "oauth2/authorize?client_id=" in discord.log
    assert (await get(discord, "/healthz"))[0] == 200


async def test_rhyme_and_its_buttons(discord):
    first = await discord.slash("rhyme", {"word": "money", "min_quality": 0.3})
    page = first.text
    assert not first.ephemeral and "Perfect" in page and "funny" in page
    second = await discord.click(first, label="More", user=5)
    assert "page 2" in second.text and "funny" not in second.text
    assert (await discord.click(second, label="Back")).text == page
    bars = await discord.click(first, label="Write bars on it")
    assert bars.message["embeds"][0]["description"].endswith("money")


@pytest.mark.parametrize(
    "who", [{"guild": None}, {"guild": None, "user_install": True}, {"user_install": True}]
)
async def test_outside_a_server(discord, who):
    assert "dime" in (await discord.slash("rhyme", {"word": "time"}, **who)).text


@pytest.mark.parametrize(
    ("name", "options"), [("rhyme", {"word": "go"}), ("scheme", {"verse": "a / b"}), ("bars", {})]
)
async def test_private(discord, name, options):
    assert (await discord.slash(name, options | {"private": True})).ephemeral


async def test_scheme_by_option_form_and_menu(discord):
    form = await discord.slash("scheme")
    results = [
        await discord.slash("scheme", {"verse": " / ".join(FIRST)}),
        await discord.submit_modal(form, {"Verse": VERSE}),
        await discord.message_menu("Rhyme scheme", VERSE),
    ]
    for result in results:
        assert "Scheme: AABB" in result.text and "**turn**" in result.text
        assert Image.open(io.BytesIO(result.files["scheme.png"])).format == "PNG"
        assert "turn, burn" in result.message["attachments"][0]["description"]
    assert "Scheme: " in (await discord.slash("scheme", {"verse": VERSE, "method": "paper"})).text


async def test_a_long_verse_is_shown_whole(discord):
    lines = [line for verse in starter_verses()[:20] for line in verse]
    lines = [line for n, line in enumerate(lines) if len("\n".join(lines[: n + 1])) <= 6000]
    result = await discord.slash("scheme", {"verse": "\n".join(lines)}, user_install=True, expect=2)
    assert await discord.until(lambda: result.files, 10)
    assert all(line in plain(result) for line in lines)


async def test_thousands_of_tiny_lines_come_as_a_file(discord):
    result = await discord.slash(
        "scheme", {"verse": "go\nno\n" * 1000}, user_install=True, expect=2, timeout=60
    )
    assert await discord.until(lambda: len(result.files) == 2, 20)
    assert len(result.files["scheme.txt"].splitlines()) == 2000


async def test_bars_and_its_buttons(discord):
    result = await discord.slash(
        "bars", {"answer": "I keep it *real* @everyone, out in the rain", "syllables": 9}
    )
    again = await discord.click(result, label="Again")
    for one in (result, again):
        assert unescape(one.message["embeds"][0]["description"]).startswith(
            "I keep it *real* @everyone"
        )
        assert not one.pings
    assert "Scheme: AA" in (await discord.click(result, label="Show rhymes")).text


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("rhyme", {"word": "🔥"}, "needs a word"),
        ("scheme", {"verse": "..."}, "no words"),
        ("bars", {"scheme": "A1"}, "letters"),
        ("corpus mine", {}, "no verses"),
    ],
)
async def test_mistakes_get_private_advice(discord, name, options, advice):
    result = await discord.slash(name, options)
    assert await discord.until(lambda: result.messages, 5)
    assert result.ephemeral and advice in result.text


async def test_a_late_failure_removes_the_public_placeholder(discord):
    ahead = asyncio.create_task(discord.slash("bars", {"lines": 16}, user=2, timeout=60))
    await asyncio.sleep(0.05)
    result = await discord.slash(
        "bars", {"answer": "I got a cat", "end": "ocean"}, expect=3, timeout=60
    )
    await ahead
    assert result.kinds == ["defer", "delete", "followup"]
    assert result.ephemeral and len(result.messages) == 1


async def test_one_user_cannot_fill_the_queue(discord):
    results = await asyncio.gather(*(discord.slash("bars", user=9, timeout=60) for _ in range(8)))
    busy = [result for result in results if "busy" in result.text]
    assert 0 < len(busy) < 8 and all(
        result.ephemeral and result.kinds == ["message"] for result in busy
    )


async def test_a_members_own_verses(discord):
    who, verse = (
        {"user": 21, "guild": 2},
        "zorblat on the beat\nshout to @everyone and <@123> on the street",
    )
    saved = await contribute(discord, verse, **who)
    assert saved.ephemeral and "Thanks" in saved.text and files_holding(discord.home, "zorblat")
    await contribute(discord, OTHER, **who)
    assert "2 verses" in (await discord.slash("corpus mine", **who)).text
    assert verse in (await discord.slash("corpus export", **who)).files["my-verses.txt"].decode()
    assert "contributor" in (await discord.slash("corpus stats", **who)).text

    (choice,) = (
        await discord.autocomplete("corpus delete", {"verse": "wind"}, "verse", **who)
    ).choices
    assert (
        "no verse"
        in (await discord.slash("corpus delete", {"verse": choice["value"]}, user=22)).text
    )
    asked = await discord.slash("corpus delete", {"verse": choice["value"]}, **who)
    assert "Deleted 1 verse" in (await discord.click(asked, label="Delete it")).text

    asked = await discord.slash("corpus forget", **who)
    assert buttons(asked) == {"Delete everything": 4} and files_holding(discord.home, "zorblat")
    done = await discord.click(asked, label="Delete everything")
    assert done.ephemeral and not buttons(done) and not files_holding(discord.home, "zorblat")


async def test_a_refused_verse_comes_back(discord):
    verse = f"{VERSE}\nhttps://example.com ``` @everyone"
    result = await contribute(discord, verse, user=23)
    assert result.ephemeral and "link" in result.text and not result.pings
    assert result.files["verse.txt"].decode() == verse


async def test_a_locked_database_gives_the_verse_back(discord):
    with closing(sqlite3.connect(discord.home / "corpus.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        result = await contribute(discord, VERSE, user=24)
    assert (
        result.ephemeral and "locked" in result.text and result.files["verse.txt"].decode() == VERSE
    )


async def test_review_remove_and_block(discord):
    admin, other = (
        {"guild": 3, "user": 30, "permissions": ADMIN},
        {"guild": 4, "user": 40, "permissions": ADMIN},
    )
    await discord.slash("admin settings", {"contributions": "review"}, **admin)
    assert "review" in (await contribute(discord, VERSE, guild=3, user=31)).text
    assert "No verses" in (await discord.slash("admin review", **other)).text

    held = await discord.slash("admin review", **admin)
    assert held.ephemeral and FIRST[0] in held.text and not held.pings
    assert "Manage Server" in (await discord.click(held, label="Approve", permissions=MEMBER)).text
    assert "is approved" in (await discord.click(held, label="Approve")).text

    assert "no such" in (await discord.slash("admin remove", {"member": 31}, **other)).text
    asked = await discord.slash("admin remove", {"member": 31}, **admin)
    assert "Deleted 1 verse" in (await discord.click(asked, label="Remove them")).text
    await discord.slash("admin block", {"member": 31}, **admin)
    assert "blocked" in (await discord.slash("contribute", guild=3, user=31)).text
    assert (await discord.slash("contribute", guild=4, user=31)).modal


@pytest.mark.parametrize(
    ("name", "options"),
    [("settings", {}), ("review", {}), ("remove", {}), ("block", {"member": 5}), ("retrain", {})],
)
async def test_the_bot_checks_permissions_itself(discord, monkeypatch, name, options):
    (command,) = (command for command in discord.commands[None] if command["name"] == "admin")
    monkeypatch.setitem(command, "default_member_permissions", None)
    assert "Manage Server" in (await discord.slash(f"admin {name}", options)).text


async def test_profanity_and_retrain_are_per_server(discord):
    admin = {"guild": 5, "permissions": ADMIN}
    await discord.slash("admin settings", {"profanity": True}, **admin)
    assert "shit" in (await discord.slash("rhyme", {"word": "hit"}, guild=5)).text
    assert "shit" not in (await discord.slash("rhyme", {"word": "hit"}, guild=6)).text
    assert "a run starts" in (await discord.slash("admin retrain", **admin)).text
    assert "recently" in (await discord.slash("admin retrain", **admin)).text


async def test_help(discord):
    text = (await discord.slash("help")).text
    assert all(part in text for part in ("/rhyme", "/bars", "What is stored", "Report a problem"))


async def test_odd_text_never_crashes_or_pings(discord):
    rng = random.Random(0)
    scraps = [
        "@everyone",
        "<@1>",
        "**",
        "`",
        "\n",
        " ",
        " ",
        " / ",
        "go",
        "flow",
        "[](",
        "\u202e",
        "🔥",
        "\0",
        "é",
        "\\",
        "9",
    ]

    def text(most):
        return "".join(
            rng.choice(scraps) if rng.random() < 0.8 else chr(rng.randrange(0xD800))
            for _ in range(rng.randrange(1, most))
        )[:most]

    for user in range(100, 112):
        for result in (
            await discord.slash(
                "rhyme", {"word": text(100)[: rng.choice([6, 100])], "about": text(9)}
            ),
            await discord.slash("scheme", {"verse": text(3000)}, timeout=60),
            await discord.slash(
                "bars", {rng.choice(["end", "about", "answer", "punchline"]): text(12)}, timeout=60
            ),
            await contribute(discord, text(300), user=user, guild=user),
        ):
            assert not result.pings and "went wrong" not in result.text


async def test_what_users_type_is_not_logged_or_stored(discord):
    for name, option in (("rhyme", "word"), ("scheme", "verse"), ("bars", "end")):
        await discord.slash(name, {option: "quixbottle"})
    status, metrics = await get(discord, "/metrics")
    assert "quixbottle" not in discord.log + metrics and not files_holding(
        discord.home, "quixbottle"
    )
    assert status == 200 and 'barsmith_commands_total{command="rhyme",outcome="ok"}' in metrics
    assert (
        'barsmith_queue_depth{queue="bars"}' in metrics
        and "barsmith_command_seconds_bucket" in metrics
    )
