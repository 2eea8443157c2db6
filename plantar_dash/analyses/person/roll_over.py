"""The roll-over of both feet as a film, with the path of the centre of pressure."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.analyses.measures.rolling import RollOver
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import Side
from plantar_dash.present import theme
from plantar_dash.present.playback import CONTROLS_PX, playable
from plantar_dash.present.pressure import PicturedFoot, side_by_side, side_names, sole_axes
from plantar_dash.present.pressure_scale import BAR_PX, PressureScale, colour_bar
from plantar_dash.present.sensor_traces import PlacedFoot, Trace, recolourable_traces

_HEIGHT_PX = 440
_FRAME_MS = 70
_CHANGING = ("z", "fillcolor", "hovertext")


def _line(points_mm: Floats, **style: object) -> Trace:
    x, y = theme.rounded(points_mm.T, 1)
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip", **style}


def _centre_traces(step: RollOver, placed: PlacedFoot, frame: int | None) -> list[Trace]:
    """The whole path, and a dot where the centre is in this frame."""
    centre_mm = step.centre_mm + np.array([placed.shift_mm, 0])
    is_known = ~np.isnan(centre_mm).any(axis=1)
    is_now = np.arange(len(centre_mm)) == frame
    dot = {"size": 11, "color": theme.PAPER, "line": {"color": theme.INK, "width": 2.5}}
    return [
        _line(centre_mm[is_known], mode="lines", line={"color": theme.PAPER, "width": 4}),
        _line(centre_mm[is_known], mode="lines", line={"color": theme.INK, "width": 1.6}),
        _line(centre_mm[is_known & is_now], mode="markers", marker=dot),
    ]


def _traces(steps: list[RollOver], placed: list[PlacedFoot], scale: PressureScale, share: float | None) -> list[Trace]:
    """At a share of the contact or, without one, each sensor's peak."""
    traces = []
    for step, foot in zip(steps, placed, strict=True):
        frame = None if share is None else int(np.abs(step.time_s - share * step.time_s[-1]).argmin())
        picture = step.peak if frame is None else step.frames[frame]
        traces += recolourable_traces(replace(foot, picture=picture), scale)
        traces += _centre_traces(step, foot, frame)
    return traces


def _changes(trace: Trace) -> Trace:
    """What a frame must say of a trace. The sensors' shapes stay where they are."""
    keys = ("x", "y", *_CHANGING) if trace.get("mode") == "markers" else _CHANGING
    return {"type": trace["type"]} | {key: trace[key] for key in keys if key in trace}


def roll_over_figure(
    steps_by_side: Mapping[Side | None, RollOver], scale: PressureScale, sites: Sequence[Site]
) -> theme.Figure:
    """Both feet move through their contact together. It opens and ends on the peaks of the whole step."""
    steps = list(steps_by_side.values())
    placed = side_by_side([PicturedFoot(step.peak, side, sites=sites) for side, step in steps_by_side.items()])
    shares = np.linspace(0, 1, max(len(step.frames) for step in steps)).tolist()
    frames = [{"data": [*map(_changes, _traces(steps, placed, scale, share))]} for share in (*shares, None)]
    labels = [*(f"{share:.0%} of the contact" for share in shares), "Peaks of the whole step"]
    names = [name | {"y": 1, "yanchor": "bottom"} for name in side_names(placed)]
    figure = theme.figure(
        [*_traces(steps, placed, scale, None), colour_bar(scale)],
        _HEIGHT_PX,
        annotations=names,
        margin={"l": 2, "r": BAR_PX, "t": 20, "b": CONTROLS_PX, "autoexpand": False},
        **sole_axes(placed),
    )
    return playable(figure, frames, labels, frame_ms=_FRAME_MS, redraw=True, shown=len(shares))
