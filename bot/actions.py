"""Buttons and forms that survive a restart: all their state is in their id or their message.

An id is an action's name and its arguments, joined by colons.
"""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any, cast

import discord
from discord import app_commands

from core.errors import InputError

Action = Callable[..., Awaitable[None]]
Commands = tuple[app_commands.Command[Any, ..., None] | app_commands.ContextMenu, ...]


async def open_form(
    interaction: discord.Interaction, title: str, action: str, *items: discord.ui.Item[Any]
) -> None:
    form = discord.ui.Modal(title=title, custom_id=action)
    for item in items:
        form.add_item(item)
    form.stop()  # discord.py keeps no finished form, so two users' forms cannot be mixed up.
    await interaction.response.send_modal(form)


def verse_field(description: str) -> discord.ui.Label[Any]:
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id="verse", style=discord.TextStyle.paragraph, max_length=4000
    )
    return discord.ui.Label(text="Verse", description=description, component=box)


def form_values(interaction: discord.Interaction) -> dict[str, Any]:
    """A submitted form's values, by their fields' ids."""

    def fields() -> Iterator[dict[str, Any]]:
        for row in cast(dict[str, Any], interaction.data)["components"]:
            if "component" in row:
                yield row["component"]

    return {field["custom_id"]: field.get("value", field.get("values")) for field in fields()}


def footer(options: Mapping[str, object]) -> str:
    """Options for an embed's footer, which Discord shows as plain text, a line each."""
    return "\n".join(f"{name}: {value}" for name, value in options.items() if value is not None)


def footer_options(interaction: discord.Interaction) -> dict[str, str]:
    """Read `footer` back from the message that holds a pressed button."""
    lines = (pressed_embed(interaction).footer.text or "").split("\n")
    return {name: value for name, _, value in (line.partition(": ") for line in lines) if value}


def pressed_embed(interaction: discord.Interaction) -> discord.Embed:
    if not (interaction.message and interaction.message.embeds):
        raise InputError(
            "That message has lost its embed, so its buttons no longer work; run the command again."
        )
    return interaction.message.embeds[0]
