"""Start the real bot process against the loopback Discord, and act as its users."""

import re

import aiohttp

from core.resources import ROOT


async def launch(fake, home, wait=120, **settings):
    env = {"BARSMITH_HOME": str(home), "BARSMITH_HTTP_PORT": "0"}
    env |= {
        name if name.isupper() else f"BARSMITH_{name.upper()}": str(value)
        for name, value in settings.items()
    }
    config = home / "empty.toml"  # So that a config.toml in the checkout is not read.
    home.mkdir(exist_ok=True)
    config.touch()
    await fake.launch("-m", "bot", "run", "--config", config, env=env, cwd=ROOT, wait=wait)


async def contribute(fake, verse, *, generator=False, **who):
    form = await fake.slash("contribute", **who)
    return await fake.submit_modal(
        form, {"Verse": verse, "consent": ["yes"], "generator": ["yes"] * generator}
    )


async def get(fake, path):
    """A page of the bot's own loopback server, at the address that it logged."""
    address = re.search(r"http://127\.0\.0\.1:\d+(?=/healthz)", fake.log)[0]
    async with aiohttp.ClientSession() as session, session.get(address + path) as response:
        return response.status, await response.text()
