"""Both soles with their regions and sites, as a picture that reports where it is clicked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial import Voronoi

from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Event, Site, place_words
from plantar_dash.model.layouts import WIDTH, outline_edges
from plantar_dash.model.places import MIDDLES, region_at
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.wording import sentence_case
from plantar_dash.present import foot, theme
from plantar_dash.present.sites import LARGE_PX, site_traces

_HEIGHT_PX = 400
_SHIFTS: dict[Side, float] = {"left": -0.24, "right": 0.24}
_SPOT_SPACING = 0.02  # Of the foot's length.
_FAR_AWAY = [(-9, -9), (-9, 9), (9, -9), (9, 9)]  # These close the outer regions.
_SHORT_NAMES = {"Lesser toes": "Toes", "Medial midfoot": "Med.", "Lateral midfoot": "Lat."}
_LABEL_SHIFT = 0.058  # A site's mark lies on the middle itself.


def _on_picture(places: Any, side: Side) -> Floats:
    return foot.to_plane(places, side) + np.array([_SHIFTS[side], 0])


def _line(points: Floats, **style: Any) -> dict[str, Any]:
    x, y = theme.rounded(points.T)
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip", **style}


def _is_on_sole(across: float, along: float) -> bool:
    medial, lateral = outline_edges(along)
    return 0 < along < 1 and medial < across < lateral


def _borders() -> Floats:
    """The places at which `region_at` changes its answer, as lines with gaps between them."""
    cells = Voronoi(np.array([*MIDDLES.values(), *_FAR_AWAY]) * [WIDTH, 1])
    ends = []
    for ridge in cells.ridge_vertices:
        if -1 not in ridge:
            start, end = cells.vertices[ridge] / [WIDTH, 1]
            samples = np.linspace(start, end, 2 + int(200 * np.hypot(*(end - start))))
            near = samples[(np.abs(samples - 0.5) < 0.52).all(axis=1)]
            if on_sole := [place for place in near if _is_on_sole(*place)]:
                ends += [on_sole[0], on_sole[-1], (np.nan, np.nan)]
    return np.array(ends)


def _spots(side: Side) -> dict[str, Any]:
    """Unseen points all over the sole, since Plotly reports clicks on points alone."""
    places = [
        (round(float(across), 3), round(float(along), 3))
        for along in np.arange(_SPOT_SPACING, 1, _SPOT_SPACING)
        for across in np.arange(*outline_edges(along), _SPOT_SPACING / WIDTH)
    ]
    return _line(_on_picture(places, side), mode="markers", marker={"size": 9, "opacity": 0}) | {
        "customdata": [[side, *place] for place in places],
        "text": [sentence_case(place_words(side, region_at(place))) for place in places],
        "hoverinfo": "text",
    }


def _labels(side: Side, events: Sequence[Event]) -> list[dict[str, Any]]:
    labels = []
    for region, (across, along) in MIDDLES.items():
        x, y = _on_picture((across, along + _LABEL_SHIFT), side).tolist()
        words = _SHORT_NAMES.get(region, region.removeprefix("MTH"))
        labels.append(theme.label(words, x, y, font={"size": 10, "color": theme.MUTED}))
    lost = dict.fromkeys(event.extent for event in events if event.extent and event.side == side)
    name = f"<b>{side.capitalize()}</b>" + (f"<br>{', '.join(lost)} amputated" if lost else "")
    return [*labels, theme.label(name, _SHIFTS[side], -0.01, yanchor="top", font={"size": 12, "color": theme.INK})]


def marking_map(sites: Sequence[Site], events: Sequence[Event]) -> theme.Figure:
    """Seen from above, like the pictures of pressure. A click's `customdata` is the side, across and along."""
    data = []
    labels = []
    borders = _borders()
    for side in SIDES:
        outline = foot.outline(side) + np.array([_SHIFTS[side], 0])
        data += [
            _line(outline, fill="toself", fillcolor="#f4f6f7", line={"color": "#6b7a82", "width": 1.3}),
            _line(_on_picture(borders, side), line={"color": "#cdd5d9", "width": 1}),
            _spots(side),
        ]
        labels += _labels(side, events)
    data += site_traces(sites, lambda site: _on_picture(site.place or MIDDLES[site.region], site.side), LARGE_PX)
    hidden = {"visible": False, "fixedrange": True}
    return theme.figure(
        data,
        _HEIGHT_PX,
        xaxis=hidden | {"range": [-0.47, 0.47], "scaleanchor": "y"},
        yaxis=hidden | {"range": [-0.11, 1.01]},
        annotations=labels,
        margin={"l": 2, "r": 2, "t": 2, "b": 2},
        hovermode="closest",
        hoverdistance=6,
    )
