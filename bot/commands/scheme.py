"""/scheme, its form, and the message menu."""

from dataclasses import replace
from typing import cast

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.actions import Commands, form_values, open_form, verse_field
from bot.render import picture
from bot.render.scheme import alt_text, messages, plain_text
from bot.render.theme import ACCENT
from bot.replies import Attachment, Reply, answer, services
from core.scheme.analysis import LONGEST_PASTE, Method

_PICTURE = "scheme.png"
_MOST_MESSAGES = 6  # A user-installed app gets one reply and five followups.


@app_commands.command(
    description="Label a verse's rhymes. Leave the verse out to get a box to paste into"
)
@app_commands.describe(
    verse="The verse; line breaks or ' / ' separate its lines",
    method="sound (the default) listens; paper uses no phonetics, so it takes any language",
    private="Show the answer only to you",
)
async def scheme(
    interaction: discord.Interaction,
    verse: Range[str, 1, LONGEST_PASTE] | None = None,
    method: Method = "sound",
    private: bool = False,
) -> None:
    if verse is None:
        field = verse_field("One bar a line. It is not stored.")
        await open_form(interaction, "Rhyme scheme", f"scheme:{method}:{private:d}", field)
    else:
        await label(interaction, verse, method, private=private)


async def submitted(interaction: discord.Interaction, method: str, private: str) -> None:
    verse = interaction.extras["verse"] = form_values(interaction)["verse"]
    await label(interaction, verse, cast(Method, method), private=private == "1")


@app_commands.context_menu(name="Rhyme scheme")
async def menu(interaction: discord.Interaction, message: discord.Message) -> None:
    in_embeds = "\n".join(embed.description or "" for embed in message.embeds)
    await label(interaction, message.content or in_embeds, "sound", private=False)


async def label(
    interaction: discord.Interaction, verse: str, method: Method, *, private: bool
) -> None:
    engine = services(interaction).engine

    def work() -> list[Reply]:
        analysis = engine.scheme(verse, method)
        pages = [
            Reply(embeds=[discord.Embed(colour=ACCENT, description=text) for text in texts])
            for texts in messages(analysis)
        ]
        if len(pages) > _MOST_MESSAGES:
            whole = Attachment("scheme.txt", plain_text(analysis).encode())
            pages = [
                replace(pages[0], text="The whole verse is in the file.", attachment=whole),
                pages[-1],
            ]
        pages[-1].embeds[-1].set_image(url=f"attachment://{_PICTURE}")
        image = Attachment(_PICTURE, picture.draw(analysis), alt_text(analysis))
        return [*pages[:-1], replace(pages[-1], attachment=image)]

    await answer(interaction, services(interaction).lanes.scheme, work, private=private)


COMMANDS: Commands = (scheme, menu)
ACTIONS = {"scheme": submitted}
