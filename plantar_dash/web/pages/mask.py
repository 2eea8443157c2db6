"""Sensors of a dense recording: peak map, playback, and the mask that turns them into regions."""

from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.model.clinic import Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, MaskLimits
from plantar_dash.model.regions import NO_REGION, toes_to_heel
from plantar_dash.model.wording import count
from plantar_dash.pipeline.masking import OpenMask, open_mask
from plantar_dash.present.dense import SensorView
from plantar_dash.present.sites import on_side, site_key
from plantar_dash.study import recordings, sites
from plantar_dash.study.store import Study
from plantar_dash.ui import recording, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/preprocessing/sensors"
_LIMITS = ("mask-lengthwise", "mask-across", "mask-turn")


def _limits(lengthwise: list[float], across: list[float], turn_deg: float) -> MaskLimits:
    """From the sliders' values."""
    heel_end, midfoot_end, forefoot_end = (round(percent) / 100 for percent in sorted(lengthwise))
    first, second, third, fourth = (round(percent) / 100 for percent in sorted(across))
    return MaskLimits((heel_end, midfoot_end, forefoot_end), (first, second, third, fourth), float(turn_deg or 0))


def _percent(shares: tuple[float, ...]) -> list[float]:
    return [round(100 * share) for share in shares]


def _moved_limits(mask: OpenMask, sliders: tuple[Any, ...]) -> MaskLimits | None:
    """None while the sliders stand where the mask has them, so that a fitted mask is not rounded and fixed."""
    if mask.division.masked is None:
        return None
    own = mask.division.masked.mask.limits
    shown = _limits(_percent(own.lengthwise), _percent(own.across), round(own.turn_deg))
    wanted = _limits(*sliders)
    return None if wanted == shown else wanted


def _limit_fields(limits: MaskLimits) -> html.Div:
    def handles(name: str, most: int, shares: tuple[float, ...]) -> dcc.RangeSlider:
        values = _percent(shares)
        return dcc.RangeSlider(
            0, most, 1, marks=None, value=values, id=name, allow_direct_input=False, tooltip={"placement": "bottom"}
        )

    fields = [
        ui.field("Heel, midfoot and forefoot end at (% of length)", handles(_LIMITS[0], 120, limits.lengthwise)),
        ui.field("Metatarsals divide at (% from medial)", handles(_LIMITS[1], 100, limits.across)),
        ui.field(
            "Turn (°)",
            dcc.Slider(-180, 180, 1, marks=None, value=round(limits.turn_deg), id=_LIMITS[2]),
            "Turn by 180° if heel and toes are the wrong way round.",
        ),
        html.Div(dbc.Button("Save the limits", id="save-limits", size="sm"), className="field"),
    ]
    return html.Div(fields, className="toolbar")


def _reach_words(mask: OpenMask) -> str | None:
    if mask.recordings_served == 1:
        return None
    words = f"This mask is drawn on {mask.owner.title}, and serves {mask.recordings_served} recordings of this foot. "
    return words if mask.division.layout.in_shoe else f"{words}Sensors are moved for this step alone. "


def _adjusting(mask: OpenMask) -> html.Section:
    masked = mask.division.masked
    names = list(mask.division.layout.sole_names.values())
    regions = {str(names.index(name)): name for name in toes_to_heel(names)} | {str(NO_REGION): "No region"}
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
        _limit_fields(masked.mask.limits) if masked else None,
        html.Div(moving, className="toolbar"),
        ui.caption(
            _reach_words(mask),
            "Moving sensors also saves the limits as they are shown. " if masked else None,
            "Changes are logged under Correct, and can be undone there.",
        ),
        dcc.Store("mask-seen", data=mask.version),
    )


