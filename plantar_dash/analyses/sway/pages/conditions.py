"""The cohort's sway area, velocity and frequency by condition. This needs no clustering."""

from typing import Any

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.conditions import by_condition
from plantar_dash.analyses.sway.documents import conditions as about
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/conditions"


def layout(study: Study, query: Query) -> list[Any]:
    sets = finding.sway_sets(study)
    if not sets:
        return tabs.page(PATH, frame.no_trials())
    choices = {str(number): f"{count(trials, 'trial')}: {kind}" for number, (kind, trials) in enumerate(sets)}
    chosen = query["set"] if query.get("set") in choices else "0"
    chosen_set, _ = sets[int(chosen)]
    measured = finding.measure_set(study, Selection(chosen_set))
    found = by_condition(measured)
    downloads = [
        ui.download("Report", ui.address("/download/sway/report.html", set=chosen)),
        ui.download("Excel", ui.address("/download/sway/tables.xlsx", set=chosen)),
    ]
    return tabs.page(
        PATH,
        ui.takeaway(downloads),
        ui.finding(about.headline(found), " ".join(about.verdicts(found))),
        *map(sections.card, about.sections(found)),
        results.left_out_notice(measured.left_out),
        synthetic=measured.set.synthetic,
        middle=ui.view_choice("set", "Trials", choices, chosen) if len(sets) > 1 else None,
        **frame.passed_on(query),
    )
