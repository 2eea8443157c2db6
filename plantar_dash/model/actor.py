"""Who is at work. Each request, job and command says so once, and the study records it with what they do."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

Role = Literal["viewer", "staff", "admin"]
ROLES: dict[Role, str] = {
    "viewer": "looks, and runs and saves analyses",
    "staff": "also changes recordings and participants",
    "admin": "also erases, and manages accounts",
}


@dataclass(frozen=True)
class Actor:
    """An account's name has no brackets, so it can never pass for the two below."""

    name: str
    role: Role

    @property
    def owner(self) -> str:
        """Whose jobs, uploads and analyses are theirs. The two without an account are one and the same person."""
        return "" if self.name.startswith("(") else self.name

    def may_act_as(self, role: Role) -> bool:
        return list(ROLES).index(self.role) >= list(ROLES).index(role)


# Whoever can run a command on the study's folder, or has the launch link, can do anything with it.
COMMAND_LINE = Actor("(command line)", "admin")
LAUNCH_LINK = Actor("(launch link)", "admin")
ACTOR = ContextVar("actor", default=COMMAND_LINE)
