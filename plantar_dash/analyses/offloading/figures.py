"""A foot in each walk of a fitting, at one size, with numbered pins on the places that are judged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import linear_sum_assignment

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.lines import Line
from plantar_dash.analyses.offloading.method.types import When
from plantar_dash.analyses.offloading.results import Doubt, FootVerdict
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import ClinicSettings, Site
from plantar_dash.model.recording import Side
from plantar_dash.numerics.pictures import PeakPicture, mean_picture
from plantar_dash.present import theme
from plantar_dash.present.pressure import has_point_sensors, highest_place_mm, known_values, sole_axes, spread_out
from plantar_dash.present.pressure_scale import PressureScale, difference_scale, kept_scale, scale_for
from plantar_dash.present.sensor_traces import PlacedFoot, Trace, sensor_traces

_PIN_COLOURS = {"success": "#17704a", "danger": "#a3241b", "neutral": "#46565f"}
_HEIGHT_PX = 270
_EDGE_SMOOTHING_CELLS = 1.2
_PIN_PX = 17
_PIN_ROOM_MM = 20.0
_BETWEEN_PINS_MM = 22.0


def _sensor_means(measures: FootMeasures) -> Floats | None:
    """None where the trials do not share their sensors."""
    layers = [peaks for peaks, _, _ in measures.place_steps or measures.peak_steps]
    if len({len(peaks) for peaks in layers}) != 1:
        return None
    return np.ma.masked_invalid(layers).mean(axis=0).filled(np.nan)


def difference_picture(before: FootMeasures, after: FootMeasures) -> PeakPicture | None:
    """After minus before, sensor by sensor. Only walks on the same sensors of one insole have one."""
    if before.foot.set != after.foot.set or before.unit != after.unit:
        return None
    old, new = _sensor_means(before), _sensor_means(after)
    if old is None or new is None or len(old) != len(new):
        return None
    _, sole, layout = after.peak_steps[0]
    if layout.matrix != before.peak_steps[0][2].matrix:
        return None
    # A footprint ends where the load does. Adding the same to both keeps the places that only one walk loads.
    either_loaded = np.fmax(old, new) > 0
    old_picture, new_picture = (mean_picture([((peaks + 1) * either_loaded, sole, layout)]) for peaks in (old, new))
    if old_picture.values.shape != new_picture.values.shape:
        return None
    return replace(new_picture, values=new_picture.values - old_picture.values)


def _pins_at_edge(pins: Sequence[tuple[Line, Floats]], x_mm: float, y_range_mm: tuple[float, float]) -> list[Trace]:
    """Each line comes with the place that its pin points at."""
    places_mm = np.array([at_mm for _, at_mm in pins])
    free_y_mm = spread_out(np.sort(places_mm[:, 1]), _BETWEEN_PINS_MM, *y_range_mm)
    # The leaders that are shortest in sum do not cross.
    _, taken = linear_sum_assignment(np.hypot(places_mm[:, :1] - x_mm, places_mm[:, 1:] - free_y_mm))
    heads_y_mm = theme.rounded(free_y_mm[taken], 1)
    leaders: dict[str, list[float | None]] = {"x": [], "y": []}
    for (at_x_mm, at_y_mm), head_y_mm in zip(theme.rounded(places_mm, 1), heads_y_mm, strict=True):
        leaders["x"] += [at_x_mm, x_mm, None]
        leaders["y"] += [at_y_mm, head_y_mm, None]
    plain = {"type": "scatter", "hoverinfo": "skip", "cliponaxis": False}
    dots = {"size": 4, "color": theme.INK}
    heads = {
        "x": [x_mm] * len(pins),
        "y": heads_y_mm,
        "mode": "markers+text",
        "text": [str(pin.number) for pin, _ in pins],
        "textfont": {"size": 10.5, "color": theme.PAPER, "weight": 700},
        "marker": {"size": _PIN_PX, "color": [_PIN_COLOURS[pin.tone] for pin, _ in pins]},
    }
    line = {"color": theme.INK, "width": 0.9}
    return [plain | leaders | {"mode": "lines+markers", "line": line, "marker": dots}, plain | heads]


def _pinned_mm(placed: PlacedFoot, line: Line) -> Floats | None:
    return np.array(line.centre_mm) if line.centre_mm else highest_place_mm(placed, line.region)


def _pin_traces(placed: PlacedFoot, lines: Sequence[Line]) -> list[Trace]:
    """The pins stand beside the foot, on the nearer side, so that they hide no colour."""
    lower, upper = placed.corners_mm
    middle_mm = (lower[0] + upper[0]) / 2
    found = [(line, at_mm) for line in lines if (at_mm := _pinned_mm(placed, line)) is not None]
    on_left = [pair for pair in found if pair[1][0] < middle_mm]
    on_right = [pair for pair in found if pair[1][0] >= middle_mm]
    y_range_mm = (lower[1] + _BETWEEN_PINS_MM / 2, upper[1] - _BETWEEN_PINS_MM / 2)
    traces = []
    for own, x_mm in ((on_left, lower[0] - _PIN_ROOM_MM / 2), (on_right, upper[0] + _PIN_ROOM_MM / 2)):
        if own:
            traces += _pins_at_edge(own, round(float(x_mm), 1), y_range_mm)
    return traces


def _doubt_traces(doubts: Sequence[Doubt], when: When) -> list[Trace]:
    """A cross on each doubtful sensor, whose colour would otherwise pass for relief."""
    centres_mm = [centre_mm for doubt in doubts if doubt.when == when for centre_mm in doubt.centres_mm]
    if not centres_mm:
        return []
    x, y = theme.rounded(np.transpose(centres_mm), 1)
    marker = {"symbol": "x-thin", "size": 6, "line": {"color": theme.INK, "width": 1.5}}
    return [{"type": "scatter", "x": x, "y": y, "mode": "markers", "marker": marker, "hoverinfo": "skip"}]


def picture_key(feet: Sequence[FootVerdict]) -> list[str]:
    """What the pictures of these feet show besides colours and pins."""
    key = []
    if any(doubt.centres_mm for foot in feet for doubt in foot.doubts):
        key.append("A cross marks a sensor that may not have worked.")
    pictures = [walk.comparable_picture for foot in feet for walk in (foot.before, foot.after) if walk]
    if any(picture and has_point_sensors(picture) for picture in pictures):
        key.append("Only the circles are measured; the colour between them is filled in.")
    return key


def _where_it_was(line: Line, foot: FootVerdict) -> Line:
    """A relieved site keeps its pin where the peak was, which is the place that has changed."""
    picture = foot.before.comparable_picture if foot.before else None
    at_mm = highest_place_mm(PlacedFoot(picture, foot.side), line.region) if picture else None
    if line.tone != "success" or at_mm is None:
        return line
    return replace(line, centre_mm=(float(at_mm[0]), float(at_mm[1])))


def _insole_edge_mm(walk: FootMeasures) -> Floats | None:
    """Round a matrix that is cut to an insole's shape. Without it, a footprint is hard to know for a foot."""
    _, sole, layout = walk.peak_steps[0]
    matrix = layout.matrix
    if matrix is None or len(sole.centres_mm) == matrix.rows * matrix.columns:
        return None
    rows, columns = matrix.row_and_column()
    in_rows = [np.flatnonzero(rows == row) for row in np.unique(rows)]
    one_side = [own[columns[own].argmin()] for own in in_rows]
    other_side = [own[columns[own].argmax()] for own in reversed(in_rows)]
    ring_mm = gaussian_filter1d(sole.centres_mm[one_side + other_side], _EDGE_SMOOTHING_CELLS, axis=0, mode="wrap")
    along = np.roll(ring_mm, -1, axis=0) - np.roll(ring_mm, 1, axis=0)
    across = along[:, ::-1] * [1, -1] / np.linalg.norm(along, axis=1, keepdims=True)
    outwards = np.sign(np.sum(across * (ring_mm - ring_mm.mean(axis=0))))
    return ring_mm + outwards * across * matrix.column_mm


