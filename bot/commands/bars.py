"""/bars"""

from dataclasses import asdict

import discord
from discord import app_commands
from discord.app_commands import Range

from bot import replies
from bot.actions import Commands, footer, footer_options, pressed_embed
from bot.commands import scheme as scheme_command
from bot.render.markdown import escape, unescape
from bot.render.theme import ACCENT
from bot.replies import Button, Reply, is_private, member, services
from core.generator.request import LINES, LONGEST_LINE, LONGEST_WORDS, SYLLABLES, BarsRequest


@app_commands.command(description="Write a couplet, or up to 16 lines")
@app_commands.describe(
    end="The last word or phrase",
    about="A word to work in",
    answer="Your line; I write the next",
    punchline="Your line; I write the set-up",
    lines="How many lines",
    scheme="A rhyme scheme, such as ABAB",
    syllables="Syllables in each line",
    private="Show the answer only to you",
)
async def bars(
    interaction: discord.Interaction,
    end: Range[str, 1, LONGEST_WORDS] | None = None,
    about: Range[str, 1, LONGEST_WORDS] | None = None,
    answer: Range[str, 1, LONGEST_LINE] | None = None,
    punchline: Range[str, 1, LONGEST_LINE] | None = None,
    lines: Range[int, LINES[0], LINES[1]] | None = None,
    scheme: Range[str, 1, 40] | None = None,
    syllables: Range[int, SYLLABLES[0], SYLLABLES[1]] | None = None,
    private: bool = False,
) -> None:
    await _write(
        interaction, BarsRequest(end, about, answer, punchline, lines, scheme, syllables), private
    )


async def again(interaction: discord.Interaction) -> None:
    await _write(
        interaction, BarsRequest.from_text(footer_options(interaction)), is_private(interaction)
    )


async def on_rhyme(interaction: discord.Interaction) -> None:
    """The button under /rhyme's answer."""
    options = footer_options(interaction)
    await _write(
        interaction, BarsRequest(options["word"], options.get("about")), is_private(interaction)
    )


async def show_rhymes(interaction: discord.Interaction) -> None:
    verse = unescape(pressed_embed(interaction).description or "")
    await scheme_command.label(interaction, verse, "sound", private=is_private(interaction))


async def _write(interaction: discord.Interaction, request: BarsRequest, private: bool) -> None:
    engine, who = services(interaction).engine, member(interaction)

    def work() -> Reply:
        lines = engine.bars(request, engine.audience(who))
        embed = discord.Embed(colour=ACCENT, description="\n".join(map(escape, lines)))
        embed.set_footer(text=footer(asdict(request)) or None)
        again_button = Button("Again", "bars", discord.ButtonStyle.primary)
        return Reply(embeds=[embed], buttons=[again_button, Button("Show rhymes", "bars-rhymes")])

    await replies.answer(interaction, services(interaction).lanes.bars, work, private=private)


COMMANDS: Commands = (bars,)
ACTIONS = {"bars": again, "bars-on": on_rhyme, "bars-rhymes": show_rhymes}
