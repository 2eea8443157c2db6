"""What the views of a thermogram analysis share: the form, and the frame around a result."""

from collections.abc import Callable
from typing import Any

from dash import Dash, State

from plantar_dash.model.arrays import to_json
from plantar_dash.model.wording import sentence_case
from plantar_dash.report import thermal as about
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import companion, controls, results, tabs, ui, withdrawn
from plantar_dash.workflows import thermal
from plantar_dash.workflows.cohort import Selection
from plantar_dash.workflows.thermal import KIND, Thermal, ThermalRequest
from plantar_dash.workflows.volunteers import groups_of_study

_FIELDS = ("thermal-set", "thermal-positive", "thermal-against")
_UNCHOSEN = " "  # No group has this name, and a select shows nothing for an empty value.


def no_thermograms(path: str) -> list[Any]:
    words = "Upload temperature matrices or radiometric FLIR images of the soles, and they are measured here."
    return tabs.page(
        path, ui.empty("thermometer-half", "No thermograms yet", words, ui.go("Upload thermograms", "/upload"))
    )


def _fields(study: Study, sets: dict[str, str], request: ThermalRequest) -> list[Any]:
    groups = {name: sentence_case(name) for name in groups_of_study(study).names}

    def group_choice(component_id: str, default: str, chosen: str | None) -> Any:
        return ui.choice(component_id, {_UNCHOSEN: default} | groups, chosen if chosen in groups else _UNCHOSEN)

    source = to_json(request.selection.set)
    return [
        ui.field("Recordings", ui.choice(_FIELDS[0], sets, source if source in sets else next(iter(sets)))),
        ui.field(
            "Group to recognise",
            group_choice(_FIELDS[1], "Automatic", request.positive),
            "Of two groups, the patients or else the one that is not a control group. Among more, choose one.",
        ),
        ui.field("Against", group_choice(_FIELDS[2], "All other groups", request.against)),
    ]


def _request(source: str, positive: str, against: str) -> ThermalRequest:
    return ThermalRequest(Selection(controls.set_from(source)), positive.strip() or None, against.strip() or None)


def thermal_page(
    study: Study, query: controls.Query, path: str, content: Callable[[Stored, Thermal], list[Any]]
) -> list[Any]:
    if not (sets := {to_json(kind): f"{sentence_case(str(kind))}s" for kind, _ in thermal.thermogram_sets(study)}):
        return no_thermograms(path)
    found = results.requested_of(study, query, KIND, Thermal)
    fields = _fields(study, sets, found[1].request if found else ThermalRequest())
    form = companion.settings(study, KIND, found and about.settings_words(found[1]), fields, "Analyse the thermograms")
    if not found:
        words = "The analysis compares the groups' temperatures, and tests how well they tell the groups apart."
        return tabs.page(
            path, form, withdrawn.notices(study, KIND) or ui.empty("thermometer-half", "Ready to analyse", words)
        )
    stored, result = found
    return tabs.page(
        path,
        withdrawn.notices(study, KIND),
        results.changed_since(study, stored, thermal.current_fingerprint(study, result.request)),
        *companion.around(study, stored, form, content(stored, result)),
        synthetic=result.set.synthetic,
        analysis=stored.id,
    )


def register(app: Dash, study: Study) -> None:
    companion.register(app, study, KIND, [State(name, "value") for name in _FIELDS], _request)
