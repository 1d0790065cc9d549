"""/contribute"""

import asyncio
from typing import Any

import discord
from discord import app_commands

from bot.actions import Commands, form_values, open_form, verse_field
from bot.render.corpus import WHO_BENEFITS, thanks
from bot.render.markdown import escape_outside_code
from bot.replies import Reply, answer, member, services, verse_back
from core.corpus import contributions
from core.corpus.contributions import CONSENT, GENERATOR_CONSENT
from core.errors import RefusedError


@app_commands.command(description="Add a verse of your own, to sharpen this bot's ear")
async def contribute(interaction: discord.Interaction) -> None:
    contributions.check_allowed(services(interaction).settings.contributions)
    store, who = services(interaction).store, member(interaction)
    await asyncio.to_thread(contributions.check_open, store, who)
    await open_form(
        interaction,
        "Contribute a verse",
        "contribute",
        discord.ui.TextDisplay(WHO_BENEFITS),
        verse_field("Your own work, one bar a line, two lines or more."),
        _tick("Consent", "consent", CONSENT, required=True),
        _tick("Optional", "generator", GENERATOR_CONSENT, required=False),
    )


def _tick(title: str, name: str, statement: str, *, required: bool) -> discord.ui.Label[Any]:
    """A group of one, since a lone checkbox cannot be required."""
    option = discord.CheckboxGroupOption(label=statement, value="yes")
    group: discord.ui.CheckboxGroup[Any] = discord.ui.CheckboxGroup(
        custom_id=name, required=required, min_values=int(required), options=[option]
    )
    return discord.ui.Label(text=title, component=group)


async def submitted(interaction: discord.Interaction) -> None:
    values, shared, who = form_values(interaction), services(interaction), member(interaction)
    verse = interaction.extras["verse"] = values["verse"]
    contributions.check_allowed(shared.settings.contributions)
    if not values.get("consent"):
        raise RefusedError(
            "I can only keep a verse if you tick that it is yours and may train this bot."
        )

    def work() -> Reply:
        receipt = contributions.contribute(
            shared.store, who, verse, for_generator=bool(values.get("generator"))
        )
        return Reply(
            escape_outside_code(thanks(receipt)),
            **(verse_back(receipt.replaced) if receipt.replaced else {}),
        )

    await answer(interaction, shared.lanes.corpus, work, private=True)


COMMANDS: Commands = (contribute,)
ACTIONS = {"contribute": submitted}
