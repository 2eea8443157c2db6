"""A recording's total load over time, with its bouts behind it and a mark on each step."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.bouts import Bout, BoutKind
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.steps import Step, Steps
from plantar_dash.numerics.walking import TotalLoad
from plantar_dash.present import theme
from plantar_dash.present.traces import extremes, time_unit

MOST_MARKED_STEPS = 150
_POINTS = 2000
_HEIGHT_PX = 210
_MARK_LEVEL = 1.14  # of the highest load
_BAND_COLOURS: dict[BoutKind, str] = {
    "walking": "rgba(230,159,0,0.20)",
    "standing": "rgba(11,101,117,0.16)",
    "unloaded": "rgba(154,167,174,0.10)",
}


def _bands(bouts: Sequence[Bout], seconds: float, top: float) -> list[dict[str, Any]]:
    bands = []
    for kind, colour in _BAND_COLOURS.items():
        spans_s = [(bout.start_s, bout.end_s) for bout in bouts if bout.kind == kind]
        if spans_s:
            band = {
                "name": kind.capitalize(),
                "x": theme.rounded(np.repeat(spans_s, 2) / seconds, 4),
                "y": [-top, 2 * top, 2 * top, -top] * len(spans_s),
                "mode": "none",
                "fill": "toself",
                "fillcolor": colour,
                "hoverinfo": "skip",
            }
            bands.append(band)
    return bands


def _step_words(step: Step) -> str:
    verdict = "This step counts." if step.counts else "This step is left out."
    return f"{verdict}<br>{step.reason}" if step.reason else verdict


def _step_marks(steps: Sequence[Step], time_s: Floats, seconds: float, level: float) -> list[dict[str, Any]]:
    """Each mark carries a moment in its step and whether the step counts, which is what a click needs."""
    traces = []
    for counts, name, fill in ((True, "Step that counts", theme.ACCENT), (False, "Step left out", theme.PAPER)):
        own = [step for step in steps if step.counts == counts]
        moments_s = [float(time_s[step.middle]) for step in own]
        if own:
            trace = {
                "name": name,
                "x": theme.rounded(np.divide(moments_s, seconds), 4),
                "y": [level] * len(own),
                "customdata": [[moment_s, counts] for moment_s in moments_s],
                "text": [_step_words(step) for step in own],
                "mode": "markers",
                "marker": {
                    "size": 12 if len(steps) <= 60 else 7,
                    "color": fill,
                    "line": {"color": theme.ACCENT, "width": 1.5},
                },
                "cliponaxis": False,
                "hovertemplate": "%{text}<extra></extra>",
            }
            traces.append(trace)
    return traces


def bouts_figure(
    entry: Entry,
    time_s: Floats,
    load: TotalLoad,
    bouts: Sequence[Bout],
    steps: Steps,
    zoom: tuple[float, float] | None = None,
) -> theme.Figure:
    """`time_s` is of all the signal's rows. `zoom` is in the time axis's unit; the points sent are spent on it."""
    time_name, seconds = time_unit(entry.duration_s)
    start_s, end_s = np.clip(np.multiply(zoom or (0, np.inf), seconds), 0, time_s[-1]).tolist()
    view = load.between(start_s - load.frame_s, end_s + load.frame_s)
    shown = extremes(load.total[view], _POINTS)
    top = float(load.total.max(initial=0)) or 1.0
    line = {
        "name": "Total load",
        "x": theme.rounded(load.time_s[view][shown] / seconds, 4),
        "y": theme.rounded(load.total[view][shown] / top),
        "mode": "lines",
        "line": {"color": theme.INK, "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    data = [*_bands(bouts, seconds, top=1.0), line]
    visible = [step for step in steps.all if time_s[step.end - 1] >= start_s and time_s[step.start] <= end_s]
    notes = []
    if len(visible) <= MOST_MARKED_STEPS:
        data += _step_marks(visible, time_s, seconds, _MARK_LEVEL)
    else:
        notes.append(theme.label("Zoom in to see the steps.", 0.5, _MARK_LEVEL, xref="paper"))
    return theme.figure(
        data,
        _HEIGHT_PX,
        xaxis=theme.axis(
            f"Time ({time_name})", range=[start_s / seconds, end_s / seconds], fixedrange=False, showgrid=False
        ),
        yaxis=theme.axis("Total load", range=[-0.03, 1.26], tickvals=[0, 0.5, 1], tickformat=".0%", showgrid=False),
        annotations=notes,
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "itemclick": False},
        margin={"l": 52, "r": 16, "t": 30, "b": 40},
        dragmode="zoom",
    )
