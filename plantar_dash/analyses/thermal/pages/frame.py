"""The form of a thermogram analysis."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.documents import groups as about
from plantar_dash.analyses.thermal.finding import Thermal, ThermalRequest
from plantar_dash.contract import Opened
from plantar_dash.model.arrays import to_json
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.volunteers import groups_of_study
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, ui
from plantar_dash.ui.frame import Frame

_FIELDS = ("thermal-set", "thermal-positive", "thermal-against")
_UNCHOSEN = " "  # No group has this name, and a select shows nothing for an empty value.


def no_thermograms() -> html.Div:
    words = "Upload temperature matrices or radiometric FLIR images of the soles, and they are measured here."
    return ui.empty("thermometer-half", "No thermograms yet", words, ui.go("Upload thermograms", "/upload"))


class ThermalFrame(Frame[ThermalRequest, Thermal]):
    analysis = THERMAL
    action = "Analyse the thermograms"
    control_ids = _FIELDS

    def fields(self, study: Study, request: ThermalRequest) -> list[Any]:
        sets = {to_json(kind): f"{sentence_case(str(kind))}s" for kind, _ in finding.thermogram_sets(study)}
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

    def request_from(self, values: Sequence[Any]) -> ThermalRequest:
        source, positive, against = values
        return ThermalRequest(Selection(controls.set_from(source)), positive.strip() or None, against.strip() or None)

    def invitation(self) -> html.Div:
        words = "The analysis compares the groups' temperatures, and tests how well they tell the groups apart."
        return ui.empty("thermometer-half", "Ready to analyse", words)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        return None if finding.thermogram_sets(study) else no_thermograms()

    def settings_words(self, opened: Opened[ThermalRequest, Thermal]) -> str:
        return about.settings_words(opened.result)


FRAME = ThermalFrame()
