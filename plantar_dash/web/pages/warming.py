"""The temperature channels of insoles: warming per region, left against right, and the way to cluster by them."""

from typing import Any

from dash import Dash, State

from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.arrays import to_json
from plantar_dash.report import warming as about
from plantar_dash.study.store import Study
from plantar_dash.web.components import companion, controls, opening, results, sections, tabs, ui
from plantar_dash.workflows import warming
from plantar_dash.workflows.cohort import Selection, current_fingerprint
from plantar_dash.workflows.profiles import ProfileRequest
from plantar_dash.workflows.roster import roster
from plantar_dash.workflows.warming import KIND, InsoleTemperatures, WarmingRequest

PATH = "/temperature/insoles"


def _one_session(study: Study, query: controls.Query, result: InsoleTemperatures) -> Any:
    if not (members := [member for member in roster(study) if member.key in result.people]):
        return None
    member, chooser = companion.chosen_person(members, query)
    visits = {str(v[0].entry.id): v for v in about.visits(f for f in result.feet if f.entry.label.key == member.key)}
    chosen = query["visit"] if query.get("visit") in visits else list(visits)[-1]
    names = {key: visit[0].entry.label.occasion for key, visit in visits.items()}
    session = ui.view_choice("visit", "Session", names, chosen) if len(visits) > 1 else None
    return sections.card(about.visit_section(result.set.regions, visits[chosen]), [chooser, session])


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (sets := warming.sets_with_temperatures(study)):
        words = "Standing recordings with columns such as “D1 temperature [°C]” are analysed here."
        return tabs.page(
            PATH, ui.empty("thermometer", "No temperature channels yet", words, ui.go("Upload recordings", "/upload"))
        )
    found = results.requested_of(study, query, KIND, InsoleTemperatures)
    options = {to_json(kind): str(kind) for kind, _ in sets}
    chosen = to_json(found[1].set) if found and to_json(found[1].set) in options else next(iter(options))
    field = ui.field("Recordings", ui.choice("warming-set", options, chosen))
    form = companion.settings(study, KIND, found and about.settings_words(found[1]), [field], "Measure the warming")
    if not found:
        words = "This shows how each region warms while people stand, and how left and right differ."
        return tabs.page(PATH, form, ui.empty("thermometer", "Ready to measure", words))
    stored, result = found
    by_temperature = ProfileRequest(Selection(result.set), Preprocessing(quantity="temperature"))
    content = [
        ui.finding(about.headline(result)),
        sections.card(about.cohort_section(result), opening.button("Find temperature profiles", by_temperature)),
        _one_session(study, query, result),
        results.left_out_notice(result.left_out),
        opening.panel(study),
    ]
    stale = results.changed_since(study, stored, current_fingerprint(study, result.request.selection))
    return tabs.page(PATH, stale, *companion.around(study, stored, form, content), synthetic=result.set.synthetic)


def register(app: Dash, study: Study) -> None:
    def request(kind: str) -> WarmingRequest:
        return WarmingRequest(Selection(controls.set_from(kind)))

    companion.register(app, study, KIND, [State("warming-set", "value")], request)
