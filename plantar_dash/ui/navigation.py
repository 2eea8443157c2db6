"""The parts of the dashboard and their pages. The sidebar, the tabs and the roles of links all follow from these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, cast
from urllib.parse import urlsplit

from dash import Dash

from plantar_dash.model.actor import ACTOR, Role
from plantar_dash.study.store import Study

Query: TypeAlias = Mapping[str, str]


class Page(Protocol):
    """Usually a module. It may also have `ROLE`, the least role that opens it, and `register(app, study)`."""

    PATH: str

    def layout(self, study: Study, query: Query, /) -> list[Any]: ...


@dataclass(frozen=True)
class Part:
    """`tabs` has its pages by the words on their tabs. With an `icon`, the sidebar leads to the first of them.

    `more_pages` are reached by links alone. `callbacks` register what several of its pages share. Tabs keep the
    analysis that is open, except to and from the pages that stand `apart`, each of which has an analysis of its own.
    """

    title: str
    icon: str | None
    tabs: Mapping[str, Page]
    more_pages: Sequence[Page] = ()
    callbacks: Sequence[Callable[[Dash, Study], None]] = ()
    apart: Sequence[Page] = ()

    @property
    def path(self) -> str:
        return self.pages[0].PATH

    @property
    def pages(self) -> list[Page]:
        return [*self.tabs.values(), *self.more_pages]


# The app lists its parts here once, as it is imported.
PARTS: list[Part] = []


def pages() -> dict[str, Page]:
    return {page.PATH: page for part in PARTS for page in part.pages}


def part_at(path: str) -> Part:
    return next(part for part in PARTS if any(path == page.PATH for page in part.pages))


def least_role(page: Page | None) -> Role:
    return cast(Role, getattr(page, "ROLE", "viewer"))


def may_open(address: str) -> bool:
    return ACTOR.get().may_act_as(least_role(pages().get(urlsplit(address).path)))
