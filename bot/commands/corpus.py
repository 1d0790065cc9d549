"""/corpus: what has been learned, and members' own verses."""

import asyncio
from collections.abc import Callable

import discord
from discord import app_commands

from bot.render import corpus as words
from bot.render.markdown import clip, escape
from bot.render.theme import ACCENT
from bot.replies import Attachment, Button, Reply, answer, member, services
from core.corpus import erasure, verses
from core.corpus.database import Store
from core.errors import InputError

LISTED = 25

corpus = app_commands.Group(name="corpus", description="What I have learned, and your own verses")


async def privately(
    interaction: discord.Interaction, work: Callable[[Store], Reply], *, in_place: bool = False
) -> None:
    shared = services(interaction)
    await answer(
        interaction,
        shared.lanes.corpus,
        lambda: work(shared.store),
        private=True,
        in_place=in_place,
    )


@corpus.command(description="How big the corpus is, what I have learned and when")
async def stats(interaction: discord.Interaction) -> None:
    shared, who = services(interaction), member(interaction)

    def work() -> Reply:
        found = shared.engine.stats(shared.engine.audience(who))
        lines = words.stats_lines(found, shared.due_at("labeler"), lambda time: f"<t:{time:.0f}:R>")
        return Reply(
            embeds=[discord.Embed(colour=ACCENT, title="Corpus", description="\n".join(lines))]
        )

    await answer(interaction, shared.lanes.corpus, work, private=False)


@corpus.command(description="List the verses that you have contributed")
async def mine(interaction: discord.Interaction) -> None:
    def work(store: Store) -> Reply:
        own = _own(store, interaction.user.id)
        rows = [escape(words.summary(verse)) for verse in own[-LISTED:]]
        more = f" The latest {LISTED} are below; `/corpus export` has them all." * (
            len(own) > LISTED
        )
        embed = discord.Embed(colour=ACCENT, description="\n".join(rows))
        return Reply(f"You have contributed {words.counted(len(own), 'verse')}.{more}", [embed])

    await privately(interaction, work)


@corpus.command(description="Download your verses")
async def export(interaction: discord.Interaction) -> None:
    def work(store: Store) -> Reply:
        text = words.export(_own(store, interaction.user.id))
        return Reply(
            "Your verses, as you typed them.", attachment=Attachment("my-verses.txt", text.encode())
        )

    await privately(interaction, work)


@corpus.command(description="Delete one of your verses")
@app_commands.describe(verse="Its number, from /corpus mine")
async def delete(interaction: discord.Interaction, verse: int) -> None:
    def work(store: Store) -> Reply:
        chosen = [own for own in _own(store, interaction.user.id) if own.id == verse]
        if not chosen:
            raise InputError(f"You have no verse {verse}; `/corpus mine` lists yours.")
        button = Button("Delete it", f"delete:{verse}", discord.ButtonStyle.danger)
        return Reply(f"Delete this for good?\n{escape(words.summary(chosen[0]))}", buttons=[button])

    await privately(interaction, work)


@delete.autocomplete("verse")
async def own_verses(
    interaction: discord.Interaction, typed: str
) -> list[app_commands.Choice[int]]:
    own = await asyncio.to_thread(
        verses.by_author, services(interaction).store, interaction.user.id
    )
    choices = [
        app_commands.Choice(name=clip(words.summary(verse), 100), value=verse.id) for verse in own
    ]
    return [choice for choice in choices if str(typed).lower() in choice.name.lower()][-LISTED:]


@corpus.command(description="Delete all your verses, on every server")
async def forget(interaction: discord.Interaction) -> None:
    def work(store: Store) -> Reply:
        count = words.counted(len(_own(store, interaction.user.id)), "verse")
        button = Button("Delete everything", "forget", discord.ButtonStyle.danger)
        return Reply(
            f"Delete your {count} for good? `/corpus export` saves a copy first.", buttons=[button]
        )

    await privately(interaction, work)


async def confirmed(interaction: discord.Interaction, verse: str | None = None) -> None:
    """Only ever the presser's own verses, whoever the button was made for."""

    def work(store: Store) -> Reply:
        user = interaction.user.id
        erased = (
            erasure.delete_own(store, user, int(verse)) if verse else erasure.forget(store, user)
        )
        return Reply(words.erased_sentence(erased))

    await privately(interaction, work, in_place=True)


def _own(store: Store, user: int) -> list[verses.Verse]:
    if own := verses.by_author(store, user):
        return own
    raise InputError("I hold no verses of yours; `/contribute` adds one.")


COMMANDS = (corpus,)
ACTIONS = {"delete": confirmed, "forget": confirmed}
