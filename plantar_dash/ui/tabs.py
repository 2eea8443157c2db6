"""The sibling views within one part of the dashboard."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from dash import dcc, html, set_props

from plantar_dash.pipeline.roster import Member
from plantar_dash.ui import addresses, basis, navigation, ui

_WHO = ContextVar[navigation.Query]("who")


@contextmanager
def following(query: navigation.Query) -> Iterator[None]:
    """While a page is drawn: its tabs keep the person and the visit of the address, even if it shows neither."""
    before = _WHO.set({name: query[name] for name in ("person", "visit") if name in query})
    try:
        yield
    finally:
        _WHO.reset(before)


def _links(path: str, kept: dict[str, Any]) -> list[dcc.Link]:
    part = navigation.part_at(path)
    apart = {page.PATH for page in part.apart}
    links = []
    for name, tab in part.tabs.items():
        is_open = path == tab.PATH
        settings = dict(_WHO.get({}))
        if is_open or not apart & {path, tab.PATH}:
            settings |= {setting: value for setting, value in kept.items() if value is not None}
        if navigation.may_open(tab.PATH):
            look = "segment chosen" if is_open else "segment"
            links.append(dcc.Link(name, href=ui.address(tab.PATH, **settings), className=look))
    return links


def keep(path: str, **settings: Any) -> None:
    """From a callback: these settings go into the address, and stay when the user turns to a sibling view."""
    addresses.show(path, **settings)
    set_props("views", {"children": _links(path, settings)})


def page(
    path: str, *content: Any, title: str = "", synthetic: bool = False, middle: Any = None, **kept: Any
) -> list[Any]:
    """A page with its sibling views as tabs. Their addresses have `kept`, such as the analysis being shown."""
    part = navigation.part_at(path)
    label = ui.attributes(aria_label=f"Views of {part.title}")
    views = html.Nav(_links(path, kept), "views", className="segments", **label) if len(part.tabs) > 1 else None
    return ui.page(
        title or part.title, *content, synthetic=synthetic, beside=html.Div([middle, views], className="tools")
    )


def person_page(path: str, member: Member, *content: Any, visit: str | None = None) -> list[Any]:
    """A `visit` that the user chose stays chosen on the other tabs."""
    stopped = ui.notice("This participant has withdrawn, and is left out of new analyses.", "warning")
    synthetic = any(entry.set.synthetic for entry in member.recordings)
    return page(
        path,
        stopped if member.person.withdrawn else None,
        *content,
        basis.person(member),
        title=member.person.id,
        synthetic=synthetic,
        person=member.handle,
        visit=visit,
    )
