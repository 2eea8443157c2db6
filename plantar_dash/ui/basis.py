"""Invisible marks of what a page rests on. assets/saving.js sends them along when a table or figure is saved."""

from collections.abc import Iterable

from dash import html

from plantar_dash.model.arrays import to_json
from plantar_dash.pipeline import exporting
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.store import Study
from plantar_dash.ui import ui


def _mark(basis: exporting.Basis, *, withdrawn: bool = False) -> html.Span:
    """The style sheet takes the buttons for saving away from what is withdrawn."""
    look = "basis-withdrawn" if withdrawn else ""
    return html.Span(hidden=True, className=look, **ui.attributes(data_basis=to_json(basis)))


def drawn_now(study: Study) -> html.Span:
    return _mark(exporting.Basis(stamp=exporting.consent_stamp(study)))


def analysis(study: Study, result_id: int) -> html.Span:
    return _mark(exporting.Basis(analysis=result_id), withdrawn=rests_on_withdrawn(study, result_id))


def person(member: Member) -> html.Span:
    return _mark(exporting.Basis(person=member.handle), withdrawn=member.person.withdrawn)


def people(members: Iterable[Member]) -> html.Span:
    """One mark for many who have not withdrawn."""
    return _mark(exporting.Basis(people=tuple(member.handle for member in members)))
