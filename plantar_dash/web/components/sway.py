"""What the views of a sway analysis share: the form with its estimate, and the frame around one clustering."""

from collections.abc import Callable
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, html

from plantar_dash.analysis.sway.settings import SLOT_LENGTHS_S, USUAL_KS, USUAL_RATE_HZ, SwayMethod
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, duration
from plantar_dash.report import sway as about
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.web.components import companion, controls, results, tabs, ui
from plantar_dash.workflows import sway
from plantar_dash.workflows.cohort import Selection
from plantar_dash.workflows.sway import KIND, Run, Sway, SwayRequest

_FIELDS = ("sway-set", "sway-slots", "sway-ks", "sway-centroids", "sway-rate")


def no_trials(path: str) -> list[Any]:
    words = "Upload quiet standing from a force plate, or markers as C3D, TRC or CSV, and a sheet with a row per trial."
    return tabs.page(path, ui.empty("arrows-move", "No sway trials yet", words, ui.go("Upload recordings", "/upload")))


def _request(kind: str, slots_s: list[float], ks: list[int], centroids: list[Any], rate_hz: str) -> SwayRequest:
    lists = tuple(sorted(map(float, slots_s))), tuple(sorted(ks)), tuple(sorted(centroids, reverse=True))
    return SwayRequest(Selection(controls.set_from(kind)), SwayMethod(*lists, int(rate_hz)))


def _estimate(study: Study, request: Callable[[], SwayRequest]) -> str:
    try:
        seconds = sway.expected_time_s(study, request())
    except Refused as refusal:
        return str(refusal)
    return (
        "This takes a few seconds." if seconds < 5 else f"This takes about {duration(seconds)}, and can be cancelled."
    )


def _fields(study: Study, request: SwayRequest) -> list[Any]:
    def ticks(name: str, choices: dict[Any, str], ticked: tuple[Any, ...]) -> dbc.Checklist:
        return dbc.Checklist(ui.options(choices), list(ticked), id=name, inline=True)

    sets, method = {to_json(kind): f"{count(n, 'trial')}: {kind}" for kind, n in sway.sway_sets(study)}, request.method
    chosen = to_json(request.selection.set) if to_json(request.selection.set) in sets else next(iter(sets))
    slots = {seconds: f"{seconds:g} s" for seconds in sorted({*SLOT_LENGTHS_S, *method.slots_s})}
    rates = {str(hz): f"{hz} Hz" for hz in sorted({USUAL_RATE_HZ, 60, method.rate_hz})}
    estimate = _estimate(study, lambda: SwayRequest(Selection(controls.set_from(chosen)), method))
    return [
        ui.field(
            "Trials", ui.choice(_FIELDS[0], sets, chosen), "Only trials with the same variables are clustered together."
        ),
        ui.field(
            "Slot lengths", ticks(_FIELDS[1], slots, method.slots_s), "Each trial is cut into pieces of this length."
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


def part_choice(result: Sway, query: controls.Query) -> html.Label | None:
    parts = {name: name for name in about.parts_of(result)}
    chosen = query["part"] if query.get("part") in parts else next(iter(parts))
    return ui.view_choice("part", "Point", parts, chosen) if len(parts) > 1 else None


def sway_page(study: Study, query: controls.Query, path: str, content: Callable[[Sway, Run], list[Any]]) -> list[Any]:
    if not sway.sway_sets(study):
        return no_trials(path)
    found = results.requested_of(study, query, KIND, Sway)
    fields = _fields(study, found[1].request if found else SwayRequest())
    form = companion.settings(study, KIND, found and about.settings_words(found[1]), fields, "Cluster the sway")
    if not found:
        words = "Each trial is cut into slots of a few seconds, and slots that sway alike are grouped."
        words += " Area, velocity and frequency by condition need no clustering."
        conditions = ui.go("See sway by condition", "/sway/conditions", primary=False)
        return tabs.page(path, form, ui.empty("arrows-move", "Ready to cluster", words, conditions))
    stored, result = found
    # A run's number means nothing in another analysis, which the address may have moved on to.
    runs = {f"{stored.id}-{i}": about.run_words(run) for i, run in enumerate(result.runs)}
    number = list(runs).index(query["run"]) if query.get("run") in runs else result.best
    return tabs.page(
        path,
        results.changed_since(study, stored, sway.current_fingerprint(study, result.request.selection)),
        *companion.around(study, stored, form, content(result, result.runs[number]), run=number),
        synthetic=result.set.synthetic,
        middle=ui.view_choice("run", "Showing", runs, f"{stored.id}-{number}"),
        analysis=stored.id,
        run=f"{stored.id}-{number}",
    )


def register(app: Dash, study: Study) -> None:
    companion.register(app, study, KIND, [State(name, "value") for name in _FIELDS], _request)

    @app.callback(
        Output("sway-estimate", "children"), *(Input(name, "value") for name in _FIELDS), prevent_initial_call=True
    )
    @roles.viewer
    def estimate(*values: Any) -> str:
        return _estimate(study, lambda: _request(*values))
