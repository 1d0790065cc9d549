"""/rhyme"""

from dataclasses import asdict

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.actions import Commands, footer, footer_options
from bot.render.markdown import clip, escape
from bot.render.rhymes import PAGE, legend, listed, sections
from bot.render.theme import ACCENT
from bot.replies import Button, Reply, answer, is_private, member, services
from core.rhymes.query import LONGEST_QUERY, MOST_SYLLABLES, RhymeKind, RhymeQuery, Rhymes

_PAGES = 10


@app_commands.command(description="Rhymes for a word or phrase: perfect, multi, slant and phrases")
@app_commands.describe(
    word="A word or phrase",
    syllables="Only rhymes with this many syllables",
    kind="Only this kind of rhyme",
    about="Put rhymes near this topic first",
    min_quality="How alike the sounds must be, from 0 to 1",
    private="Show the answer only to you",
)
async def rhyme(
    interaction: discord.Interaction,
    word: Range[str, 1, LONGEST_QUERY],
    syllables: Range[int, 1, MOST_SYLLABLES] | None = None,
    kind: RhymeKind | None = None,
    about: Range[str, 1, LONGEST_QUERY] | None = None,
    min_quality: Range[float, 0.0, 1.0] | None = None,
    private: bool = False,
) -> None:
    await _show(
        interaction, RhymeQuery(word, syllables, kind, about, min_quality), 0, private=private
    )


async def turn(interaction: discord.Interaction, page: str) -> None:
    query = RhymeQuery.from_text(footer_options(interaction))
    await _show(interaction, query, int(page), private=is_private(interaction), in_place=True)


async def _show(
    interaction: discord.Interaction,
    query: RhymeQuery,
    page: int,
    *,
    private: bool,
    in_place: bool = False,
) -> None:
    engine, who = services(interaction).engine, member(interaction)

    def work() -> Reply:
        return _reply(query, engine.rhyme(query, engine.audience(who), (page + 1) * PAGE + 1), page)

    await answer(
        interaction, services(interaction).lanes.rhyme, work, private=private, in_place=in_place
    )


def _reply(query: RhymeQuery, found: Rhymes, page: int) -> Reply:
    shown = found.rhymes[page * PAGE : (page + 1) * PAGE]
    parts = [
        f"**{escape(title)}**\n" + "\n".join(map(escape, listed(rhymes)))
        for title, rhymes in sections(found, shown)
    ]
    notes = [f"*{escape(note)}*" for note in [*found.notes, *legend(shown)]]
    embed = discord.Embed(
        colour=ACCENT, description="\n\n".join([*parts, *notes]) or "No more rhymes."
    )
    embed.set_author(
        name=clip(f"Rhymes for {query.word}", 230) + (f" (page {page + 1})" if page else "")
    )
    embed.set_footer(text=footer(asdict(query)))
    buttons = [Button("Back", f"rhymes:{page - 1}")] if page else []
    if len(found.rhymes) > (page + 1) * PAGE and page + 1 < _PAGES:
        buttons.append(Button("More", f"rhymes:{page + 1}"))
    return Reply(
        embeds=[embed],
        buttons=[*buttons, Button("Write bars on it", "bars-on", discord.ButtonStyle.primary)],
    )


COMMANDS: Commands = (rhyme,)
ACTIONS = {"rhymes": turn}