def _edge_traces(walk: FootMeasures) -> list[Trace]:
    edge_mm = _insole_edge_mm(walk)
    if edge_mm is None:
        return []
    x, y = theme.rounded(np.vstack([edge_mm, edge_mm[:1]]).T, 1)
    line = {"color": theme.NEUTRAL, "width": 1.2, "shape": "spline"}
    return [{"type": "scatter", "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}]


def gradient(scale: PressureScale) -> str:
    """The scale as a CSS background."""
    return f"linear-gradient(90deg, {', '.join(f'{colour} {share:.1%}' for share, colour in scale.stops)})"


class FootDrawing:
    """Draws any of the `walks` of one foot at one size and, for each unit, on one scale."""

    def __init__(
        self, side: Side | None, walks: Sequence[FootMeasures | None], sites: Sequence[Site], settings: ClinicSettings
    ) -> None:
        self._side = side
        self._sites = sites
        pictured = [(walk.unit, walk.comparable_picture) for walk in walks if walk and walk.comparable_picture]
        self._placed = [PlacedFoot(picture, side) for _, picture in pictured]
        edges_mm = [_insole_edge_mm(walk) for walk in walks if walk and walk.peak_steps]
        self._edges_mm = [edge_mm for edge_mm in edges_mm if edge_mm is not None]
        self.scales: dict[str | None, PressureScale] = {}
        for unit in dict.fromkeys(unit for unit, _ in pictured):
            highest = [known_values(picture).max(initial=0) for own, picture in pictured if own == unit]
            self.scales[unit] = scale_for(unit, highest, settings.limit_kpa)

    def _axes(self) -> dict[str, Any]:
        axes = sole_axes(self._placed, beside_mm=_PIN_ROOM_MM)
        for place, name in enumerate(("xaxis", "yaxis")):
            edges_mm = [edge_mm[:, place] + room_mm for edge_mm in self._edges_mm for room_mm in (-1, 1)]
            reached_mm = np.concatenate([axes[name]["range"], *edges_mm])
            axes[name]["range"] = theme.rounded([reached_mm.min(), reached_mm.max()])
        return axes

    def _figure(
        self, walk: FootMeasures, picture: PeakPicture, scale: PressureScale, marks: Sequence[Trace] = ()
    ) -> theme.Figure:
        placed = PlacedFoot(picture, self._side, sites=self._sites)
        # The numbers in the circles of point sensors need a larger picture.
        sensors = sensor_traces(placed, scale, detailed=not has_point_sensors(picture))
        margin = {"l": 1, "r": 1, "t": 2, "b": 2}
        data = [*_edge_traces(walk), *sensors, *marks]
        return theme.figure(
            data, _HEIGHT_PX, margin=margin, meta=theme.NARROW, coloraxis=kept_scale(scale), **self._axes()
        )

    def _pressure(self, foot: FootVerdict, when: When, lines: Sequence[Line]) -> theme.Figure | None:
        walk = foot.before if when == "before" else foot.after
        if walk is None or (picture := walk.comparable_picture) is None:
            return None
        marks = [*_doubt_traces(foot.doubts, when), *_pin_traces(PlacedFoot(picture, self._side), lines)]
        return self._figure(walk, picture, self.scales[walk.unit], marks)

    def before(self, foot: FootVerdict, lines: Sequence[Line]) -> theme.Figure | None:
        """Its pins have no colour, since the verdicts are those of the walk after."""
        return self._pressure(foot, "before", [replace(line, tone="neutral") for line in lines])

    def after(self, foot: FootVerdict, lines: Sequence[Line]) -> theme.Figure | None:
        return self._pressure(foot, "after", [_where_it_was(line, foot) for line in lines])

    def difference(self, foot: FootVerdict) -> tuple[theme.Figure, PressureScale] | None:
        """With its own scale. There is none while a fall may as well be a rise."""
        if foot.before is None or foot.after is None or wording.UNKNOWN_ORDER in foot.obstacles:
            return None
        picture = difference_picture(foot.before, foot.after)
        if picture is None or foot.after.picture is None:
            return None
        scale = self.scales[foot.after.unit]
        signed = difference_scale(scale.unit, scale.limit or scale.top / 2)
        return self._figure(foot.after, picture, signed, _doubt_traces(foot.doubts, "after")), signed
