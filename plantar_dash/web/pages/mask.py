"""Sensors of a dense recording: peak map, playback, and the mask that turns them into regions."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, MaskLimits
from plantar_dash.model.wording import count
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.preprocessing import signal_and_regions
from plantar_dash.present.dense import SensorView
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import recording, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/preprocessing/sensors"
_LIMITS = ("mask-lengthwise", "mask-across", "mask-turn")


def _limits(lengthwise: list[float], across: list[float], turn_deg: float) -> MaskLimits:
    along, sideways = ([round(percent / 100, 2) for percent in sorted(values)] for values in (lengthwise, across))
    return MaskLimits(
        (along[0], along[1], along[2]), (sideways[0], sideways[1], sideways[2], sideways[3]), float(turn_deg or 0)
    )


def _limit_fields(limits: MaskLimits) -> html.Div:
    def handles(name: str, most: int, shares: tuple[float, ...]) -> dcc.RangeSlider:
        values = [round(100 * share) for share in shares]
        return dcc.RangeSlider(
            0, most, 1, marks=None, value=values, id=name, allow_direct_input=False, tooltip={"placement": "bottom"}
        )

    fields = [
        ui.field("Heel, midfoot and forefoot end at (% of length)", handles(_LIMITS[0], 120, limits.lengthwise)),
        ui.field("Metatarsals divide at (% from medial)", handles(_LIMITS[1], 100, limits.across)),
        ui.field(
            "Turn (°)",
            dcc.Slider(-180, 180, 1, marks=None, value=limits.turn_deg, id=_LIMITS[2]),
            "Turn by 180° if heel and toes are the wrong way round.",
        ),
        html.Div(dbc.Button("Save the limits", id="save-limits", size="sm"), className="field"),
    ]
    return html.Div(fields, className="toolbar")


def _adjusting(entry: Entry, layout: Layout) -> html.Section:
    regions = {str(i): name for i, name in enumerate(layout.region_names)} | {"-1": "No region"}
    moving = [
        ui.field("Draw round sensors on the mask, then move them to", ui.choice("target-region", regions, "0")),
        html.Div(
            [
                ui.small_button("Move the selected sensors", "move-sensors"),
                " ",
                ui.small_button("Reset the mask", "reset-mask"),
            ],
            className="field",
        ),
    ]
    return ui.card(
        "Adjust the mask",
        _limit_fields(entry.marks.mask) if layout.matrix else None,
        html.Div(moving, className="toolbar"),
        ui.caption(
            "Moving sensors also saves the limits as they are shown. " if layout.matrix else None,
            "A region's trace is the mean of its sensors. Changes are logged under Correct, and can be undone there.",
        ),
    )


def _content(study: Study, entry: Entry) -> list[Any]:
    if not recordings.layout(study, entry.layout_key).is_dense:
        words = "Each of this insole's regions is a single sensor, so the traces already show everything."
        return [
            ui.empty(
                "grid-3x3-gap",
                "No mask is needed",
                words,
                ui.go("See the traces", ui.address("/preprocessing", recording=entry.id)),
            )
        ]
    signal, layout = signal_and_regions(study, entry)
    view = SensorView(entry, signal, layout)
    peaks = np.nan_to_num(np.fmax.reduce(signal.values))
    where = next(
        (f"in {region.name}" for region in layout.regions if peaks.argmax() in region.sensors), "outside the regions"
    )
    unit = entry.unit or "raw units"
    long_walk = entry.set.activity == "walking" and entry.duration_s > 10
    start = dcc.Slider(0, max(1, int(entry.duration_s) - 5), 1, marks=None, value=0, id="play-from")
    return [
        ui.finding(f"The highest of {count(layout.channels, 'sensor')} peaks at {peaks.max():.4g} {unit}, {where}."),
        *recording.doubts(entry),
        html.Div(
            [
                ui.card("Peak of each sensor", ui.graph(view.peak_map(), "Peak map")),
                ui.card("Region mask", ui.graph(view.region_map(), "Each sensor's region", "region-map")),
                ui.card(
                    "Playback",
                    ui.graph(view.playback(), "Playback", "playback"),
                    ui.field("Ten seconds from (s)", start, className="" if long_walk else "d-none"),
                ),
            ],
            className="columns three",
        ),
        ui.for_staff(_adjusting(entry, layout)),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return recording.recording_page(study, query, PATH, lambda entry: _content(study, entry))


def register(app: Dash, study: Study) -> None:
    chosen = State("recording", "value")
    seen = State("seen", "data")

    def correct(entry_id: int, version: str, **wanted: Any) -> None:
        changed = correcting.correct_recording(study, entry_id, wanted, seen=version)
        ui.refresh("The mask is saved." if changed else "Nothing was changed.")

    @app.callback(Output("playback", "figure"), Input("play-from", "value"), chosen, prevent_initial_call=True)
    @roles.viewer
    def play_from(start_s: float | None, entry_id: int) -> Any:
        entry = correcting.require_entry(study, entry_id)
        return SensorView(entry, *signal_and_regions(study, entry)).playback(start_s or 0)

    @app.callback(
        Output("region-map", "figure"), *(Input(name, "value") for name in _LIMITS), chosen, prevent_initial_call=True
    )
    @roles.viewer
    def preview(lengthwise: list[float], across: list[float], turn_deg: float, entry_id: int) -> Any:
        entry = correcting.require_entry(study, entry_id)
        entry = replace(entry, marks=replace(entry.marks, mask=_limits(lengthwise, across, turn_deg)))
        return SensorView(entry, *signal_and_regions(study, entry)).region_map()

    @app.callback(
        Input("save-limits", "n_clicks"),
        chosen,
        seen,
        *(State(name, "value") for name in _LIMITS),
        prevent_initial_call=True,
    )
    @roles.staff
    def save_limits(_clicks: int, entry_id: int, version: str, *values: Any) -> None:
        correct(entry_id, version, mask=_limits(*values))

    @app.callback(
        Input("move-sensors", "n_clicks"),
        chosen,
        seen,
        State("region-map", "selectedData"),
        State("target-region", "value"),
        *(State(name, "value", allow_optional=True) for name in _LIMITS),
        prevent_initial_call=True,
    )
    @roles.staff
    def move(
        _clicks: int, entry_id: int, version: str, selected: dict[str, Any] | None, region: str, *limits: Any
    ) -> None:
        channels = [point["customdata"] for point in (selected or {}).get("points", []) if "customdata" in point]
        if not channels:
            raise Refused("No sensor is selected. Click one on the mask, or draw round several.")
        assigned = dict(correcting.require_entry(study, entry_id).marks.assigned) | dict.fromkeys(channels, int(region))
        wanted: dict[str, Any] = {"assigned": tuple(sorted(assigned.items()))}
        if limits[0] is not None:  # The sensors were chosen on the mask as these limits draw it, so both are saved.
            wanted["mask"] = _limits(*limits)
        correct(entry_id, version, **wanted)

    @app.callback(Input("reset-mask", "n_clicks"), chosen, seen, prevent_initial_call=True)
    @roles.staff
    def reset(_clicks: int, entry_id: int, version: str) -> None:
        correct(entry_id, version, mask=MaskLimits(), assigned=())
