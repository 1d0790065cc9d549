"""How every interaction is answered: in time, off the loop, and privately if it fails."""

import asyncio
import io
import logging
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import discord

from bot.lanes import BusyError, Lane
from bot.render.markdown import code_block, escape_outside_code
from bot.services import Services
from core.audience import Member
from core.errors import BarsmithError, ModelFileError, StorageError

log = logging.getLogger(__name__)

_PATIENCE = 0.2  # Seconds to wait for an answer before showing "thinking".


class Button(NamedTuple):
    label: str
    action: str  # Its custom id; see bot.actions.
    style: discord.ButtonStyle = discord.ButtonStyle.secondary


class Attachment(NamedTuple):
    name: str
    data: bytes
    alt: str | None = None


@dataclass(frozen=True)
class Reply:
    """One message, as plain data that a worker thread can build."""

    text: str | None = None
    embeds: Sequence[discord.Embed] = ()
    buttons: Sequence[Button] = ()
    attachment: Attachment | None = None

    def arguments(self, files: str = "files") -> dict[str, Any]:
        view = discord.ui.View()
        for label, action, style in self.buttons:
            view.add_item(discord.ui.Button(label=label, custom_id=action, style=style))
        view.stop()  # discord.py keeps no finished view; bot.actions answers the buttons.
        sent = self.attachment
        attached = (
            [discord.File(io.BytesIO(sent.data), sent.name, description=sent.alt)] if sent else []
        )
        return {"content": self.text, "embeds": list(self.embeds), "view": view, files: attached}


def services(interaction: discord.Interaction) -> Services:
    return cast(Services, cast(Any, interaction.client).services)


def member(interaction: discord.Interaction) -> Member:
    return Member(interaction.user.id, interaction.guild_id)


def is_private(interaction: discord.Interaction) -> bool:
    """Whether a pressed button is on a message that only its presser sees."""
    return bool(interaction.message and interaction.message.flags.ephemeral)


async def answer(
    interaction: discord.Interaction,
    lane: Lane,
    work: Callable[[], Reply | list[Reply]],
    *,
    private: bool,
    in_place: bool = False,
) -> None:
    """Do `work` in a lane and send what it returns. `in_place` rewrites the button's message."""
    job, response = lane.submit(interaction.user.id, work), interaction.response
    await asyncio.wait([job], timeout=_PATIENCE)
    if not job.done():
        await response.defer(ephemeral=private, thinking=not in_place)
        interaction.extras["placeholder"] = None if in_place else "private" if private else "public"
    result = await job
    first, *more = result if isinstance(result, list) else [result]
    if response.is_done():
        await interaction.edit_original_response(**first.arguments("attachments"))
    elif in_place:
        await response.edit_message(**first.arguments("attachments"))
    else:
        await response.send_message(**first.arguments(), ephemeral=private)
    interaction.extras["placeholder"] = None
    for reply in more:
        await interaction.followup.send(**reply.arguments(), ephemeral=private)


async def report(interaction: discord.Interaction, error: BaseException) -> None:
    """Tell the user, and nobody else, what went wrong. A verse that they sent comes back with it."""
    if isinstance(error, BarsmithError):
        text = str(error)
        interaction.extras["outcome"] = "busy" if isinstance(error, BusyError) else "refused"
        if isinstance(error, StorageError | ModelFileError):
            log.error("%s", error)
        if isinstance(error, ModelFileError):
            text = "One of my model files is damaged; the bot's operator has to replace it."
    else:
        text = "Something went wrong on my side. Try again, and see `/help` if it keeps happening."
        interaction.extras["outcome"] = "failed"
        # Not the error's message, which may quote what the user typed.
        frames = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s while answering a command:\n%s", type(error).__name__, frames)
    reply = Reply(escape_outside_code(text))
    if verse := interaction.extras.get("verse"):
        reply = Reply(f"{reply.text} Here is your text back.", **verse_back(verse))
    try:
        await _send_privately(interaction, reply)
    except discord.HTTPException as refusal:
        log.warning("Discord would not take an error reply (code %d).", refusal.code)


def verse_back(verse: str) -> dict[str, Any]:
    """A verse to read in the reply, and exactly as typed in a file."""
    shown = discord.Embed(description=code_block(verse, 4096))
    return {
        "embeds": [shown],
        "attachment": Attachment("verse.txt", verse.encode(errors="replace")),
    }


async def _send_privately(interaction: discord.Interaction, reply: Reply) -> None:
    placeholder = interaction.extras.get("placeholder")
    if not interaction.response.is_done():
        await interaction.response.send_message(**reply.arguments(), ephemeral=True)
    elif placeholder == "private":
        await interaction.edit_original_response(**reply.arguments("attachments"))
    else:
        if placeholder:  # A followup would fill it, in public.
            await interaction.delete_original_response()
        await interaction.followup.send(**reply.arguments(), ephemeral=True)
