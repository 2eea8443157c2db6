"""What the views of a sway analysis share: the form with its estimate, and the frame around one clustering."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, html

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.finding import Run, Sway, SwayRequest, sway_sets
from plantar_dash.analyses.sway.method.settings import SLOT_LENGTHS_S, USUAL_KS, USUAL_RATE_HZ, SwayMethod
from plantar_dash.contract import Opened
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, duration
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.navigation import Query

_FIELDS = ("sway-set", "sway-slots", "sway-ks", "sway-centroids", "sway-rate")


def no_trials() -> html.Div:
    words = "Upload quiet standing from a force plate, or markers as C3D, TRC or CSV, and a sheet with a row per trial."
    return ui.empty("arrows-move", "No sway trials yet", words, ui.go("Upload recordings", "/upload"))


def _request(kind: str, slots_s: list[float], ks: list[int], centroids: list[Any], rate_hz: str) -> SwayRequest:
    lists = tuple(sorted(map(float, slots_s))), tuple(sorted(ks)), tuple(sorted(centroids, reverse=True))
    return SwayRequest(Selection(controls.set_from(kind)), SwayMethod(*lists, int(rate_hz)))


def _estimate(study: Study, request: Callable[[], SwayRequest]) -> str:
    try:
        seconds = finding.expected_time_s(study, request())
    except Refused as refusal:
        return str(refusal)
    return (
        "This takes a few seconds." if seconds < 5 else f"This takes about {duration(seconds)}, and can be cancelled."
    )


def part_choice(result: Sway, query: Query) -> html.Label | None:
    parts = {name: name for name in about.parts_of(result)}
    chosen = query["part"] if query.get("part") in parts else next(iter(parts))
    return ui.view_choice("part", "Point", parts, chosen) if len(parts) > 1 else None


class SwayFrame(Frame[SwayRequest, Sway]):
    analysis = SWAY
    action = "Cluster the sway"
    control_ids = _FIELDS

    def fields(self, study: Study, request: SwayRequest) -> list[Any]:
        def ticks(name: str, choices: dict[Any, str], ticked: tuple[Any, ...]) -> dbc.Checklist:
            return dbc.Checklist(ui.options(choices), list(ticked), id=name, inline=True)

        sets, method = (
            {to_json(kind): f"{count(n, 'trial')}: {kind}" for kind, n in finding.sway_sets(study)},
            request.method,
        )
        chosen = to_json(request.selection.set) if to_json(request.selection.set) in sets else next(iter(sets))
        slots = {seconds: f"{seconds:g} s" for seconds in sorted({*SLOT_LENGTHS_S, *method.slots_s})}
        rates = {str(hz): f"{hz} Hz" for hz in sorted({USUAL_RATE_HZ, 60, method.rate_hz})}
        estimate = _estimate(study, lambda: SwayRequest(Selection(controls.set_from(chosen)), method))
        return [
            ui.field(
                "Trials",
                ui.choice(_FIELDS[0], sets, chosen),
                "Only trials with the same variables are clustered together.",
            ),
            ui.field(
                "Slot lengths",
                ticks(_FIELDS[1], slots, method.slots_s),
                "Each trial is cut into pieces of this length.",
            ),
            ui.field(
                "Clusters (K)", ticks(_FIELDS[2], {k: str(k) for k in sorted({2, *USUAL_KS, 6, *method.ks})}, method.ks)
            ),
            ui.field(
                "Methods",
                ticks(_FIELDS[3], about.CENTROIDS, method.centroids),
                "Dynamic time warping (DTW) compares slots while letting one run ahead of the other. PAM gathers them "
                "around real slots, and DBA around averages.",
            ),
            ui.field(
                "Rate",
                ui.choice(_FIELDS[4], rates, str(method.rate_hz)),
                "The paper used 60 Hz, which takes four times as long.",
            ),
            html.Div(estimate, id="sway-estimate", className="field caption order-last", role="status"),
        ]

    def request_from(self, values: Sequence[Any]) -> SwayRequest:
        return _request(*values)

    def invitation(self) -> html.Div:
        words = "Each trial is cut into slots of a few seconds, and slots that sway alike are grouped."
        return ui.empty("arrows-move", "Ready to cluster", words)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        return None if sway_sets(study) else no_trials()

    def settings_words(self, opened: Opened[SwayRequest, Sway]) -> str:
        return about.settings_words(opened.result)


FRAME = SwayFrame()


def _run_choice(opened: Opened[SwayRequest, Sway]) -> html.Label:
    runs = {about.run_name(run): about.run_words(run) for run in opened.result.runs}
    return ui.view_choice("run", "Showing", runs, about.run_name(about.chosen_run(opened.result, opened.view)))


def sway_page(study: Study, query: Query, path: str, content: Callable[[Sway, Run], list[Any]]) -> list[Any]:
    """A view of one of the analysis's clusterings."""

    def of_chosen_run(opened: Opened[SwayRequest, Sway]) -> list[Any]:
        return content(opened.result, about.chosen_run(opened.result, opened.view))

    return FRAME.page(study, query, path, of_chosen_run, tools=_run_choice, kept=("run", "part", "detail"))


def register(app: Dash, study: Study) -> None:
    FRAME.register(app, study)

    @app.callback(
        Output("sway-estimate", "children"), *(Input(name, "value") for name in _FIELDS), prevent_initial_call=True
    )
    @roles.viewer
    def estimate(*values: Any) -> str:
        return _estimate(study, lambda: _request(*values))
