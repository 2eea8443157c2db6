"""Follow-up: a participant's sessions over time, any two compared, and the footwear check."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from plantar_dash.analysis.load import FootwearRule
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.report import follow_up as about
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, sections, tabs, ui
from plantar_dash.workflows.person import view_visits, visits
from plantar_dash.workflows.roster import member_at

PATH = "/participants/person/follow-up"
_MOST_VISITS = 24


def _rule(query: controls.Query) -> FootwearRule:
    usual = FootwearRule()
    try:
        return FootwearRule(
            float(query.get("below") or usual.below_kpa), float(query.get("lower") or 100 * usual.lower_by) / 100
        )
    except ValueError:
        raise Refused("The footwear limits must be numbers.") from None


def layout(study: Study, query: controls.Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    if not (every := visits(member)[-_MOST_VISITS:]):
        return tabs.person_page(
            PATH,
            member,
            ui.empty(
                "calendar",
                "No session to follow",
                "Upload a recording of this participant.",
                ui.go("Upload recordings", "/upload"),
            ),
        )
    views, rule = {str(view.visit.id): view for view in view_visits(study, every)}, _rule(query)
    after = views.get(query.get("after", ""), list(views.values())[-1])
    earlier = [
        view
        for view in views.values()
        if every.index(view.visit) < every.index(after.visit) and view.visit.set == after.visit.set
    ]
    before = views.get(query.get("before", ""), earlier[-1] if earlier else None)
    options = {key: str(view.visit) for key, view in views.items()}
    pair = [
        ui.view_choice(
            "before",
            "Before",
            options if before else {"none": "Choose…"} | options,
            str(before.visit.id) if before else "none",
        ),
        ui.view_choice("after", "After", options, str(after.visit.id)),
    ]
    limits = [
        html.Label(
            [
                words,
                dbc.Input(
                    id={"view": name}, value=value, type="number", min=1, max=most, step="any", debounce=True, size="sm"
                ),
            ],
            className="view-choice",
        )
        for name, words, value, most in (
            ("below", "Below (kPa)", rule.below_kpa, 5000),
            ("lower", "Lower by (%)", round(100 * rule.lower_by, 4), 99),
        )
    ]
    timeline = about.timeline_section(list(views.values()))
    undated = (
        "Sessions without a date come first; set dates under Preprocessing, Correct."
        if any(not v.entries[0].label.date for v in every)
        else None
    )
    change = (
        sections.card(about.change_section(before, after), pair)
        if before
        else ui.card(
            "Before, after and difference",
            ui.caption("This needs two sessions of one kind."),
            beside=pair if len(views) > 1 else None,
        )
    )
    return tabs.person_page(
        PATH,
        member,
        ui.finding(
            timeline.lead[-1] if timeline.lead else f"{count(len(every), 'session')} so far.",
            *timeline.lead[:-1],
            undated,
        ),
        sections.card(replace(timeline, lead=[])),
        change,
        sections.card(about.footwear_section(before, after, rule), limits),
    )
