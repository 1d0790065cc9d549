"""The bot's process: start everything, and stop it cleanly on a signal."""

import asyncio
import logging
import signal
import sys
import time

import discord

from bot.connection import Connection
from bot.jobs import Jobs
from bot.services import Services
from bot.settings import Settings
from bot.web import serving
from core.corpus.database import state

log = logging.getLogger(__name__)

_GRACE = 3.0  # Seconds for answers under way to be sent.


def main(settings: Settings, token: str) -> None:
    asyncio.run(_run(settings, token))


async def _run(settings: Settings, token: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop.set)
    sys.setswitchinterval(0.001)  # Busy worker threads must not keep the loop waiting for the GIL.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

    services = Services(settings)
    with services.store.reading() as db:
        # Held open so that SQLite keeps its log files, which a full disk would not let it make again.
        state(db, "revision")
        await _serve(services, token, stop)


async def _serve(services: Services, token: str, stop: asyncio.Event) -> None:
    connection = Connection(services, token)
    async with serving(services, lambda: connection.online), Jobs(services).running():
        connected, stopped = (
            asyncio.create_task(connection.keep()),
            asyncio.create_task(stop.wait()),
        )
        await asyncio.wait([connected, stopped], return_when=asyncio.FIRST_COMPLETED)
        if connected.done():
            connected.result()
        log.info("Stopping.")
        deadline = time.monotonic() + _GRACE
        while any(lane.waiting for lane in services.lanes.all) and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
        connected.cancel()
        await asyncio.wait([connected])
        for lane in services.lanes.all:
            lane.close()
