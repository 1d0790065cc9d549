"""Stay connected to Discord: retry what may pass, and explain what will not."""

import asyncio
import itertools
import logging
import random

import aiohttp
import discord

from bot.client import Barsmith, ShardedBarsmith
from bot.services import Services
from core.errors import InputError

log = logging.getLogger(__name__)

_BAD_TOKEN = (
    "Discord refused the token; reset it on the Bot page at "
    "https://discord.com/developers/applications and put the new one in DISCORD_TOKEN."
)
_FATAL_CLOSES = {
    4004: _BAD_TOKEN,
    4011: "Discord requires sharding for a bot on this many servers; set `sharding = true`.",
}
_PASSING = (OSError, aiohttp.ClientError, discord.GatewayNotFound, discord.DiscordServerError)
_LONGEST_WAIT = 300


class Connection:
    def __init__(self, services: Services, token: str) -> None:
        self._services, self._token = services, token
        self.online = False

    async def keep(self) -> None:
        """Runs until it is cancelled. Once connected, discord.py does its own reconnecting."""
        for attempt in itertools.count():
            client = (ShardedBarsmith if self._services.settings.sharding else Barsmith)(
                self._services
            )
            self._watch(client)
            try:
                async with client:
                    await client.start(self._token)
            except discord.LoginFailure:
                raise InputError(_BAD_TOKEN) from None
            except (discord.ConnectionClosed, discord.PrivilegedIntentsRequired) as error:
                code = getattr(error, "code", 4014)
                other = f"Discord closed the connection for good with code {code}; update Barsmith and start it again."
                raise InputError(_FATAL_CLOSES.get(code, other)) from None
            except _PASSING:
                pass
            except AttributeError:
                # What discord.py raises when the gateway is down at its first attempt.
                if client.ws is not None:
                    raise
            except discord.HTTPException as error:
                if error.status != 429:
                    raise InputError(
                        f"Discord refused to set the bot up (status {error.status}, code {error.code}); "
                        "check that the application allows both Guild Install and User Install."
                    ) from None
            self.online = False
            wait = min(_LONGEST_WAIT, 2 ** min(attempt, 10)) * random.uniform(1, 1.25)
            log.warning("Discord cannot be reached; trying again in %.0f s.", wait)
            await asyncio.sleep(wait)

    def _watch(self, client: Barsmith) -> None:
        @client.event
        async def on_connect() -> None:
            self.online = True

        @client.event
        async def on_resumed() -> None:
            self.online = True

        @client.event
        async def on_disconnect() -> None:
            self.online = False
