"""Follow-up: a participant's sessions over time, any two compared, and the footwear check."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, ctx, html

from plantar_dash.analyses.person import follow_up as about
from plantar_dash.analyses.person.load import FootwearRule
from plantar_dash.analyses.person.visits import view_visits, visits
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline.roster import member_at
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/person/follow-up"
_MOST_VISITS = 24
_LIMITS = {"below": ("Below (kPa)", 5000), "lower": ("Lower by (%)", 99)}


def _limit(query: Query, name: str, usual: float) -> float:
    title, most = _LIMITS[name]
    limit = forms.typed_number(query.get(name), title)
    if limit is None:
        return usual
    if not 1 <= limit <= most:
        raise Refused(f"{title} must lie between 1 and {most}.")
    return limit


def _rule(query: Query) -> FootwearRule:
    usual = FootwearRule()
    below_kpa = _limit(query, "below", usual.below_kpa)
    lower_percent = _limit(query, "lower", 100 * usual.lower_by)
    return FootwearRule(below_kpa, lower_percent / 100)


def layout(study: Study, query: Query) -> list[Any]:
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
            [_LIMITS[name][0], forms.number_input({"footwear-limit": name}, value, debounce=True, size="sm")],
            className="view-choice",
        )
        for name, value in (("below", rule.below_kpa), ("lower", round(100 * rule.lower_by, 4)))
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


def register(app: Dash, _study: Study) -> None:
    @app.callback(Input({"footwear-limit": ALL}, "value"), prevent_initial_call=True)
    @roles.viewer
    def change_limit(_values: list[str]) -> None:
        # Fields that have only just appeared fire too, both at once.
        if len(ctx.triggered) == 1 and ctx.triggered_id:
            typed = {ctx.triggered_id["footwear-limit"]: ctx.triggered[0]["value"]}
            _rule(typed)  # A mistyped limit is refused here, while its field is still on the page.
            ui.refresh(**typed)
