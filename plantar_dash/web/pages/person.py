"""One participant: risk first, then both feet, their profiles, their load, and notes."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash import analyses
from plantar_dash.analyses.person import sections as about
from plantar_dash.analyses.person.visits import (
    VisitView,
    main_visit,
    similar_feet,
    view_visits,
    visits,
    volunteer_range,
)
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.references import usable_analyses
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.study import notes
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, forms, roles, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/person"
_LONGEST_NOTE = 600


def _similar(view: VisitView) -> html.Section | None:
    if not (reference := view.reference):
        return None
    rows = [
        [
            about.side_of(foot).capitalize(),
            cards.foot_link(reference, other),
            reference.person(other).group,
            f"{gap:.2f}",
        ]
        for foot in view.feet
        for other, gap in similar_feet(foot, reference)
    ]
    return ui.card(
        "Most similar feet",
        ui.table(["To the", "Foot", "Group", "Distance"], rows, 3),
        ui.caption("By load per region (rpp)."),
    )


def _draft_name(handle: str) -> str:
    return f"note on {handle}"


def _next_step(view: VisitView) -> dcc.Link | None:
    if view.withdrawn:
        return dcc.Link("Saved analyses", href="/clustering/saved")
    if view.reference is None:
        return dcc.Link("Find profiles", href=ui.address("/clustering", like=view.visit.id))
    return None


def _notes(study: Study, member: Member) -> html.Section:
    written = [
        html.Div(
            [
                html.P([html.B(ui.moment(note.at)), html.Br(), note.text], className="mb-0 note"),
                ui.for_staff(ui.confirmed_button("Delete", {"delete-note": note.id}, "Delete this note?")),
            ],
            className="footer profile-row flex-nowrap",
        )
        for note in notes.of_participant(study, member.key)
    ]
    draft = forms.Draft(_draft_name(member.handle))
    box = ui.field("New note", draft.keep(dbc.Textarea(id="note", value="", rows=2, maxlength=_LONGEST_NOTE)))
    return ui.card("Notes", ui.for_staff([box, ui.small_button("Add the note", "add-note")]), *written)


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    risk, own = sections.facts(about.risk_facts(member.person)), dcc.Store("person", data=member.handle)
    companions = [
        sections.card(added.section, ui.go("More", ui.address(added.path, person=member.handle), primary=False))
        for analysis in analyses.by_name().values()
        if (added := analysis.person_section(study, member))
    ]
    if not (every := visits(member)):
        report = ui.download("Report", ui.address("/download/participant.html", person=member.handle))
        words = "Their recordings are missing or left out; Sessions shows which."
        nothing = ui.empty("inbox", "No recording to show", words, ui.go("See the sessions", "/participants/sessions"))
        return tabs.person_page(
            PATH,
            member,
            risk,
            *([html.P(report), *companions] if companions else [nothing]),
            _notes(study, member),
            own,
        )
    visit = main_visit(study, every, controls.whole_number(query, "visit"))
    (view,) = view_visits(study, [visit], controls.whole_number(query, "analysis"))
    usable = {str(stored.id): stored.title for stored in usable_analyses(study, visit.set)}
    chosen = {"visit": visit.id, "analysis": view.stored and view.stored.id}
    tools = [
        ui.view_choice("visit", "Session", {str(v.id): str(v) for v in every[::-1]}, str(visit.id))
        if len(every) > 1
        else None,
        ui.view_choice("analysis", "Profiles", usable, str(chosen["analysis"])) if len(usable) > 1 else None,
        ui.download("Report", ui.address("/download/participant.html", person=member.handle, **chosen)),
    ]
    compared = [
        about.reference_words(view),
        " ",
        _next_step(view),
    ]
    detail = (
        [about.regions_section(view, volunteer_range(study, view, member.key)), about.load_section(view)]
        if view.feet
        else []
    )
    return tabs.person_page(
        PATH,
        member,
        risk,
        ui.finding(about.headline(view), compared),
        sections.card(about.feet_section(view, "medoid"), tools),
        *map(sections.card, detail),
        *companions,
        html.Div([_similar(view), _notes(study, member)], className="columns"),
        own,
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Input("add-note", "n_clicks"), State("person", "data"), State("note", "value"), prevent_initial_call=True
    )
    @roles.staff
    def add_note(_clicks: int, handle: str, text: str | None) -> None:
        if not 0 < len(text := (text or "").strip()) <= _LONGEST_NOTE:
            raise Refused(f"Write a note of up to {_LONGEST_NOTE} characters first.")
        notes.add(study, member_at(study, handle).key, text)
        ui.refresh("The note is saved.", settled=[_draft_name(handle)])

    @app.callback(Input({"delete-note": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.staff
    def delete_note(_confirmed: list[int | None]) -> None:
        if button := ui.clicked():
            notes.delete(study, button["delete-note"])
            ui.refresh("The note is deleted.")
