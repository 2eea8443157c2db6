"""The sibling views within one part of the dashboard."""

from typing import Any

from dash import dcc, html, set_props

from plantar_dash.web import roles
from plantar_dash.web.components import basis, ui
from plantar_dash.workflows.roster import Member

_VIEWS = {
    "Preprocessing": {
        "/preprocessing": "Traces",
        "/preprocessing/sensors": "Sensors and mask",
        "/preprocessing/correct": "Correct",
    },
    "Clustering": {
        "/clustering": "Find profiles",
        "/clustering/methods": "Compare methods",
        "/clustering/groups": "Compare groups",
        "/clustering/saved": "Saved analyses",
    },
    "Profiles": {
        "/profiles": "Profiles",
        "/profiles/trust": "Can they be trusted?",
        "/profiles/working": "How they were found",
        "/profiles/release": "Pressure release",
    },
    "Participants": {
        "/participants": "People",
        "/participants/sessions": "Sessions",
        "/participants/log": "Corrections",
    },
    "Sensors": {"/sensors": "Which sensors to keep", "/sensors/groups": "Groups of sensors"},
    "Gait": {"/gait": "Models", "/gait/identification": "Identification", "/gait/steps": "A person's steps"},
    "Temperature": {
        "/temperature": "Groups",
        "/temperature/person": "A person",
        "/temperature/classification": "Classification",
        "/temperature/outlines": "Outlines",
        "/temperature/insoles": "Insoles",
    },
    "Sway": {
        "/sway/conditions": "Conditions",
        "/sway": "Patterns",
        "/sway/differences": "Differences",
        "/sway/indices": "Indices",
        "/sway/trials": "Trials",
    },
    "Admin": {"/admin": "Audit trail", "/admin/accounts": "Accounts"},
    "Participant": {
        "/participants/person": "Feet",
        "/participants/person/follow-up": "Follow-up and footwear",
        "/participants/person/details": "Details and withdrawal",
    },
}


def _part(path: str) -> str:
    return next(part for part, views in _VIEWS.items() if path in views)


def _links(path: str, kept: dict[str, Any]) -> list[dcc.Link]:
    return [
        dcc.Link(name, href=ui.address(view, **kept), className="segment" + " chosen" * (view == path))
        for view, name in _VIEWS[_part(path)].items()
        if roles.may_open(view)
    ]


def keep(path: str, **settings: Any) -> None:
    """From a callback: these settings go into the address, and stay when the user turns to a sibling view."""
    ui.show_address(path, **settings)
    set_props("views", {"children": _links(path, settings)})


def page(
    path: str, *content: Any, title: str = "", synthetic: bool = False, middle: Any = None, **kept: Any
) -> list[Any]:
    """A page with its sibling views as tabs. Their addresses have `kept`, such as the analysis being shown."""
    part = _part(path)
    views = html.Nav(_links(path, kept), "views", className="segments", **ui.attributes(aria_label=f"Views of {part}"))
    return ui.page(title or part, *content, synthetic=synthetic, beside=html.Div([middle, views], className="tools"))


def person_page(path: str, member: Member, *content: Any) -> list[Any]:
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
    )
