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
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, ui
from plantar_dash.ui.frame import Frame

_FIELDS = ("gait-source", "gait-feet", "gait-clusters", "gait-kernel")
_USUAL = "usual"


class GaitFrame(Frame[GaitRequest, Gait]):
    analysis = GAIT
    action = "Find the models"
    control_ids = _FIELDS

    def fields(self, study: Study, request: GaitRequest) -> list[Any]:
        sources = {to_json(kind): sentence_case(str(kind)) for kind, _ in finding.walking_sets(study)}
        sources |= {name: f"Example: the paper's {name} feet" for name in TABLE_NUMBERS}
        source, method = request.example or to_json(request.selection.set), request.method
        feet = GaitMethod.feet if request.example else method.feet
        numbers = {_USUAL: "As in the paper"} | {str(n): str(n) for n in range(2, MOST_MODELS + 1)}
        return [
            ui.field(
                "Steps from", ui.choice(_FIELDS[0], sources, source if source in sources else next(iter(sources)))
            ),
            ui.field(
                "Feet",
                ui.choice(_FIELDS[1], about.FEET, feet),
                "Mirroring the left foot lets one model hold both. Taken as they are, as in the paper, the models "
                "largely part left from right. The paper's examples are never mirrored.",
            ),
            ui.field(
                "Models",
                ui.choice(_FIELDS[2], numbers, str(method.clusters or _USUAL)),
                "Two, or four for both feet as they are.",
            ),
            ui.field("SVM kernel", ui.choice(_FIELDS[3], about.KERNELS, method.kernel)),
        ]

    def request_from(self, values: Sequence[Any]) -> GaitRequest:
        source, feet, clusters, kernel = values
        number = None if clusters == _USUAL else int(clusters)
        if source in TABLE_NUMBERS:
            return GaitRequest(method=GaitMethod("both", number, kernel), example=source)
        return GaitRequest(Selection(controls.set_from(source)), GaitMethod(feet, number, kernel))

    def invitation(self) -> html.Div:
        words = (
            "Steps are grouped by the path that the centre of pressure takes from heel to toe. This needs walks on "
            "a plate or on insoles of four sensors or more. Without any, try the paper's own steps above."
        )
        return ui.empty("person-walking", "No gait models yet", words)

    def settings_words(self, opened: Opened[GaitRequest, Gait]) -> str:
        return about.settings_words(opened.result)


FRAME = GaitFrame()
