"""SIGKILL the bot and its training at random moments, and count lost verses: python -m benchmarks.kills [N]"""

import asyncio
import os
import random
import signal
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

from benchmarks.common import made_up_verses
from core.corpus import verses
from core.corpus.database import Store
from core.home import Home
from tests.fake_discord import FakeDiscord
from tests.launching import contribute, launch


async def main(home: Path, kills: int) -> None:
    rng, users, texts = random.Random(0), count(1), map("\n".join, made_up_verses(10**6, 8))
    thanked: set[str] = set()

    async def keep_contributing(fake: FakeDiscord) -> None:
        while True:
            text, user = next(texts), next(users)
            if "Thanks" in (await contribute(fake, text, user=user, guild=user)).text:
                thanked.add(text)
            await asyncio.sleep(0.15)

    for _ in range(kills):
        async with FakeDiscord(quiet=0) as fake:
            await launch(fake, home, retrain_minutes=0.001)
            members = [asyncio.create_task(keep_contributing(fake)) for _ in range(2)]
            await asyncio.sleep(rng.uniform(0.05, 4))
            os.killpg(fake.process.pid, signal.SIGKILL)  # The group that launch made.
            for member in members:
                member.cancel()
            await asyncio.wait(members)
            if "Traceback" in fake.log or "damaged" in fake.log:
                sys.exit(fake.log)

    store = Store(Home(home))
    lost = thanked - {verse.typed for verse in verses.for_training(store)}
    with store.reading() as db:
        integrity = db.execute("PRAGMA integrity_check").fetchone()[0]
        outcomes = Counter(row["outcome"] for row in db["runs"].rows)
    print(
        f"{kills} kills: {len(thanked)} verses acknowledged, {len(lost)} lost; "
        f"database {integrity}; runs {dict(outcomes)}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 100))
