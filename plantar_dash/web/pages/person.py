"""One participant: both feet with their findings and profiles beside them, then their load and notes."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash import analyses
from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.findings.pages import lists as findings
from plantar_dash.analyses.person import pressure
from plantar_dash.analyses.person import sections as about
from plantar_dash.analyses.person.history import risk_facts
from plantar_dash.analyses.person.opening import opening_sentences
from plantar_dash.analyses.person.regions import regions_section
from plantar_dash.analyses.person.views import (
    PersonView,
    VisitView,
    side_word,
    similar_feet,
    view_person,
)
from plantar_dash.analyses.person.visits import Visit, visit_titles, visits
from plantar_dash.analyses.person.volunteers import visit_and_range
from plantar_dash.analyses.profiles.in_use import usable_analyses
from plantar_dash.analyses.profiles.pages import cards, choosing
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.present.document import Picture, Section
from plantar_dash.study import notes
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, forms, roles, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/person"
_LONGEST_NOTE = 600
_PICTURE_PX = 430
_PROFILE_PX = 130
_MATCHING = (
    "Each picture is a profile's most typical foot (medoid), in relative pressure. A foot gets the profile whose "
    "pattern of load is nearest to its own. A distance of 0 is the same pattern."
)


def _similar(view: VisitView, own_key: str) -> html.Section | None:
    if not (reference := view.reference):
        return None
    rows = [
        [
            side_word(foot.side).capitalize(),
            cards.foot_link(reference, other),
            reference.person(other).group,
            f"{gap:.2f}",
        ]
        for foot in view.feet
        for other, gap in similar_feet(foot, own_key, reference)
    ]
    return ui.card(
        "Most similar feet",
        ui.table(["To the", "Foot", "Group", "Difference"], rows, 3),
        ui.caption("By the pattern of load over the regions. A difference of 0 is the same pattern."),
    )


def _draft_name(handle: str) -> str:
    return f"note on {handle}"


def _next_step(study: Study, view: VisitView) -> dcc.Link | html.Span | None:
    if view.withdrawn:
        return dcc.Link("Saved analyses", href="/clustering/saved")
    if view.against is None and not view.visit.set.is_one_force:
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


def visit_choice(every: list[Visit], shown: Visit) -> html.Label | None:
    latest_first = dict(reversed(visit_titles(every).items()))
    return ui.view_choice("visit", "Session", latest_first, shown.key) if len(every) > 1 else None


def _report_link(member: Member, view: PersonView, visit_name: str | None) -> html.A:
    against = view.profiled.against
    analysis_id = against.stored.id if against else None
    address = ui.address("/download/participant.html", person=member.handle, visit=visit_name, analysis=analysis_id)
    return ui.download("Report", address)


def _finding(study: Study, member: Member, view: PersonView) -> html.Div:
    raised = attention.of_member(study, member).raised
    headline, *details = opening_sentences(view, [one.finding for one in raised])
    return ui.finding(headline, " ".join(details))


def _picture(picture: Picture | None) -> html.Div | None:
    return html.Div(sections.content(Section("Pressure", pictures=[[picture]]))) if picture else None


def _hot_spots(view: VisitView) -> html.Div | None:
    table = pressure.hot_spot_table(view)
    if table is None:
        return None
    rows = [[ui.badge(cell, "danger") if cell == pressure.OVER_LIMIT else cell for cell in row] for row in table.rows]
    return html.Div(ui.table(table.columns, rows), className="hot-spots")


def _profile(study: Study, view: PersonView) -> html.Section:
    profiled = view.profiled
    pictures = about.profile_pictures(profiled, "medoid", _PROFILE_PX)
    source = "" if profiled is view.shown else f"From {profiled.visit}. "
    return ui.card(
        "Profile",
        html.P(about.profile_finding(profiled), className="profile-finding"),
        *sections.content(Section("Profile", pictures=[pictures] if pictures else [])),
        ui.caption(source, about.reference_words(profiled), " ", _next_step(study, profiled)),
        ui.quiet("How the match was made", _MATCHING, " ".join(about.match_details(profiled))) if pictures else None,
        beside=_profiles_choice(study, profiled),
        className="profile-beside",
    )


def _feet(view: PersonView, tools: list[Any]) -> html.Section:
    halves = [html.Div([_picture(pressure.visit_picture(one, _PICTURE_PX)), _hot_spots(one)]) for one in view.pictured]
    doubts = pressure.doubts(view.pictured)
    return ui.card(
        "Feet",
        ui.caption(" ".join(doubts)) if doubts else None,
        html.Div(halves, className="visits"),
        ui.caption(" ".join(pressure.picture_key(view.pictured))),
        beside=tools,
        className="feet",
    )


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    risk = html.Div(sections.facts(risk_facts(study, member)), className="risk")
    raised = findings.person_card(study, member)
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
        return tabs.person_page(PATH, member, risk, raised, *content, _notes(study, member), whose_page)

    visit_name = query.get("visit")
    view = view_person(study, every, visit_name, controls.whole_number(query, "analysis"))
    tools = [visit_choice(every, view.shown.visit), _report_link(member, view, visit_name)]
    details = []
    if view.shown.measured:
        details.append(pressure.measures_section(view.shown))
    if regions := regions_section(*visit_and_range(study, view, member.key)):
        details.append(regions)
    opening = [
        html.Div([_finding(study, member, view), _feet(view, tools)]),
        html.Div([raised, _profile(study, view)], className="beside-feet"),
    ]
    return tabs.person_page(
        PATH,
        member,
        risk,
        html.Div(opening, className="person-opening"),
        *map(sections.card, details),
        *companions,
        html.Div([_similar(view.profiled, member.key), _notes(study, member)], className="columns"),
        whose_page,
        visit=visit_name,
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
