"""Who is asking, which decides what they may be offered."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Member:
    user: int
    server: int | None  # None in a DM.

    @property
    def scope(self) -> str:
        """Where a word that only this member used may be offered."""
        return f"user {self.user}" if self.server is None else f"server {self.server}"


TERMINAL = Member(0, None)


@dataclass(frozen=True)
class Audience:
    scope: str = TERMINAL.scope
    profanity: bool = False
