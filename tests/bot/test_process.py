"""Deadlines, restarts, signals and the schedule, on the real process.

The loopback Discord fails any interaction that is not acknowledged within Discord's three seconds.
"""

import asyncio
import signal
import socket

from core.corpus import runs, verses
from core.corpus.database import Store
from core.home import Home
from tests.launching import contribute, get, launch
from tests.verses import VERSE, name_verses


async def test_buttons_forms_and_verses_survive_a_restart(fake, tmp_path):
    await launch(fake, tmp_path)
    rhymes, bars = (
        await fake.slash("rhyme", {"word": "time"}),
        await fake.slash("bars", {"end": "gold"}),
    )
    form = await fake.slash("scheme")
    await contribute(fake, VERSE)
    assert await fake.stop(signal.SIGKILL) == -signal.SIGKILL

    await launch(fake, tmp_path, sharding=True, contributions=False)
    assert "page 2" in (await fake.click(rhymes, label="More")).text
    assert "gold" in (await fake.click(bars, label="Again")).message["embeds"][0]["description"]
    assert "AABB" in (await fake.submit_modal(form, {"Verse": VERSE})).text
    assert "1 verse" in (await fake.slash("corpus mine")).text
    assert "operator has turned" in (await fake.slash("contribute")).text
    assert fake.syncs == 1 and fake.identifies[-1]["shard"] == [0, 1]

    store = Store(Home(tmp_path))  # The run that the kill cut short is not lost.
    assert await fake.until(lambda: "run ended: published" in fake.log, 180)
    assert runs.last(store, "labeler").outcome == "published" and verses.totals(store).verses == 1
    assert await fake.stop() == 0 and "Traceback" not in fake.log


async def test_a_scheduled_retrain_is_taken_up_while_commands_are_answered(fake, tmp_path):
    await launch(fake, tmp_path, retrain_minutes=0.01)
    verse = {"verse": "I came with Kwazix / under a sky so true"}
    assert "Scheme: AB" in (await fake.slash("scheme", verse)).text
    await asyncio.gather(
        *(contribute(fake, text, user=n) for n, text in enumerate(name_verses("Kwazix"), 1))
    )
    async with asyncio.timeout(240):
        while "Scheme: AA" not in (await fake.slash("scheme", verse)).text:
            await asyncio.sleep(1)
    assert "kwazix†" in (await fake.slash("rhyme", {"word": "blue"})).text
    assert "kwazix" in (await fake.slash("corpus stats")).text
    assert (
        'barsmith_last_training_start_seconds{model="labeler"' in (await get(fake, "/metrics"))[1]
    )

    await contribute(fake, VERSE, user=50)
    store = Store(Home(tmp_path))
    assert await fake.until(lambda: runs.last(store, "labeler").outcome == "running", 120)
    assert await fake.stop() == 0 and "Traceback" not in fake.log


async def test_a_gateway_that_is_down_is_retried_and_a_fatal_close_explained(fake, tmp_path):
    fake.gateway_down = True
    await launch(fake, tmp_path, wait=0)
    assert await fake.until(lambda: "trying again" in fake.log, 120)
    assert (await get(fake, "/healthz"))[0] == 503
    fake.gateway_down = False
    assert "dime" in (await fake.slash("rhyme", {"word": "time"}, timeout=120)).text
    await fake.drop(4004)
    assert await fake.stop(None, timeout=60) == 1
    assert "DISCORD_TOKEN" in fake.log.splitlines()[-1] and "Traceback" not in fake.log


async def test_a_bad_token_gets_one_sentence(fake, tmp_path):
    await launch(fake, tmp_path, wait=0, DISCORD_TOKEN="wrong")
    assert await fake.stop(None, timeout=60) == 1
    assert "reset it" in fake.log.splitlines()[-1] and "Traceback" not in fake.log


async def test_a_port_in_use_gets_one_sentence(fake, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        await launch(fake, tmp_path, wait=0, http_port=taken.getsockname()[1])
        assert await fake.stop(None, timeout=60) == 1
    assert "http_port" in fake.log and len(fake.log.splitlines()) == 1
