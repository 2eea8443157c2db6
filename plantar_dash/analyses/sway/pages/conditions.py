"""The cohort's sway area, velocity and frequency by condition. This needs no clustering."""

from collections.abc import Iterable
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.conditions import by_condition
from plantar_dash.analyses.sway.documents import conditions as about
from plantar_dash.analyses.sway.manuscript import conditions_methods
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.model.criteria import Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.present.python_call import PythonCall
from plantar_dash.study.store import Study
from plantar_dash.ui import manuscript, results, sections, tabs, ui
from plantar_dash.ui.cohort_filter import FilterPanel, in_address, where_in_address
from plantar_dash.ui.navigation import Query

PATH = "/sway/conditions"
_FILTER = FilterPanel("sway-conditions")
_SET = "sway-conditions-set"


def _set_number(study: Study, given: str | None) -> int:
    numbers = [str(number) for number in range(len(finding.sway_sets(study)))]
    return numbers.index(given) if given in numbers else 0


def _selection(study: Study, set_number: str | None, where: Where) -> Selection:
    sets = finding.sway_sets(study)
    if not sets:
        raise Refused(finding.NO_TRIALS)
    chosen_set, _ = sets[_set_number(study, set_number)]
    return Selection(chosen_set, where=where)


def _addressed(study: Study, query: Query) -> Selection:
    return _selection(study, query.get("set"), where_in_address(study, query.get("where")))


def _taken(study: Study, selection: Selection) -> list[Entry]:
    return select(study, selection, finding.KINDS).entries


def download(study: Study, query: Query, *, as_workbook: bool) -> tuple[bytes, Iterable[str]]:
    """The page as a report or a workbook, and the keys of its people."""
    selection = _addressed(study, query)
    found = by_condition(finding.measure_set(study, selection))
    return about.export(study, found, selection, as_workbook=as_workbook), found.measured.people


def layout(study: Study, query: Query) -> list[Any]:
    sets = finding.sway_sets(study)
    if not sets:
        return tabs.page(PATH, frame.no_trials())
    choices = {str(number): f"{count(trials, 'trial')}: {kind}" for number, (kind, trials) in enumerate(sets)}
    chosen = str(_set_number(study, query.get("set")))
    selection = _addressed(study, query)
    measured = finding.measure_set(study, selection)
    found = by_condition(measured)
    downloads = [
        ui.download(words, ui.address(f"/download/sway/{name}", set=chosen, where=in_address(selection.where)))
        for words, name in (("Report", "report.html"), ("Excel", "tables.xlsx"))
    ]
    call = PythonCall("sway_measures", {}, selection, ("conditions", "contrasts"))
    return tabs.page(
        PATH,
        ui.takeaway(downloads),
        ui.finding(about.headline(found), " ".join(about.verdicts(found))),
        _FILTER.panel(study, selection.where, lambda: _taken(study, selection)),
        dbc.Input(id=_SET, value=chosen, type="hidden"),
        *map(sections.card, about.sections(found)),
        results.left_out_notice(measured.left_out),
        manuscript.unstored_card(study, conditions_methods(measured), call),
        synthetic=measured.set.synthetic,
        middle=ui.view_choice("set", "Trials", choices, chosen) if len(sets) > 1 else None,
        **frame.passed_on(query),
    )


def register(app: Dash, study: Study) -> None:
    _FILTER.register(app, study, lambda where, values: _taken(study, _selection(study, values[0], where)), [_SET])
