"""A participant's history: the sites to watch on each foot, and dated ulcers, amputations and reviews."""

import re
from datetime import date
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.person import history as about
from plantar_dash.model.clinic import EXTENTS, SITE_WORDS, Event, EventKind, Site, SiteKind
from plantar_dash.model.errors import Refused
from plantar_dash.model.places import region_at
from plantar_dash.model.recording import SIDES
from plantar_dash.model.regions import REGIONS
from plantar_dash.model.wording import date_words, sentence_case
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.present.history import marking_map
from plantar_dash.present.sites import SIGNS
from plantar_dash.readers.table import tidy
from plantar_dash.readers.ulcers import loose_date
from plantar_dash.study import events, sites
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/history"
_UNCHOSEN = "unchosen"
_ELSEWHERE = "elsewhere"
_CHOOSE = {_UNCHOSEN: "Choose…"}
_FEET = _CHOOSE | {side: side.capitalize() for side in SIDES}
_REGIONS = _CHOOSE | {region: region for region in REGIONS}
_EVENT_KINDS = {"review": "Review", "ulcer": "Ulcer", "amputation": "Amputation"}
# The fields of an event that only some kinds have.
_KINDS_WITH = {"side": ("ulcer", "amputation"), "region": ("ulcer",), "extent": ("amputation",)}
_PLAIN_DATE = re.compile(r"\d{4}(-\d\d?){0,2}|\d\d?\.\d\d?\.\d{4}|\d\d?[./]\d{4}")


def _draft_name(form: str, handle: str) -> str:
    return f"{form} of {handle}"


def _row(words: list[Any], action: Any) -> html.Div:
    return html.Div([html.P(words, className="mb-0 note"), action], className="footer profile-row flex-nowrap")


def _site_row(site: Site) -> html.Div:
    words = [f"{SIGNS[site.kind]} ", html.B(sentence_case(site.where)), f": {site.words}"]
    if site.event_id:
        return _row(words, html.Span("From the events", className="caption text-nowrap"))
    question = f"Delete the {site.words} at the {site.where}?"
    return _row(words, ui.for_staff(ui.confirmed_button("Delete", {"delete-site": site.id}, question)))


def _sites(member: Member, own: list[Site], own_events: list[Event]) -> html.Section:
    kinds: dict[str, str] = {kind: f"{SIGNS[kind]} {sentence_case(words)}" for kind, words in SITE_WORDS.items()}
    kind = forms.Draft(_draft_name("site", member.handle)).keep(ui.switch("site-kind", kinds, "ulcer"))
    by_keyboard = [
        ui.field("Or choose the foot", ui.choice("site-side", _FEET, _UNCHOSEN)),
        ui.field("and the region", ui.choice("site-region", _REGIONS, _UNCHOSEN)),
        html.Div(dbc.Button("Mark", id="add-site", outline=True, color="secondary"), className="field"),
    ]
    is_staff = roles.has("staff")
    return ui.card(
        "Sites",
        ui.graph(marking_map(own, own_events), about.headline(own), "site-map" if is_staff else None),
        ui.caption(
            "Click on a foot to mark a site. " if is_staff else None,
            "Seen from above; 1 to 5 are the metatarsal heads (MTH).",
        ),
        ui.for_staff(html.Div(by_keyboard, className="toolbar")),
        *map(_site_row, own),
        beside=ui.for_staff(kind),
    )


def _event_row(event: Event) -> html.Div:
    words: list[Any] = [html.B(date_words(event.date)), f": {about.event_words(event)}"]
    if event.kind == "ulcer" and event.site is None:
        words += [" ", ui.badge("Marks no site", "warning")]
    if event.note:
        words += [html.Br(), html.Span(event.note, className="caption")]
    question = f"Delete this {event.kind}?"
    return _row(words, ui.for_staff(ui.confirmed_button("Delete", {"delete-event": event.id}, question)))


