"""Follow-up: a participant's sessions over time, any two compared, and the footwear check."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, ctx, html

from plantar_dash.analyses.person import follow_up as about
from plantar_dash.analyses.person.footwear import FootwearRule
from plantar_dash.analyses.person.sections import reference_words
from plantar_dash.analyses.person.views import VisitView, view_visits
from plantar_dash.analyses.person.visits import named_visit, visit_titles, visits
from plantar_dash.analyses.profiles.pages import choosing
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


def _pair_choices(views: list[VisitView], before: VisitView | None, after: VisitView) -> list[html.Label]:
    sessions = visit_titles([view.visit for view in views])
    if before:
        first = ui.view_choice("before", "Before", sessions, before.visit.key)
    else:
        first = ui.view_choice("before", "Before", {"none": "Choose…", **sessions}, "none")
    return [first, ui.view_choice("after", "After", sessions, after.visit.key)]


def _named(views: list[VisitView], name: str | None) -> VisitView | None:
    visit = named_visit([view.visit for view in views], name)
    return next((view for view in views if view.visit is visit), None)


def _limit_field(name: str, value: float) -> html.Label:
    title, _ = _LIMITS[name]
    box = forms.number_input({"footwear-limit": name}, value, debounce=True, size="sm")
    return html.Label([title, box], className="view-choice")


def _profiles_used(study: Study, views: list[VisitView]) -> list[Any]:
    """Which profiles the sessions are placed against or, where none is placed, what to do."""
    if said := dict.fromkeys(reference_words(view) for view in views if view.against):
        return [" ".join(said)]
    latest = views[-1]
    return [reference_words(latest), " ", choosing.next_step(study, like=latest.visit.entries[0])]


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    if not (every := visits(member)[-_MOST_VISITS:]):
        upload = ui.go("Upload recordings", "/upload")
        nothing = ui.empty("calendar", "No session to follow", "Upload a recording of this participant.", upload)
        return tabs.person_page(PATH, member, nothing)
    rule = _rule(query)
    in_order = view_visits(study, every)
    after = _named(in_order, query.get("after")) or in_order[-1]
    earlier = [view for view in in_order[: in_order.index(after)] if view.visit.set == after.visit.set]
    before = _named(in_order, query.get("before")) or (earlier[-1] if earlier else None)

    pair = _pair_choices(in_order, before, after)
    if before:
        change = sections.card(about.change_section(before, after), pair)
    else:
        words = ui.caption("This needs two sessions of one kind.")
        change = ui.card("Before, after and difference", words, beside=pair if len(every) > 1 else None)
    limits = [_limit_field("below", rule.below_kpa), _limit_field("lower", round(100 * rule.lower_by, 4))]
    timeline = about.timeline_section(in_order)
    *details, headline = timeline.lead or [f"{count(len(every), 'session')} so far."]
    if any(not visit.label.date for visit in every):
        details.append("Sessions without a date come first; set dates under Preprocessing, Correct.")
    return tabs.person_page(
        PATH,
        member,
        ui.finding(headline, *details, _profiles_used(study, in_order)),
        sections.card(replace(timeline, lead=[])),
        *map(sections.card, about.regions_over_time_sections(in_order)),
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
