"""What the views of a gait analysis share: the form, and the frame around a result."""

from collections.abc import Callable
from typing import Any

from dash import Dash, State

from plantar_dash.analysis.gait.settings import MOST_MODELS, GaitMethod
from plantar_dash.demo.cop_tables import TABLE_NUMBERS
from plantar_dash.model.arrays import to_json
from plantar_dash.model.wording import sentence_case
from plantar_dash.report import gait as about
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import companion, controls, results, tabs, ui, withdrawn
from plantar_dash.workflows import gait
from plantar_dash.workflows.cohort import Selection
from plantar_dash.workflows.gait import KIND, Gait, GaitRequest

_FIELDS = ("gait-source", "gait-feet", "gait-clusters", "gait-kernel")
_USUAL = "usual"


def _fields(study: Study, request: GaitRequest) -> list[Any]:
    sources = {to_json(kind): sentence_case(str(kind)) for kind, _ in gait.walking_sets(study)}
    sources |= {name: f"Example: the paper's {name} feet" for name in TABLE_NUMBERS}
    source, method = request.example or to_json(request.selection.set), request.method
    feet = GaitMethod.feet if request.example else method.feet
    numbers = {_USUAL: "As in the paper"} | {str(n): str(n) for n in range(2, MOST_MODELS + 1)}
    return [
        ui.field("Steps from", ui.choice(_FIELDS[0], sources, source if source in sources else next(iter(sources)))),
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


def _request(source: Any, feet: Any, clusters: str, kernel: Any) -> GaitRequest:
    number = None if clusters == _USUAL else int(clusters)
    if source in TABLE_NUMBERS:
        return GaitRequest(method=GaitMethod("both", number, kernel), example=source)
    return GaitRequest(Selection(controls.set_from(source)), GaitMethod(feet, number, kernel))


def gait_page(
    study: Study, query: controls.Query, path: str, content: Callable[[Stored, Gait], list[Any]]
) -> list[Any]:
    found = results.requested_of(study, query, KIND, Gait)
    fields = _fields(study, found[1].request if found else GaitRequest())
    form = companion.settings(study, KIND, found and about.settings_words(found[1]), fields, "Find the models")
    if not found:
        words = (
            "Steps are grouped by the path that the centre of pressure takes from heel to toe. This needs walks on "
            "a plate or on insoles of four sensors or more. Without any, try the paper's own steps above."
        )
        return tabs.page(
            path, form, withdrawn.notices(study, KIND) or ui.empty("person-walking", "No gait models yet", words)
        )
    stored, result = found
    return tabs.page(
        path,
        withdrawn.notices(study, KIND),
        results.changed_since(study, stored, gait.current_fingerprint(study, result.request)),
        *companion.around(study, stored, form, content(stored, result)),
        synthetic=result.set.synthetic,
        analysis=stored.id,
    )


def register(app: Dash, study: Study) -> None:
    companion.register(app, study, KIND, [State(name, "value") for name in _FIELDS], _request)
