"""A figure that plays as a film, in the browser alone."""

from collections.abc import Sequence
from typing import Any

from plantar_dash.present import theme

CONTROLS_PX = 66


def _animation(frame_names: list[str | None] | None, frame_ms: int, *, redraw: bool) -> dict[str, Any]:
    """To Plotly, None means every frame and [None] means none."""
    timing = {
        "mode": "immediate",
        "fromcurrent": True,
        "frame": {"duration": frame_ms, "redraw": redraw},
        "transition": {"duration": 0},
    }
    return {"method": "animate", "args": [frame_names, timing]}


def playable(
    figure: theme.Figure,
    frames: Sequence[dict[str, Any]],
    labels: Sequence[str],
    *,
    frame_ms: int,
    redraw: bool,
    shown: int = 0,
    slider_from: float = 0.34,
) -> theme.Figure:
    """With Play, Pause and a slider in a bottom margin of `CONTROLS_PX`. Heatmaps change only with `redraw`."""
    steps = [_animation([str(number)], 0, redraw=redraw) | {"label": label} for number, label in enumerate(labels)]
    slider = {
        "steps": steps,
        "active": shown,
        "x": slider_from,
        "len": 0.66,
        "y": 0,
        "ticklen": 0,
        "minorticklen": 0,
        "font": {"color": theme.PAPER, "size": 1},
        "currentvalue": {"font": {"color": theme.INK, "size": 12}, "xanchor": "right", "offset": 2},
        "pad": {"t": 2},
    }
    menu = {
        "type": "buttons",
        "direction": "left",
        "buttons": [
            _animation(None, frame_ms, redraw=redraw) | {"label": "Play"},
            _animation([None], 0, redraw=False) | {"label": "Pause"},
        ],
        "x": 0,
        "xanchor": "left",
        "y": 0,
        "yanchor": "top",
        "pad": {"t": 18},
        "showactive": False,
    }
    return {
        "data": figure["data"],
        "layout": figure["layout"] | {"sliders": [slider], "updatemenus": [menu]},
        "frames": [frame | {"name": str(number)} for number, frame in enumerate(frames)],
    }
