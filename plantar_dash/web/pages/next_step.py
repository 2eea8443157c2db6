"""Where to go from Overview or an upload, while the study is too small for profiles or one person has been added."""

from collections.abc import Sequence

from dash import dcc, html

from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.study.store import Study
from plantar_dash.ui import ui

# By kind of recording, in the order of preference.
_OWN_PAGES = {
    "pressure": "/participants/person",
    "thermogram": "/temperature/person",
    "sway": "/sway/trials",
    "steps": "/gait/steps",
}


def recorded(study: Study) -> list[Member]:
    return [member for member in roster(study) if member.recordings and not member.person.withdrawn]


def to_person(entries: Sequence[Entry], member: Member) -> dcc.Link | html.Span | None:
    """To the page that shows these recordings of theirs."""
    kinds = {entry.kind for entry in entries}
    path = next(path for kind, path in _OWN_PAGES.items() if kind in kinds)
    return ui.go("See their results", ui.address(path, person=member.handle))


def without_cohort(study: Study) -> dcc.Link | html.Span | None:
    """None once there are people enough to look for profiles."""
    members = recorded(study)
    if len(members) == 1:
        return to_person(members[0].recordings, members[0])
    if 0 < sum(bool(member.entries) for member in members) < LEAST_PEOPLE:
        return ui.go("See who is recorded", "/participants")
    return None
