"""The dashboard's pictures as Plotly Figures."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import plotly.graph_objects as go

from plantar_dash.present import theme
from plantar_dash.present.document import Picture

_MOST_PER_ROW = 5
_TITLE_PX = 44
_MARK_PX = 18
_GAP_SHARE = 0.1
_CLOUD_BUTTON = "sendChartToCloud"


def _offline(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": theme.CONFIG | (options.get("config") or {})}


class OfflineFigure(go.Figure):
    """A Plotly Figure that is shown and written without the button that uploads its data to Plotly's cloud."""

    def show(self, *arguments: Any, **options: Any) -> None:
        super().show(*arguments, **_offline(options))

    def to_html(self, config: dict[str, Any] | None = None, **options: Any) -> str:
        return super().to_html(**_offline(options | {"config": config}))

    def write_html(self, file: Any, config: dict[str, Any] | None = None, **options: Any) -> None:
        super().write_html(file, **_offline(options | {"config": config}))


def _heading(picture: Picture) -> str:
    caption = f"<br><sub>{theme.text(picture.caption)}</sub>" if picture.caption else ""
    return theme.text(picture.title) + caption


def _on_axes(mark: dict[str, Any], x: str, y: str) -> dict[str, Any]:
    """A shape or an annotation, moved from a whole figure to one panel."""
    xref = f"{x} domain" if mark.get("xref") == "paper" else x
    yref = f"{y} domain" if mark.get("yref") == "paper" else y
    return mark | {"xref": xref, "yref": yref}


def _add_panel(whole: theme.Figure, picture: Picture, number: int, across: list[float], up: list[float]) -> None:
    own = picture.figure["layout"]
    suffix = str(number) if number > 1 else ""
    x = f"x{suffix}"
    y = f"y{suffix}"
    for trace in picture.figure["data"]:
        legend = {"showlegend": False} if number > 1 else {}
        whole["data"].append(trace | legend | {"xaxis": x, "yaxis": y})

    layout = whole["layout"]
    for letter, other, domain in (("x", y, across), ("y", x, up)):
        axis = own.get(f"{letter}axis", {}) | {"domain": domain, "anchor": other}
        if "scaleanchor" in axis:
            axis["scaleanchor"] = other
        layout[f"{letter}axis{suffix}"] = axis
    row_names = own.get("yaxis", {}).get("ticktext")
    if number > 1 and row_names and row_names == layout["yaxis"].get("ticktext"):
        layout[f"yaxis{suffix}"]["showticklabels"] = False
    for marks in ("shapes", "annotations"):
        layout[marks] += [_on_axes(mark, x, y) for mark in own.get(marks, [])]
    title = theme.label(_heading(picture), 0.5, 1, xref="paper", yref="paper", yanchor="bottom", font={"size": 13})
    layout["annotations"].append(_on_axes(title, x, y))


def side_by_side(pictures: Sequence[Picture]) -> theme.Figure:
    """As the panels of one figure. Each picture must have a single pair of axes."""
    rows = ceil(len(pictures) / _MOST_PER_ROW)
    columns = ceil(len(pictures) / rows)
    first = pictures[0].figure["layout"]
    row_px = first["height"] + _TITLE_PX
    whole = theme.figure([], rows * row_px, shapes=[], annotations=[], showlegend=first["showlegend"])
    whole["layout"]["legend"] |= {"y": 0, "yref": "container"}
    for index, picture in enumerate(pictures):
        row, column = divmod(index, columns)
        across = [(column + _GAP_SHARE) / columns, (column + 1 - _GAP_SHARE) / columns]
        bottom = (rows - row - 1) / rows
        up = [bottom, bottom + first["height"] / row_px / rows]
        _add_panel(whole, picture, index + 1, across, up)
    return whole


def as_figure(drawn: theme.Figure, *, synthetic: bool) -> go.Figure:
    figure = OfflineFigure({"data": drawn["data"], "layout": drawn["layout"] | {"template": "none"}})
    # This also holds where the figure is shown by other means, as in a notebook or somebody's own Dash app.
    figure.update_layout(modebar_remove=[_CLOUD_BUTTON])
    if synthetic:
        mark = theme.label("Synthetic data", 1, 1, xref="paper", yref="paper", xanchor="right", yanchor="bottom")
        figure.add_annotation(mark, yshift=figure.layout.margin.t)
        figure.layout.margin.t += _MARK_PX
    return figure
