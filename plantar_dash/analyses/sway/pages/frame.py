"""What the views of a sway analysis share: the form with its estimate, and the frame around one clustering."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, html

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.finding import Sway, SwayRequest, SwayRun, sway_sets
from plantar_dash.analyses.sway.method.settings import SLOT_LENGTHS_S, USUAL_KS, USUAL_RATE_HZ, Centroid, SwayMethod
from plantar_dash.contract import Opened
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, duration, sentence_case
from plantar_dash.pipeline.cohort import Selection, with_where
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, ui
from plantar_dash.ui.cohort_filter import FilterControl, where_in_form
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.navigation import Query

_SET = "sway-set"
_SLOTS = "sway-slots"
_KS = "sway-ks"
_CENTROIDS = "sway-centroids"
_RATE = "sway-rate"
_FIELDS = (_SET, _SLOTS, _KS, _CENTROIDS, _RATE)
_VIEW_SETTINGS = ("run", "part", "detail")


def no_trials() -> html.Div:
    words = "Upload quiet standing from a force plate, or markers as C3D, TRC or CSV, and a sheet with a row per trial."
    return ui.empty("arrows-move", "No sway trials yet", words, ui.go("Upload recordings", "/upload"))


def _request(kind: str, slots_s: list[float], ks: list[int], centroids: list[Centroid], rate_hz: str) -> SwayRequest:
    method = SwayMethod(
        slots_s=tuple(sorted(float(seconds) for seconds in slots_s)),
        ks=tuple(sorted(ks)),
        centroids=tuple(sorted(centroids, reverse=True)),  # PAM comes first.
        rate_hz=int(rate_hz),
    )
    return SwayRequest(Selection(controls.set_from(kind)), method)


def _estimate(study: Study, request: Callable[[], SwayRequest]) -> str:
    try:
        seconds = finding.expected_time_s(study, request())
    except Refused as refusal:
        return str(refusal)
    if seconds < 5:
        return "This takes a few seconds."
    return f"This takes about {duration(seconds)}, and can be cancelled."


def passed_on(query: Query) -> dict[str, Any]:
    """For the tabs of a view that shows no clustering, so that the way back leads to the same one."""
    return {name: query.get(name) for name in ("analysis", "job", *_VIEW_SETTINGS)}


def part_choice(result: Sway, query: Query) -> html.Label | None:
    parts = {name: name for name in about.parts_of(result)}
    if len(parts) < 2:
        return None
    return ui.view_choice("part", "Point", parts, about.chosen_part(result, query))


class SwayFrame(Frame[SwayRequest, Sway]):
    analysis = SWAY
    action = "Cluster the sway"
    control_ids = _FIELDS

    def fields(self, study: Study, request: SwayRequest) -> list[Any]:
        def ticks(name: str, choices: dict[Any, str], ticked: tuple[Any, ...]) -> dbc.Checklist:
            return dbc.Checklist(options=ui.options(choices), value=list(ticked), id=name, inline=True)

        method = request.method
        sets = {to_json(kind): f"{count(trials, 'trial')}: {kind}" for kind, trials in sway_sets(study)}
        chosen = to_json(request.selection.set)
        if chosen not in sets:
            chosen = next(iter(sets))
        ks = {k: str(k) for k in sorted({2, *USUAL_KS, 6, *method.ks})}
        slots = {seconds: f"{seconds:g} s" for seconds in sorted({*SLOT_LENGTHS_S, *method.slots_s})}
        rates = {str(hz): f"{hz} Hz" for hz in sorted({USUAL_RATE_HZ, 60, method.rate_hz})}
        estimate = _estimate(
            study, lambda: SwayRequest(Selection(controls.set_from(chosen), where=request.selection.where), method)
        )
        return [
            ui.field(
                "Trials",
                ui.choice(_SET, sets, chosen),
                "Only trials with the same variables are clustered together.",
            ),
            ui.field(
                "Slot lengths",
                ticks(_SLOTS, slots, method.slots_s),
                "Each trial is cut into pieces of this length.",
            ),
            ui.field("Clusters (K)", ticks(_KS, ks, method.ks)),
            ui.field(
                "Methods",
                ticks(_CENTROIDS, about.CENTROIDS, method.centroids),
                "Dynamic time warping (DTW) compares slots while letting one run ahead of the other. PAM gathers them "
                "around real slots, and DBA around averages.",
            ),
            ui.field(
                "Rate",
                ui.choice(_RATE, rates, str(method.rate_hz)),
                "60 Hz follows quick movements more closely, and takes four times as long.",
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
        return sentence_case(str(opened.result.set))


FRAME = SwayFrame()


def _run_choice(opened: Opened[SwayRequest, Sway]) -> html.Label:
    runs = {about.run_name(run): about.plain_run_words(opened.result, run) for run in opened.result.runs}
    chosen = about.chosen_run(opened.result, opened.view)
    return ui.view_choice("run", "Showing", runs, about.run_name(chosen))


def sway_page(study: Study, query: Query, path: str, content: Callable[[Sway, SwayRun], list[Any]]) -> list[Any]:
    """A view of one of the analysis's clusterings."""

    def of_chosen_run(opened: Opened[SwayRequest, Sway]) -> list[Any]:
        return content(opened.result, about.chosen_run(opened.result, opened.view))

    return FRAME.page(study, query, path, of_chosen_run, tools=_run_choice, kept=_VIEW_SETTINGS)


def register(app: Dash, study: Study) -> None:
    FRAME.register(app, study)

    @app.callback(
        Output("sway-estimate", "children"),
        *(Input(name, "value") for name in _FIELDS),
        *FilterControl(SWAY.name).inputs,
        prevent_initial_call=True,
    )
    @roles.viewer
    def estimate(*values: Any) -> str:
        settings, rows = values[: len(_FIELDS)], values[len(_FIELDS) :]
        return _estimate(study, lambda: with_where(_request(*settings), where_in_form(study, *rows)))
