"""/admin: for members with Manage Server, acting on their own server."""

import discord
from discord import app_commands

from bot.commands.corpus import privately
from bot.render import corpus as words
from bot.render.markdown import code_block, escape
from bot.render.theme import ACCENT
from bot.replies import Button, Reply
from core.audience import Member
from core.corpus import erasure, runs, servers, verses
from core.corpus.database import Store
from core.errors import RefusedError

admin = app_commands.Group(
    name="admin",
    description="Run Barsmith on this server",
    default_permissions=discord.Permissions(manage_guild=True),
    allowed_contexts=app_commands.AppCommandContext(
        guild=True, dm_channel=False, private_channel=False
    ),
    allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
)


def _managed(interaction: discord.Interaction) -> int:
    """The server's id. Checked here each time, because a server can show /admin to anyone."""
    allowed = interaction.permissions.manage_guild or interaction.permissions.administrator
    if interaction.guild_id is None or not allowed:
        raise RefusedError("Only members with the Manage Server permission can do that.")
    return interaction.guild_id


@admin.command(description="Show or change this server's settings")
@app_commands.describe(
    profanity="Whether /rhyme and /bars may use profanity; slurs are always out",
    contributions="Take verses at once (on), hold them for /admin review, or refuse them (off)",
)
async def settings(
    interaction: discord.Interaction,
    profanity: bool | None = None,
    contributions: servers.Contributions | None = None,
) -> None:
    server = _managed(interaction)

    def work(store: Store) -> Reply:
        now = servers.configure(store, server, profanity=profanity, contributions=contributions)
        return Reply(
            f"Profanity: {'allowed' if now.profanity else 'off'}\nContributions: {now.contributions}"
        )

    await privately(interaction, work)


@admin.command(description="Approve or reject the verses held for review")
async def review(interaction: discord.Interaction) -> None:
    server = _managed(interaction)
    await privately(interaction, lambda store: _next_held(store, server))


async def decided(interaction: discord.Interaction, decision: str, verse: str) -> None:
    server = _managed(interaction)

    def work(store: Store) -> Reply:
        done = (servers.approve if decision == "approve" else erasure.reject)(
            store, server, int(verse)
        )
        outcome = (
            f"is {'approved' if decision == 'approve' else 'rejected'}"
            if done
            else "was no longer waiting"
        )
        return _next_held(store, server, f"Verse {verse} {outcome}. ")

    await privately(interaction, work, in_place=True)


def _next_held(store: Store, server: int, news: str = "") -> Reply:
    held = verses.on_server(store, server, pending=True)
    if not held:
        return Reply(f"{news}No verses are waiting for review.")
    verse = held[0]
    return Reply(
        f"{news}{words.counted(len(held), 'verse')} waiting. Verse {verse.id}, from {_mention(verse)}:",
        [discord.Embed(colour=ACCENT, description=code_block(verse.typed, 4096))],
        [
            Button("Approve", f"review:approve:{verse.id}", discord.ButtonStyle.success),
            Button("Reject", f"review:reject:{verse.id}", discord.ButtonStyle.danger),
        ],
    )


@admin.command(
    description="Remove a verse, or a member's verses, from this server; with no option, list them"
)
@app_commands.describe(
    verse="A verse's number", member="Remove every verse that this member sent here"
)
async def remove(
    interaction: discord.Interaction, verse: int | None = None, member: discord.User | None = None
) -> None:
    server, user = _managed(interaction), member.id if member else None

    def work(store: Store) -> Reply:
        if verse is not None:
            return Reply(
                words.erased_sentence(
                    erasure.remove_from_server(store, server, verse=verse, user=user)
                )
            )
        found = verses.on_server(store, server, user=user)
        if not found:
            return Reply("This server has no such verses.")
        rows = [f"{_mention(one)} {escape(words.summary(one))}" for one in found[-20:]]
        embeds = [discord.Embed(colour=ACCENT, description="\n".join(rows))]
        if user is None:
            return Reply(
                "The latest verses sent here. Name a `verse` or a `member` to remove.", embeds
            )
        button = Button("Remove them", f"remove:{user}", discord.ButtonStyle.danger)
        return Reply(f"Remove {words.counted(len(found), 'verse')} for good?", embeds, [button])

    await privately(interaction, work)


async def removal_confirmed(interaction: discord.Interaction, user: str) -> None:
    server = _managed(interaction)

    def work(store: Store) -> Reply:
        return Reply(
            words.erased_sentence(
                erasure.remove_from_server(store, server, verse=None, user=int(user))
            )
        )

    await privately(interaction, work, in_place=True)


@admin.command(description="Stop a member from contributing on this server")
@app_commands.describe(member="Who", undo="Let them contribute again")
async def block(interaction: discord.Interaction, member: discord.User, undo: bool = False) -> None:
    who = Member(member.id, _managed(interaction))

    def work(store: Store) -> Reply:
        servers.set_blocked(store, who, not undo)
        if undo:
            return Reply(f"{member.mention} can contribute here again.")
        return Reply(
            f"{member.mention} can no longer contribute here. `/admin remove` takes out what they sent."
        )

    await privately(interaction, work)


@admin.command(description="Learn from new verses now, without waiting for the schedule")
async def retrain(interaction: discord.Interaction) -> None:
    server = _managed(interaction)

    def work(store: Store) -> Reply:
        runs.request(store, server)
        return Reply(
            "If there is anything new to learn, a run starts in a few seconds. `/corpus stats` shows how it went."
        )

    await privately(interaction, work)


def _mention(verse: verses.Verse) -> str:
    return f"<@{verse.author.user}>" if verse.author else "an import"


COMMANDS = (admin,)
ACTIONS = {"review": decided, "remove": removal_confirmed}
