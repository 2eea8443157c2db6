"""The form of a thermogram analysis."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.documents import groups as about
from plantar_dash.analyses.thermal.finding import Thermal, ThermalRequest
from plantar_dash.contract import Opened
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.selection import RareFields, group_choices, seed_field, set_field, typed_seed

_RARE = RareFields("thermal")
_SCOPES = {"all": "Everything", "features": "Features alone"}
_SCOPE_HELP = "With features alone, no classifier is trained and left is not compared with right."
_POSITIVE_HELP = "Of two groups, the patients or else the one that is not a control group. Among more, choose one."
_UNCHOSEN = " "  # No group has this name, and a select shows nothing for an empty value.


def no_thermograms() -> html.Div:
    words = "Upload temperature matrices or radiometric FLIR images of the soles, and they are measured here."
    return ui.empty("thermometer-half", "No thermograms yet", words, ui.go("Upload thermograms", "/upload"))


class ThermalFrame(Frame[ThermalRequest, Thermal]):
    analysis = THERMAL
    action = "Analyse the thermograms"
    control_ids = (
        "thermal-set",
        "thermal-positive",
        "thermal-against",
        "thermal-scope",
        "thermal-seed",
        *_RARE.control_ids,
    )

    def fields(self, study: Study, request: ThermalRequest) -> list[Any]:
        groups = group_choices(study, [request.positive, request.against])
        positive = ui.choice("thermal-positive", {_UNCHOSEN: "Automatic"} | groups, request.positive or _UNCHOSEN)
        against = ui.choice("thermal-against", {_UNCHOSEN: "All other groups"} | groups, request.against or _UNCHOSEN)
        scope = ui.choice("thermal-scope", _SCOPES, "features" if request.features_only else "all")
        rare = [ui.field("Compute", scope, _SCOPE_HELP), seed_field("thermal-seed", request.seed)]
        return [
            set_field("thermal-set", finding.thermogram_sets(study), request.selection.set),
            ui.field("Group to recognise", positive, _POSITIVE_HELP),
            ui.field("Against", against),
            _RARE.folded(study, request.selection, *rare, others_changed=request.features_only or request.seed != 0),
        ]

    def request_from(self, values: Sequence[Any]) -> ThermalRequest:
        source, positive, against, scope, seed, groups, balanced_seed = values
        return ThermalRequest(
            selection=_RARE.selection(controls.set_from(source), groups, balanced_seed),
            positive=positive.strip() or None,
            against=against.strip() or None,
            seed=typed_seed(seed) or 0,
            features_only=scope == "features",
        )

    def invitation(self) -> html.Div:
        words = "The analysis compares the groups' temperatures, and tests how well they tell the groups apart."
        return ui.empty("thermometer-half", "Ready to analyse", words)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        return None if finding.thermogram_sets(study) else no_thermograms()

    def settings_words(self, opened: Opened[ThermalRequest, Thermal]) -> str:
        return about.cohort_words(opened.result)


FRAME = ThermalFrame()
