"""Marks for the least role that a route or callback needs. One without a mark is refused to everybody."""

from collections.abc import Callable
from typing import Any, TypeVar

from plantar_dash.model.actor import ACTOR, Role
from plantar_dash.model.errors import Refused

F = TypeVar("F", bound=Callable[..., Any])
ANYONE = "anyone"


def _mark(role: str) -> Callable[[F], F]:
    def marked(function: F) -> F:
        function.__dict__["least_role"] = role
        return function

    return marked


anyone = _mark(ANYONE)
viewer = _mark("viewer")
staff = _mark("staff")
admin = _mark("admin")


def needed_by(function: object) -> Any:
    return getattr(function, "least_role", None)


def has(role: Role) -> bool:
    return ACTOR.get().may_act_as(role)


def refusal(role: Role) -> str:
    return f"This needs the role {role}, and yours is {ACTOR.get().role}. Ask an admin."


def require(role: Role) -> None:
    if not has(role):
        raise Refused(refusal(role))
