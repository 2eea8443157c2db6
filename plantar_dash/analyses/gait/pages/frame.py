"""The form of a gait analysis."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.gait import document as about
from plantar_dash.analyses.gait import finding
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.finding import Gait, GaitRequest
from plantar_dash.analyses.gait.method.settings import MOST_MODELS, GaitMethod
from plantar_dash.contract import Opened
from plantar_dash.demo.cop_tables import TABLE_NUMBERS
from plantar_dash.model.arrays import to_json
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.selection import RareFields, seed_field, set_choices, typed_seed

_RARE = RareFields("gait")
_FEET_HELP = (
    "Mirroring the left foot lets one model hold both. Taken as they are, the models "
    "largely part left from right. The published examples are never mirrored."
)
_KERNEL_HELP = "The kernel of the support vector machine (SVM) that gives later steps a model."
_USUAL = "usual"


def _source_field(study: Study, request: GaitRequest) -> html.Div:
    chosen_set = None if request.example else request.selection.set
    sources = set_choices(finding.walking_sets(study), chosen_set)
    sources |= {name: f"Example: published steps of {name} feet" for name in TABLE_NUMBERS}
    source = to_json(chosen_set) if chosen_set else request.example
    return ui.field("Steps from", ui.choice("gait-source", sources, source or next(iter(sources))))


class GaitFrame(Frame[GaitRequest, Gait]):
    analysis = GAIT
    action = "Find the models"
    control_ids = ("gait-source", "gait-feet", "gait-clusters", "gait-kernel", "gait-seed", *_RARE.control_ids)

    def fields(self, study: Study, request: GaitRequest) -> list[Any]:
        method = request.method
        feet = GaitMethod.feet if request.example else method.feet
        numbers = {_USUAL: "The usual number"}
        numbers |= {str(number): str(number) for number in range(2, MOST_MODELS + 1)}
        clusters = ui.choice("gait-clusters", numbers, str(method.clusters or _USUAL))
        seed = seed_field("gait-seed", method.seed)
        return [
            _source_field(study, request),
            ui.field("Feet", ui.choice("gait-feet", about.FEET, feet), _FEET_HELP),
            ui.field("Models", clusters, "Two, or four for both feet as they are."),
            ui.field("Classifier", ui.choice("gait-kernel", about.KERNELS, method.kernel), _KERNEL_HELP),
            _RARE.folded(study, request.selection, seed, others_changed=method.seed != 0),
        ]

    def request_from(self, values: Sequence[Any]) -> GaitRequest:
        source, feet, clusters, kernel, seed, groups, balanced_seed = values
        method = GaitMethod(
            feet=feet, clusters=None if clusters == _USUAL else int(clusters), kernel=kernel, seed=typed_seed(seed) or 0
        )
        if source in TABLE_NUMBERS:
            return GaitRequest(method=method, example=source)
        return GaitRequest(_RARE.selection(controls.set_from(source), groups, balanced_seed), method)

    def invitation(self) -> html.Div:
        words = (
            "Steps are grouped by the path that the centre of pressure takes from heel to toe. This needs walks on "
            "a plate or on insoles of four sensors or more. Without any, try the published example steps above."
        )
        return ui.empty("person-walking", "No gait models yet", words)

    def settings_words(self, opened: Opened[GaitRequest, Gait]) -> str:
        return about.steps_words(opened.result)


FRAME = GaitFrame()
