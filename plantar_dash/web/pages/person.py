"""One participant: risk first, then both feet, their profiles, their load, and notes."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash import analyses
from plantar_dash.analyses.person import sections as about
from plantar_dash.analyses.person.visits import (
    Visit,
    VisitView,
    main_visit,
    similar_feet,
    view_visits,
    visits,
    volunteer_range,
)
from plantar_dash.analyses.profiles.in_use import sets_with_profiles, usable_analyses
from plantar_dash.analyses.profiles.pages import cards, choosing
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


def _next_step(study: Study, view: VisitView) -> dcc.Link | html.Span | None:
    if view.withdrawn:
        return dcc.Link("Saved analyses", href="/clustering/saved")
    if view.against is None:
        return choosing.next_step(study, like=view.visit.entries[0])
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


def _profiles_choice(study: Study, view: VisitView) -> html.Label | None:
    offered = usable_analyses(study, view.visit.set)
    if view.against:
        offered.append(view.against.stored)
    choices = {str(stored.id): stored.title for stored in offered}
    if view.against is None:
        choices = {"none": "None in use", **choices}
    chosen = str(view.against.stored.id) if view.against else "none"
    return ui.view_choice("analysis", "Profiles", choices, chosen) if len(choices) > 1 else None


def _tools(study: Study, member: Member, every: list[Visit], view: VisitView) -> list[html.Label | html.A | None]:
    sessions = {str(visit.id): str(visit) for visit in reversed(every)}
    report = ui.address(
        "/download/participant.html",
        person=member.handle,
        visit=view.visit.id,
        analysis=view.against.stored.id if view.against else None,
    )
    return [
        ui.view_choice("visit", "Session", sessions, str(view.visit.id)) if len(every) > 1 else None,
        _profiles_choice(study, view),
        ui.download("Report", report),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    risk = sections.facts(about.risk_facts(member.person))
    whose_page = dcc.Store("person", data=member.handle)
    companions = []
    for analysis in analyses.by_name().values():
        if added := analysis.person_section(study, member):
            more = ui.go("More", ui.address(added.path, person=member.handle), primary=False)
            companions.append(sections.card(added.section, more))
    if not (every := visits(member)):
        report = ui.download("Report", ui.address("/download/participant.html", person=member.handle))
        words = "Their recordings are missing or left out; Sessions shows which."
        nothing = ui.empty("inbox", "No recording to show", words, ui.go("See the sessions", "/participants/sessions"))
        content = [html.P(report), *companions] if companions else [nothing]
        return tabs.person_page(PATH, member, risk, *content, _notes(study, member), whose_page)

    visit = main_visit(every, sets_with_profiles(study), controls.whole_number(query, "visit"))
    (view,) = view_visits(study, [visit], controls.whole_number(query, "analysis"))
    details = []
    if view.feet:
        details.append(about.regions_section(view, volunteer_range(study, view, member.key)))
        details.append(about.load_section(view))
    return tabs.person_page(
        PATH,
        member,
        risk,
        ui.finding(about.headline(view), [about.reference_words(view), " ", _next_step(study, view)]),
        sections.card(about.feet_section(view, typical_foot="medoid"), _tools(study, member, every, view)),
        *map(sections.card, details),
        *companions,
        html.Div([_similar(view), _notes(study, member)], className="columns"),
        whose_page,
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
