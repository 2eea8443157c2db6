"""One person's thermograms: both soles, left against right, regions and angiosomes."""

from typing import Any

from dash import html

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.documents import person as about
from plantar_dash.analyses.thermal.documents.classification import FOR_RESEARCH, age_words
from plantar_dash.analyses.thermal.pages import classification
from plantar_dash.analyses.thermal.pages.frame import no_thermograms
from plantar_dash.analyses.thermal.visits import ThermalVisit, visits
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import group_words, sentence_case
from plantar_dash.pipeline.roster import roster
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, results, sections, tabs, ui, withdrawn
from plantar_dash.ui.navigation import Query

PATH = "/temperature/person"


def _resemblance(study: Study, query: Query, visit: ThermalVisit) -> html.Section | None:
    stored, chooser = companion.chosen_model(study, query, finding.KIND, {visit.entry.set})
    title = "Resemblance, for research"
    if stored is None:
        return ui.card(title, companion.no_model_in_use(classification.PATH), beside=chooser)
    result = finding.load_thermal(study, stored.id)
    try:
        model = finding.model_for(visit.entry, result)
        share = model.found.resemblance(finding.scorable(model, visit.feet.values()))
    except Refused as refusal:
        return ui.card(title, ui.caption(f"Not scored. {refusal}"), beside=chooser)
    person = visit.entry.label.key
    trained_on = {foot.entry.label.key for group in (model.positive, *model.against) for foot in result.feet_in(group)}
    caveat = f"{age_words(model.found)} {FOR_RESEARCH} It stays out of the participant's report."
    if person in trained_on:
        caveat = f"The model was trained on this person, so it leans to their own group. {caveat}"
    return ui.card(
        title,
        html.P(ui.meter(share, f"{share:.0%} like {group_words(model.positive)}, where 50% is undecided")),
        ui.caption(caveat),
        beside=chooser,
    )


def _content(study: Study, query: Query, found: list[ThermalVisit]) -> list[Any]:
    visit = next((one for one in found if str(one.entry.id) == query.get("session")), found[0])
    try:
        feet = about.measured(visit)
    except Refused as refusal:
        return [ui.notice(str(refusal), "warning")]
    occasions = {str(one.entry.id): sentence_case(one.entry.label.occasion) for one in found}
    chooser = ui.view_choice("session", "Session", occasions, str(visit.entry.id)) if len(found) > 1 else None
    history = [[occasion, about.verdict(one)[0]] for occasion, one in zip(occasions.values(), found, strict=True)]
    sites = about.sites_section(visit)
    side_by_side = [
        sections.card(about.angiosomes_section(visit, feet)),
        html.Div([sections.card(sites) if sites else None, _resemblance(study, query, visit)]),
    ]
    return [
        ui.finding(*about.verdict(visit)),
        sections.card(about.feet_section(visit, feet, "Thermograms", lead=[], height=400), beside=chooser),
        sections.card(about.regions_section(feet)),
        html.Div(side_by_side, className="columns"),
        ui.card("Every session", ui.table(["Session", "Finding"], history, text_columns=2)) if chooser else None,
    ]


def layout(study: Study, query: Query) -> list[Any]:
    members = [member for member in roster(study) if member.of_kind("thermogram")]
    if not members:
        return tabs.page(PATH, no_thermograms())
    member, chooser = companion.chosen_person(members, query)
    entries = member.of_kind("thermogram")
    found, left_out = visits(study, entries)
    nothing = ui.finding(f"No thermogram of {member.person.id} can be used.")
    return tabs.page(
        PATH,
        withdrawn.notices(study, finding.KIND),
        *(_content(study, query, found) if found else [nothing]),
        results.left_out_notice(left_out),
        synthetic=any(entry.set.synthetic for entry in entries),
        middle=chooser,
        analysis=query.get("analysis"),
    )
