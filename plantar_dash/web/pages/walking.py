"""One participant's walk: the roll-over, force, timing, left against right, and the steps that are used."""

from typing import Any

from dash import html

from plantar_dash.analyses.person import walking as about
from plantar_dash.analyses.person.pressure import basis_words
from plantar_dash.analyses.person.views import VisitView, side_word, view_visits
from plantar_dash.analyses.person.visits import latest_walk_in_kpa, named_visit, visits
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.roster import member_at
from plantar_dash.study.store import Study
from plantar_dash.ui import sections, tabs, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages.person import visit_choice

PATH = "/participants/person/walking"
_STEPS_PATH = "/preprocessing"


def _steps_used(view: VisitView) -> html.Section:
    rows = []
    for measures in view.measured:
        side = side_word(measures.foot.side).capitalize()
        trial_of_step = measures.per_step.entries if measures.per_step else []
        reasons = {left_out.entry: left_out.reason for left_out in measures.left_out}
        kind = "" if measures.are_mid_gait else "None is mid-gait."
        for entry in measures.foot.entries:
            link = ui.link(entry.file, ui.address(_STEPS_PATH, recording=entry.id, activity="walking"))
            rows.append([side, link, reasons.get(entry, kind), trial_of_step.count(entry)])
    return ui.card(
        "Steps used",
        ui.table(["Foot", "Recording", "", "Steps"], rows, text_columns=3),
        ui.caption(
            "In a shoe, the steps that start or end a walk and those of unusual length are left out. "
            "Open a recording to see each step; staff can switch it on or off there."
        ),
    )


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    visit_name = query.get("visit")
    walks = [visit for visit in visits(member) if visit.is_walk]
    if not walks:
        words = "The roll-over, force and timing need a recording of walking."
        nothing = ui.empty("person-walking", "No walk to show", words, ui.go("Upload recordings", "/upload"))
        return tabs.person_page(PATH, member, nothing, visit=visit_name)
    visit = named_visit(walks, visit_name) or latest_walk_in_kpa(walks) or walks[-1]
    (view,) = view_visits(study, [visit])
    compared = about.left_against_right_section(view)
    basis = [f"{sentence_case(str(visit))} ({visit.set.device})", basis_words(view)]
    heading = [
        ui.takeaway([visit_choice(walks, visit)]),
        ui.finding(about.headline(view, compared), " · ".join(filter(None, basis)), " ".join(view.problems)),
    ]
    if not view.measured:
        return tabs.person_page(PATH, member, *heading, visit=visit_name)

    names = about.curve_names(view)
    chosen = query["region"] if query.get("region") in names else about.WHOLE_FOOT
    region_choice = ui.view_choice("region", "Under", {name: name for name in names}, chosen)
    facts = about.gait_facts(view)
    motion = [
        sections.card(about.roll_over_section(study, view)),
        sections.card(about.force_section(view, chosen), region_choice),
    ]
    if visit.set.is_one_force:  # It has no roll-over.
        del motion[0]
    numbers = [
        sections.card(compared),
        html.Div([sections.card(about.timing_section(view)), _steps_used(view)]),
    ]
    return tabs.person_page(
        PATH,
        member,
        *heading,
        sections.facts(facts) if facts else None,
        html.Div(motion, className="columns") if len(motion) > 1 else motion[0],
        html.Div(numbers, className="columns"),
        visit=visit_name,
    )
