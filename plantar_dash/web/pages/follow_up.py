"""Follow-up: a participant's sessions over time, and any two compared."""

from dataclasses import replace
from typing import Any

from dash import html

from plantar_dash.analyses.person import follow_up as about
from plantar_dash.analyses.person.sections import reference_words
from plantar_dash.analyses.person.timeline import profile_change, profile_history, timeline_section
from plantar_dash.analyses.person.views import VisitView, view_visits
from plantar_dash.analyses.person.visits import named_visit, visit_titles, visits
from plantar_dash.analyses.profiles.pages import choosing
from plantar_dash.model.recording import SIDES
from plantar_dash.pipeline.roster import member_at
from plantar_dash.study.store import Study
from plantar_dash.ui import sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/person/follow-up"
_MOST_VISITS = 24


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


def _profiles_used(study: Study, views: list[VisitView]) -> list[Any]:
    """Which profiles the sessions are placed against or, where none is placed, what to do."""
    if said := dict.fromkeys(reference_words(view) for view in views if view.against):
        return [" ".join(said)]
    latest = views[-1]
    return [reference_words(latest), " ", choosing.next_step(study, like=latest.visit.entries[0])]


def _sentences(views: list[VisitView], before: VisitView | None, after: VisitView) -> list[str]:
    """The first is the headline. It is about the pair that is compared, and first of all about its profiles."""
    history = profile_history(views)
    if before is None:
        alone = "There is only one visit so far." if len(views) == 1 else "No earlier visit is of this one's kind."
        sentences = [alone, "A change shows once the same device has recorded the same activity twice."]
    else:
        changed = [words for side in SIDES if (words := profile_change(before, after, side))]
        sentences = [*changed, *about.peak_change(before, after)] or ["Two visits are compared below."]
        sentences.insert(1, f"Before: {before.visit}. After: {after.visit}.")
    if any(not view.visit.label.date for view in views):
        history.append("Sessions without a date come first; set dates under Preprocessing, Correct.")
    return list(dict.fromkeys([*sentences, *history]))


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    if not (every := visits(member)[-_MOST_VISITS:]):
        upload = ui.go("Upload recordings", "/upload")
        nothing = ui.empty("calendar", "No session to follow", "Upload a recording of this participant.", upload)
        return tabs.person_page(PATH, member, nothing)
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
    timeline = timeline_section(in_order)
    headline, *details = _sentences(in_order, before, after)
    return tabs.person_page(
        PATH,
        member,
        ui.finding(headline, " ".join(details)),
        html.Div(sections.card(replace(timeline, lead=[])), className="timeline") if timeline.pictures else None,
        html.Div(change, className="change"),
        *map(sections.card, about.regions_over_time_sections(in_order)),
        ui.caption(*_profiles_used(study, in_order)),
    )
