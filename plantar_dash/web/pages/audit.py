"""The audit trail, for admins."""

from typing import Any

from dash import Dash, Input, dcc, html

from plantar_dash.pipeline import erasure
from plantar_dash.pipeline.roster import Member, member_at, roster
from plantar_dash.present.audit import audit_table
from plantar_dash.present.table import Table
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, tabs, ui
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages.details import erasing

PATH = "/admin"
ROLE = "admin"
_PER_PAGE = 500
_EVERYBODY = "all"
_COLUMNS: dict[str, dict[str, Any]] = {
    "When (UTC)": {"minWidth": 165},
    "Who": {"minWidth": 140},
    "What": {"flex": 4},
    # A cell shows only its first few IDs, so a filter on its text would miss people.
    "Participants": {"flex": 3, "filter": False},
}


def _keys_of(member: Member, members: list[Member]) -> set[str]:
    """With any ID that their recordings had before a correction, unless that is somebody else's."""
    former = {entry.imported_as.key for entry in member.recordings if entry.imported_as}
    return {member.key} | (former - {other.key for other in members})


def _chooser(members: list[Member], departed: list[Member], handle: str) -> html.Div:
    choices = {_EVERYBODY: "All lines"} | {member.handle: member.person.id for member in members}
    choices |= {member.handle: f"{member.person.id} (no longer listed)" for member in departed}
    dropdown = dcc.Dropdown(ui.options(choices), handle, id="audit-person", clearable=False, maxHeight=360)
    name = html.Label("Participant", htmlFor="audit-person", className="view-choice")
    return html.Div([name, html.Div(dropdown, className="chooser")], className="tools")


def _erasing_departed(study: Study, member: Member) -> html.Section:
    return ui.card(
        f"Erase {member.person.id}",
        html.P("Their data were deleted, so they are no longer listed. The study still has their ID."),
        *erasing(study, member),
        dcc.Store("person", data=member.handle),
    )


def layout(study: Study, query: Query) -> list[Any]:
    members = roster(study)
    departed = erasure.departed_members(study)
    handle = query.get("person") or _EVERYBODY
    member = None if handle == _EVERYBODY else member_at(study, handle, also=departed)
    about = _keys_of(member, members) if member else None
    before = controls.whole_number(query, "before")
    table = audit_table(study, _PER_PAGE + 1, before, most_names=3, about=about)
    if not table.rows and not member and before is None:
        words = "Imports, corrections, exports, erasures and logins are listed here, with who made them."
        return tabs.page(PATH, ui.empty("journal-text", "Nothing has happened yet", words))

    rows = table.rows[:_PER_PAGE]
    has_earlier = len(table.rows) > _PER_PAGE
    tools: list[Any] = [_chooser(members, departed, handle)]
    if before is not None:
        tools.append(ui.go("Latest", ui.address(PATH, person=handle), primary=False))
    if has_earlier:
        tools.append(ui.go("Earlier", ui.address(PATH, person=handle, before=rows[-1][0]), primary=False))
    tools.append(ui.download("All as CSV", "/download/audit.csv"))
    shown = grid(Table(table.columns[1:], [row[1:] for row in rows]), "audit", columns=_COLUMNS, saveable=False)
    is_part = has_earlier or before is not None
    reach = "A participant is looked for in the whole trail. The columns' filters look only in the lines on this page."
    return tabs.page(
        PATH,
        ui.finding("Who did what, and when.", "Of an erased participant, only the fact that there was one remains."),
        ui.card(
            f"Lines about {member.person.id}, latest first" if member else "Latest first",
            shown,
            ui.caption(reach) if is_part else None,
            beside=tools,
        ),
        _erasing_departed(study, member) if member and member in departed else None,
    )


def register(app: Dash, _study: Study) -> None:
    @app.callback(Input("audit-person", "value"), prevent_initial_call=True)
    @roles.admin
    def choose(handle: str) -> None:
        ui.refresh(person=handle, before="")
