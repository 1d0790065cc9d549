"""The real bot under load during a retrain, on a loopback Discord: python -m benchmarks.load [RATE...]

Each rate, in commands a second, is held for 16 s. One in 25 is /bars, one in five a 16-line /scheme.
"""

import asyncio
import random
import re
import sys
import tempfile
from pathlib import Path

from benchmarks.common import made_up_verses
from core.corpus import imports, runs
from core.corpus.database import Store
from core.home import Home
from core.text.words import keys
from tests.fake_discord import FakeDiscord
from tests.launching import get, launch

SECONDS = 16


async def hold(fake: FakeDiscord, store: Store, rate: int) -> None:
    verses, rng = list(made_up_verses(rate * SECONDS, 16)), random.Random(rate)

    async def command(number: int):
        await asyncio.sleep(number / rate)
        name, options = "rhyme", {"word": keys(rng.choice(verses[number]))[-1]}
        if number % 25 == 2:
            name, options = "bars", {}
        elif number % 5 == 0:
            name, options = "scheme", {"verse": "\n".join(verses[number])}
        return await fake.slash(name, options, user=1000 + number, timeout=60, check=False)

    results = await asyncio.gather(*map(command, range(rate * SECONDS)))
    answered = [result for result in results if not result.errors]
    resident = float(
        re.search(r"^process_resident_memory_bytes (\S+)", (await get(fake, "/metrics"))[1], re.M)[
            1
        ]
    )
    print(
        f"{rate} a second: {len(results)} sent, {len(results) - len(answered)} lost, "
        f"{sum(result.ephemeral for result in answered)} refused; slowest acknowledgement "
        f"{max(result.ack_s for result in answered):.2f} s, slowest answer "
        f"{max(result.replies[-1].at for result in answered):.1f} s; {resident / 2**20:.0f} MB resident; "
        f"retrain {runs.last(store, 'labeler').outcome}",
        flush=True,
    )


async def main(home: Path, rates: list[int]) -> None:
    store = Store(Home(home))
    verses = made_up_verses(3000 * len(rates), 16)
    imports.import_songs(store, "load", map("\n".join, verses), imports.Report())
    async with FakeDiscord(quiet=0.03) as fake:
        # The stand-in polls every waiting command; at its usual pace that takes a core from the bot.
        fake.poll = 0.1
        await launch(fake, home)
        await fake.until(lambda: runs.last(store, "labeler"), 60)
        for rate in rates:
            await hold(fake, store, rate)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), list(map(int, sys.argv[1:])) or [25, 25, 25, 50, 100]))
