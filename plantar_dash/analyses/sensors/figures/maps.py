"""Sensors on the insole: a chosen set, one moment's load, and the tree with its groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.sensors.method.reduction import Reduction
from plantar_dash.analyses.sensors.method.tree import Group
from plantar_dash.model.arrays import Floats
from plantar_dash.present import foot, theme

_HEIGHT_PX = 350
_PALE = "#d5dbde"


class InsoleView:
    """A matrix has no outline: its own cells show its shape."""

    def __init__(self, reduction: Reduction) -> None:
        self._reduction = reduction
        placement = reduction.placement
        self._all = foot.to_plane(placement.positions, placement.side)
        self._points = self._all[reduction.channels]
        self._outline = [] if placement.matrix else foot.edge(placement.side)[1:]
        self._y_range = [min(0, self._all[:, 1].min()) - 0.03, max(1, self._all[:, 1].max()) + 0.03]
        spacing = min(0.075, 0.47 / np.sqrt(len(self._all)))
        if placement.matrix:
            distances = np.linalg.norm(self._all - self._points[0], axis=1)
            spacing = np.sort(distances)[1]  # The nearest is that sensor itself.
        self._size_px = round(float(spacing * _HEIGHT_PX / np.ptp(self._y_range)), 1)

    def _dots(
        self, sensors: Sequence[int], colour: str | list[str] | list[float], size_px: float, **marker: Any
    ) -> dict[str, Any]:
        x, y = theme.rounded(self._points[list(sensors)].T)
        style = {"color": colour, "size": size_px, "opacity": 1, "line": {"width": 0}} | marker
        named = {"text": self._reduction.numbers(sensors), "hovertemplate": "Sensor %{text}<extra></extra>"}
        return {"x": x, "y": y, "mode": "markers", "marker": style, "cliponaxis": False, **named}

    def _numbered(self, sensors: Sequence[int], colour: str | list[str]) -> dict[str, Any]:
        if len(sensors) > 40 or self._size_px < 12:  # Numbers would cover one another.
            return self._dots(sensors, colour, max(self._size_px, 10), line={"color": theme.PAPER, "width": 1})
        font = {"size": 9, "color": theme.PAPER, "weight": 600}
        dots = self._dots(sensors, colour, 19, line={"color": theme.PAPER, "width": 1})
        return dots | {"mode": "markers+text", "textfont": font}

    def _figure(self, *data: dict[str, Any], backdrop: float = 0.45, below_px: int = 0) -> theme.Figure:
        x, y = theme.rounded(self._all.T)
        marker = {"color": _PALE, "size": max(2.5, backdrop * self._size_px)}
        every = {"x": x, "y": y, "mode": "markers", "marker": marker, "hoverinfo": "skip"}
        hidden = {"visible": False, "fixedrange": True}
        axes = {"xaxis": hidden | {"scaleanchor": "y"}, "yaxis": hidden | {"range": self._y_range}}
        margin = {"l": 2, "r": 2, "t": 2, "b": 2 + below_px}
        return theme.figure([*self._outline, every, *data], _HEIGHT_PX + below_px, margin=margin, **axes)

    def chosen(self, sensors: Sequence[int], colour: str | list[str]) -> theme.Figure:
        return self._figure(self._numbered(sensors, colour))

    def load(self, values: Floats, top: float, unit: str, ringed: Sequence[int] = ()) -> theme.Figure:
        """From 0 to `top`, which maps that are compared share."""
        below = {"orientation": "h", "lenmode": "pixels", "len": 150, "y": 0, "yanchor": "top", "ypad": 2}
        bar = below | {"title": {"text": unit, "side": "bottom"}, "thickness": 8, "outlinewidth": 0}
        bar |= {"tickangle": 0, "nticks": 4}
        scale = {"colorscale": theme.LOAD_SCALE, "cmin": 0, "cmax": top, "colorbar": bar}
        levels = theme.rounded(values, 1 if top > 20 else 4)
        dots = self._dots(range(len(values)), levels, self._size_px, line={"width": 0.4, "color": "#d8cfa6"}, **scale)
        dots["hovertemplate"] = f"Sensor %{{text}}: %{{marker.color}} {unit}<extra></extra>"
        rings = self._dots(ringed, theme.INK, self._size_px + 3, symbol="circle-open", line={"width": 1.5})
        return self._figure(dots, rings | {"hoverinfo": "skip", "hovertemplate": None}, below_px=50)

    def _edges(self, edges: Sequence[tuple[int, int]]) -> dict[str, Any]:
        ends = theme.rounded(self._points[np.array(edges, dtype=int).reshape(-1, 2)])
        x = []
        y = []
        for start, end in ends:
            x += [start[0], end[0], None]
            y += [start[1], end[1], None]
        return {"x": x, "y": y, "mode": "lines", "line": {"color": theme.MUTED, "width": 0.9}, "hoverinfo": "skip"}

    def _coloured(self, groups: Sequence[Group], size: float, grey_from: int | None = None) -> dict[str, Any]:
        colours = [
            theme.series_colour(rank) if grey_from is None or rank < grey_from else theme.NEUTRAL
            for rank, group in enumerate(groups)
            for _ in group.sensors
        ]
        return self._dots([sensor for group in groups for sensor in group.sensors], colours, size * self._size_px)

    def stages(self, threshold: float, groups: list[Group], kept: int) -> list[theme.Figure]:
        """The tree, its cut, the variance filter that keeps the first `kept` groups, and their representatives."""
        tree = self._reduction.tree
        nodes = self._dots(range(len(self._points)), theme.ACCENT, max(3, 0.45 * self._size_px))
        uncut = self._edges(tree.edges[: tree.joined(threshold)])
        centres = [group.representative for group in groups[:kept]]
        final = self._numbered(centres, [theme.series_colour(rank) for rank in range(kept)])
        return [
            self._figure(self._edges(tree.edges), nodes),
            self._figure(uncut, self._coloured(groups, size=0.65)),
            self._figure(self._coloured(groups, size=0.8, grey_from=kept)),
            self._figure(self._coloured(groups[:kept], size=0.8) | {"opacity": 0.4}, final),
        ]