def _sites(study: Study, entry: Entry) -> list[Site]:
    return on_side(sites.of_participant(study, entry.label.key), entry.label.side)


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
    mask = open_mask(study, entry.id)
    view = SensorView(entry, mask.signal, mask.division, _sites(study, entry))
    peaks = np.nan_to_num(np.fmax.reduce(mask.signal.values))
    holding = [name for name, channels in mask.division.sole().regions.items() if peaks.argmax() in channels]
    where = f"in {holding[0]}" if holding else "outside the regions"
    unit = entry.unit or "raw units"
    long_walk = entry.set.activity == "walking" and entry.duration_s > 10
    start = dcc.Slider(0, max(1, int(entry.duration_s) - 5), 1, marks=None, value=0, id="play-from")
    return [
        ui.finding(f"The highest of {count(len(peaks), 'sensor')} peaks at {peaks.max():.4g} {unit}, {where}."),
        *recording.doubts(entry),
        html.Div(
            [
                ui.card(
                    "Peak of each sensor",
                    ui.graph(view.peak_map(), "Peak map"),
                    ui.caption(" ".join(site_key(_sites(study, entry)))),
                ),
                ui.card("Region mask", ui.graph(view.region_map(), "Each sensor's region", "region-map")),
                ui.card(
                    "Playback",
                    ui.graph(view.playback(), "Playback", "playback"),
                    ui.field("Ten seconds from (s)", start, className="" if long_walk else "d-none"),
                ),
            ],
            className="columns three",
        ),
        ui.for_staff(_adjusting(mask)),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return recording.recording_page(study, query, PATH, lambda entry: _content(study, entry))


def register(app: Dash, study: Study) -> None:
    chosen = State("recording", "value")
    seen = State("mask-seen", "data")
    sliders = [State(name, "value", allow_optional=True) for name in _LIMITS]

    def confirm(*, changed: bool) -> None:
        ui.refresh("The mask is saved." if changed else "Nothing was changed.")

    @app.callback(Output("playback", "figure"), Input("play-from", "value"), chosen, prevent_initial_call=True)
    @roles.viewer
    def play_from(start_s: float | None, entry_id: int) -> Any:
        mask = open_mask(study, entry_id)
        return SensorView(mask.entry, mask.signal, mask.division, _sites(study, mask.entry)).playback(start_s or 0)

    @app.callback(
        Output("region-map", "figure"), *(Input(name, "value") for name in _LIMITS), chosen, prevent_initial_call=True
    )
    @roles.viewer
    def preview(lengthwise: list[float], across: list[float], turn_deg: float, entry_id: int) -> Any:
        mask = open_mask(study, entry_id)
        limits = _moved_limits(mask, (lengthwise, across, turn_deg))
        division = mask.with_limits(limits) if limits else mask.division
        return SensorView(mask.entry, mask.signal, division, _sites(study, mask.entry)).region_map()

    @app.callback(Input("save-limits", "n_clicks"), chosen, seen, *sliders, prevent_initial_call=True)
    @roles.staff
    def save_limits(_clicks: int, entry_id: int, version: str, *values: Any) -> None:
        mask = open_mask(study, entry_id)
        confirm(changed=mask.correct(version, _moved_limits(mask, values)))

    @app.callback(
        Input("move-sensors", "n_clicks"),
        chosen,
        seen,
        State("region-map", "selectedData"),
        State("target-region", "value"),
        *sliders,
        prevent_initial_call=True,
    )
    @roles.staff
    def move(
        _clicks: int, entry_id: int, version: str, selected: dict[str, Any] | None, region: str, *values: Any
    ) -> None:
        channels = [point["customdata"] for point in (selected or {}).get("points", []) if "customdata" in point]
        if not channels:
            raise Refused("No sensor is selected. Click one on the mask, or draw round several.")
        mask = open_mask(study, entry_id)
        # The sensors were chosen on the mask as the sliders draw it, so both are saved.
        confirm(changed=mask.correct(version, _moved_limits(mask, values), channels, int(region)))

    @app.callback(Input("reset-mask", "n_clicks"), chosen, seen, prevent_initial_call=True)
    @roles.staff
    def reset(_clicks: int, entry_id: int, version: str) -> None:
        confirm(changed=open_mask(study, entry_id).reset(version))
