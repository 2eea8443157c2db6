"""Every sensor of a dense recording: its peak, its region, and its load from moment to moment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, evenly
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.model.regions import NO_REGION
from plantar_dash.numerics.regions import Division
from plantar_dash.present import foot, theme
from plantar_dash.present.playback import CONTROLS_PX, playable
from plantar_dash.present.sites import LARGE_PX, on_side, site_traces

_HEIGHT_PX = 470
_MOST_FRAMES = 150
_MOST_VALUES = 120_000
_PLAYED_S = 10.0


def _outlines(shapes_mm: list[Floats], length_mm: float) -> dict[str, Any]:
    x: list[float | None] = []
    y: list[float | None] = []
    for shape_mm in shapes_mm:
        closed = np.vstack([shape_mm, shape_mm[:1]]) / length_mm
        x += [*theme.rounded(closed[:, 0]), None]
        y += [*theme.rounded(closed[:, 1]), None]
    line = {"color": "#b4bec3", "width": 0.7}
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}


def _legend_entry(name: str, colour: str) -> dict[str, Any]:
    """A region's own trace would show in the legend as faint as its first sensor."""
    return {"x": [None], "y": [None], "mode": "markers", "name": theme.text(name), "marker": {"color": colour}}


class SensorView:
    """A recording's sensors seen from above with the toes up, ready to be coloured in several ways."""

    def __init__(self, entry: Entry, signal: Signal, division: Division, sites: Sequence[Site] = ()) -> None:
        self._signal = signal
        self._layout = division.layout
        self._sole = division.sole()
        self._unit = entry.unit or "raw units"
        self._peaks = np.nan_to_num(np.fmax.reduce(signal.values))
        self._is_walk = entry.set.activity == "walking"
        self._points = self._sole.centres_mm / self._sole.length_mm
        if matrix := self._layout.matrix:
            self._outline = []
            spacing = np.sqrt(matrix.row_mm * matrix.column_mm) / self._sole.length_mm
        else:
            shapes_mm = self._sole.shapes_mm
            self._outline = [_outlines(shapes_mm, self._sole.length_mm)] if shapes_mm else foot.edge(division.side)[1:]
            spacing = min(0.062, 0.34 / np.sqrt(self._layout.channels))
        self._y_range = [min(0, self._points[:, 1].min()) - 0.04, max(1, self._points[:, 1].max()) + 0.04]
        self._size_px = round(float(spacing * (_HEIGHT_PX - 70) / np.ptp(self._y_range)), 1)
        self._site_marks = site_traces(on_side(sites, division.side), self._site_point, LARGE_PX)

    def _site_point(self, site: Site) -> Floats:
        """A plate's regions reach beyond the footprint, so only loaded sensors tell where one lies."""
        sole = self._sole
        channels = [channel for channel in sole.regions.get(site.region, ()) if self._peaks[channel] > 0]
        return foot.site_mm(site, sole.centres_mm[channels], sole.width_mm, sole.length_mm) / sole.length_mm

    def _markers(self, channels: Ints, **marker: Any) -> dict[str, Any]:
        x, y = theme.rounded(self._points[channels].T)
        return {
            "x": x,
            "y": y,
            "mode": "markers",
            "customdata": channels.tolist(),
            "marker": {"size": self._size_px, **marker},
        }

    def _loads(self, values: Floats) -> dict[str, Any]:
        bar = {"title": {"text": self._unit, "side": "top"}, "thickness": 10, "len": 0.7, "outlinewidth": 0}
        scale = {"colorscale": theme.LOAD_SCALE, "cmin": 0, "cmax": float(self._peaks.max()), "colorbar": bar}
        edge = {"width": 0.4, "color": "#d8cfa6"}
        return self._markers(np.arange(len(values)), color=self._levels(values), line=edge, **scale)

    def _levels(self, values: Floats) -> list[Any]:
        values = np.nan_to_num(values)
        return values.round().astype(int).tolist() if self._peaks.max() > 50 else theme.rounded(values, 2)

    def _figure(self, data: list[dict[str, Any]], **layout: Any) -> theme.Figure:
        hidden = {"visible": False, "fixedrange": True}
        axes = {"xaxis": hidden | {"scaleanchor": "y"}, "yaxis": hidden | {"range": self._y_range}}
        margin = {"l": 4, "r": 4, "t": 4, "b": CONTROLS_PX, "autoexpand": True}
        return theme.figure(
            [*data, *self._outline, *self._site_marks], _HEIGHT_PX, **axes | {"margin": margin} | layout
        )

    def peak_map(self) -> theme.Figure:
        hover = {"hovertemplate": f"Peak %{{marker.color}} {self._unit}<extra></extra>"}
        return self._figure([self._loads(self._peaks) | hover])

    def _region(self, name: str, colour: str, channels: Ints) -> dict[str, Any]:
        """A matrix's unloaded cells are faint, so that the footprint shows."""
        is_faint = (self._peaks[channels] <= 0) & (self._layout.matrix is not None)
        opacity = np.where(is_faint, 0.15, 1).tolist()
        return self._markers(channels, color=colour, opacity=opacity, line={"width": 0}) | {
            "name": theme.text(name),
            "text": (channels + 1).tolist(),
            "hovertemplate": "%{fullData.name}: sensor %{text}<extra></extra>",
            "showlegend": False,
        }

    def region_map(self) -> theme.Figure:
        """Sensors can be selected with a lasso; each carries its channel."""
        names = list(self._layout.sole_names.values())
        groups = [(name, theme.series_colour(names.index(name)), own) for name, own in self._sole.regions.items()]
        outside = np.flatnonzero(self._sole.region_of(tuple(names)) == NO_REGION)
        if len(outside):
            groups.append(("No region", "#d5dbde", outside))
        data = [self._region(*group) for group in groups]
        data += [_legend_entry(name, colour) for name, colour, _ in groups]
        legend = {"x": 1, "y": 1, "itemsizing": "constant", "font": {"size": 11}, "itemclick": False}
        return self._figure(data, showlegend=True, legend=legend, dragmode="lasso", clickmode="event+select")

    def playback(self, start_s: float = 0.0) -> theme.Figure:
        """Ten seconds of a walk from `start_s`, or all of a stand, in evenly spaced frames."""
        time_s = self._signal.time_s
        first, end = np.searchsorted(time_s, [start_s, start_s + _PLAYED_S]) if self._is_walk else (0, len(time_s))
        most = min(_MOST_FRAMES, _MOST_VALUES // self._layout.channels)
        shown = min(first, len(time_s) - 1) + evenly(max(end - first, 1), most)
        frames = [{"data": [{"marker.color": self._levels(self._signal.values[i])}]} for i in shown]
        labels = [f"{time_s[i]:.{2 if self._is_walk else 0}f} s" for i in shown]
        start = self._loads(self._signal.values[shown[0]]) | {"hoverinfo": "skip"}
        return playable(self._figure([start]), frames, labels, frame_ms=66, redraw=False, slider_from=0.46)