def _event_form(member: Member) -> list[Any]:
    draft = forms.Draft(_draft_name("event", member.handle))
    extents = _CHOOSE | {extent: sentence_case(extent) for extent in EXTENTS}
    choices = {
        "side": ("Foot", _FEET),
        "region": ("Region", _REGIONS | {_ELSEWHERE: "Elsewhere, or not known"}),
        "extent": ("Amputated", extents),
    }
    day = dbc.Input(id="event-date", value="", autocomplete="off", maxlength=20)
    fields = [
        ui.field("Date", draft.keep(day), "Such as 2025-03-31. Of an old ulcer or amputation, the year is enough.")
    ]
    for name, (title, options) in choices.items():
        field = ui.field(title, draft.keep(ui.choice(f"event-{name}", options, _UNCHOSEN)))
        fields.append(html.Div(field, id=f"event-{name}-field", hidden=True))
    note = dbc.Input(id="event-note", value="", autocomplete="off", maxlength=events.LONGEST_NOTE)
    return [
        html.Div(draft.keep(ui.switch("event-kind", _EVENT_KINDS, "review")), className="mb-3"),
        html.Div(fields, className="columns three"),
        ui.field("Note", draft.keep(note)),
        dbc.Button("Record", id="add-event", class_name="mb-2"),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    own_sites = sites.of_participant(study, member.key)
    own_events = events.of_participant(study, member.key)
    listed: list[Any] = [*map(_event_row, own_events)] or [ui.caption("No ulcer, amputation or review is recorded.")]
    cards = [_sites(member, own_sites, own_events), ui.card("Events", ui.for_staff(_event_form(member)), *listed)]
    return tabs.person_page(
        PATH,
        member,
        ui.finding(about.headline(own_sites), " ".join(about.details(member.person, own_sites, own_events))),
        html.Div(cards, className="columns align-items-start"),
        dcc.Store("person", data=member.handle),
        visit=query.get("visit"),
    )


def _typed_date(typed: str | None, kind: EventKind) -> str | None:
    """Only spellings that cannot be read in two ways. A review without a date is today's."""
    text = tidy(typed or "")
    if not text:
        return date.today().isoformat() if kind == "review" else None
    problem = Refused(f"“{text}” is not a date. Write year-month-day, such as 2025-03-31.")
    if not _PLAIN_DATE.fullmatch(text):
        raise problem
    try:
        return loose_date(text, day_first=True)
    except ValueError:
        raise problem from None


def _typed_event(key: str, kind: EventKind, day: str | None, note: str | None, chosen: dict[str, Any]) -> Event:
    own = {name: value for name, value in chosen.items() if kind in _KINDS_WITH[name]}
    if _UNCHOSEN in own.values():
        raise Refused(
            "Choose the foot, and the region." if kind == "ulcer" else "Choose the foot, and what was amputated."
        )
    known = {name: value for name, value in own.items() if value != _ELSEWHERE}
    return Event(0, key, kind, _typed_date(day, kind), note=tidy(note or ""), **known)


def register(app: Dash, study: Study) -> None:
    person = State("person", "data")
    site_kind = State("site-kind", "value")

    def mark(site: Site) -> None:
        sites.add(study, site)
        ui.refresh(f"Marked a {site.words} at the {site.where}.")

    @app.callback(Input("site-map", "clickData"), person, site_kind, prevent_initial_call=True)
    @roles.staff
    def mark_clicked(click: dict[str, Any] | None, handle: str, kind: SiteKind) -> None:
        if click:
            side, across, along = click["points"][0]["customdata"]
            place = (float(across), float(along))
            mark(Site(0, member_at(study, handle).key, side, region_at(place), kind, place))

    chosen_place = [State("site-side", "value"), State("site-region", "value")]

    @app.callback(Input("add-site", "n_clicks"), person, site_kind, *chosen_place, prevent_initial_call=True)
    @roles.staff
    def mark_chosen(_clicks: int, handle: str, kind: SiteKind, side: Any, region: str) -> None:
        mark(Site(0, member_at(study, handle).key, side, region, kind))

    @app.callback(Input({"delete-site": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.staff
    def delete_site(_confirmed: list[int | None]) -> None:
        if button := ui.clicked():
            sites.delete(study, button["delete-site"])
            ui.refresh("The site is deleted.")

    @app.callback(
        *(Output(f"event-{name}-field", "hidden") for name in _KINDS_WITH),
        Output("event-date", "placeholder"),
        Input("event-kind", "value"),
    )
    @roles.viewer
    def show_fields(kind: EventKind) -> list[Any]:
        return [*(kind not in kinds for kinds in _KINDS_WITH.values()), "Today" if kind == "review" else "Not known"]

    @app.callback(
        Input("add-event", "n_clicks"),
        person,
        *(State(f"event-{name}", "value") for name in ("kind", "date", "note", *_KINDS_WITH)),
        prevent_initial_call=True,
    )
    @roles.staff
    def record(_clicks: int, handle: str, kind: EventKind, day: str | None, note: str | None, *chosen: str) -> None:
        key = member_at(study, handle).key
        events.add(study, _typed_event(key, kind, day, note, dict(zip(_KINDS_WITH, chosen, strict=True))))
        ui.refresh(f"The {kind} is recorded.", settled=[_draft_name("event", handle)])

    @app.callback(Input({"delete-event": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.staff
    def delete_event(_confirmed: list[int | None]) -> None:
        if button := ui.clicked():
            events.delete(study, button["delete-event"])
            ui.refresh("The event is deleted.")
