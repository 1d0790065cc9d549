"""/help"""

import discord
from discord import app_commands

from bot.actions import Action, Commands
from bot.render.help import EXAMPLES, STORED
from bot.render.markdown import escape
from bot.render.theme import ACCENT
from bot.replies import services


@app_commands.command(
    name="help", description="What Barsmith does, what it stores, and how to report a problem"
)
async def show_help(interaction: discord.Interaction) -> None:
    settings, application = services(interaction).settings, interaction.client.application
    rows = [f"`{example}`: {does}" for example, does in EXAMPLES.items()]
    rows += [
        "`/admin`: settings, review and removal, for members with Manage Server",
        "On any message, **Apps > Rhyme scheme** labels it. Add `private:True` to keep an answer to yourself.",
    ]
    embed = discord.Embed(colour=ACCENT, title="Barsmith", description="\n".join(rows))
    embed.add_field(
        name="What is stored", value=f"{STORED} {settings.privacy_url}".strip(), inline=False
    )
    owner = application and ((application.team and application.team.owner) or application.owner)
    contact = (
        settings.contact
        or f"Message this bot's operator{f', {escape(owner.name)}' if owner else ''}."
    )
    embed.add_field(name="Report a problem", value=contact, inline=False)
    await interaction.response.send_message(embed=embed, ephemeral=True)


COMMANDS: Commands = (show_help,)
ACTIONS: dict[str, Action] = {}
