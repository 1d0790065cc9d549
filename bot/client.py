"""The Discord client: which commands exist, and how each interaction reaches one."""

import asyncio
import hashlib
import json
import logging
import time
from typing import Any, cast

import discord
from discord import app_commands

from bot.actions import Action
from bot.commands import admin, bars, contribute, corpus, help, rhyme, scheme
from bot.replies import report
from bot.services import Services
from core.errors import InputError, StorageError

log = logging.getLogger(__name__)

_MODULES = (rhyme, scheme, bars, contribute, corpus, admin, help)
_ACTIONS: dict[str, Action] = {
    name: action for module in _MODULES for name, action in module.ACTIONS.items()
}


class Tree(app_commands.CommandTree["Barsmith"]):
    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        interaction.extras["began"] = time.monotonic()
        return True

    async def on_error(
        self, interaction: discord.Interaction["Barsmith"], error: app_commands.AppCommandError
    ) -> None:
        await report(interaction, getattr(error, "original", error))
        self.client.record(
            interaction, interaction.command.qualified_name if interaction.command else "unknown"
        )


class Barsmith(discord.Client):
    def __init__(self, services: Services) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.services = services
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        )
        for module in _MODULES:
            for command in module.COMMANDS:
                self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await asyncio.to_thread(self.services.engine.warm_up)
        await self._sync()
        invite = discord.utils.oauth_url(
            self.application_id or 0, permissions=discord.Permissions.none()
        )
        log.info("Invite Barsmith to a server: %s", invite)

    async def _sync(self) -> None:
        """Only when the commands have changed, since Discord rations command updates."""
        commands, store = self.tree.get_commands(), self.services.store
        listing = json.dumps(
            [self.application_id, *(command.to_dict(self.tree) for command in commands)]
        )
        digest = hashlib.sha256(listing.encode()).hexdigest()
        registered = {command.name for command in await self.tree.fetch_commands()}
        if (
            registered != {command.name for command in commands}
            or store.state("commands") != digest
        ):
            await self.tree.sync()
            try:
                await asyncio.to_thread(store.set_state, "commands", digest)
            except StorageError as error:
                log.error("%s", error)

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s.", self.user)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in (
            discord.InteractionType.component,
            discord.InteractionType.modal_submit,
        ):
            return
        interaction.extras["began"] = time.monotonic()
        name, *arguments = cast(dict[str, Any], interaction.data)["custom_id"].split(":")
        try:
            if name not in _ACTIONS:
                name = "unknown"
                raise InputError("That button no longer works; run the command again.")
            await _ACTIONS[name](interaction, *arguments)
        except Exception as error:
            await report(interaction, error)
        self.record(interaction, name)

    async def on_app_command_completion(
        self,
        interaction: discord.Interaction,
        command: app_commands.Command[Any, ..., Any] | app_commands.ContextMenu,
    ) -> None:
        self.record(interaction, command.qualified_name)

    def record(self, interaction: discord.Interaction, name: str) -> None:
        metrics, now = self.services.metrics, time.monotonic()
        metrics.commands.labels(name, interaction.extras.get("outcome", "ok")).inc()
        metrics.seconds.labels(name).observe(now - interaction.extras.get("began", now))


class ShardedBarsmith(Barsmith, discord.AutoShardedClient):
    pass
