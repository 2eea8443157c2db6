"""Groups of sensors: the spanning tree, its threshold and variance filter, and the groups that remain."""

from typing import Any

from dash import Dash, Input, Output, State, html

from plantar_dash.analyses.sensors.document import ReductionView
from plantar_dash.analyses.sensors.finding import SensorRequest, Sensors
from plantar_dash.analyses.sensors.pages.frame import moved, sensors_page, slider_field
from plantar_dash.contract import Opened
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sensors/groups"
_PARTS = ("grouping", "stages", "knee", "series")
_THRESHOLD_HELP = (
    "A link is cut when 1 minus the correlation of its two sensors is above this. Lower gives more groups."
)
_VARIANCE_HELP = (
    "A group with less than this share of the variance of all sensors is dropped. The largest always stays."
)


def _parts(view: ReductionView) -> tuple[Any, ...]:
    """Everything that the sliders change, in the order of `_PARTS`."""
    return (
        ui.finding(*view.grouping()),
        sections.content(view.stages()),
        sections.content(view.knee()),
        sections.card(view.series()),
    )


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[SensorRequest, Sensors], view: ReductionView) -> list[Any]:
        parts = zip(_PARTS, _parts(view), strict=True)
        grouping, stages, knee, series = (html.Div(part, id=f"sensor-{name}") for name, part in parts)
        longest = round(float(view.reduction.tree.weights[-1]) + 0.005, 2)
        sliders = [
            slider_field(
                "threshold",
                "Threshold (1 − r)",
                view.threshold,
                least=0,
                most=max(longest, 0.01),
                step=0.001,
                help_words=_THRESHOLD_HELP,
            ),
            slider_field(
                "variance",
                "Variance filter (%)",
                view.variance_percent,
                least=0,
                most=5,
                step=0.05,
                help_words=_VARIANCE_HELP,
            ),
        ]
        # As a section's picture, a heat map would be set as narrow as a foot.
        section = view.correlations()
        matrix = ui.card(
            section.title, ui.graph(section.pictures[0][0].figure, section.title), ui.caption(" ".join(section.notes))
        )
        return [
            grouping,
            ui.card("From the tree to the groups", html.Div(sliders, className="toolbar"), stages),
            html.Div([ui.card("Groups against threshold", knee), matrix], className="columns"),
            series,
        ]

    return sensors_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        *(Output(f"sensor-{name}", "children") for name in _PARTS),
        Input("sensor-threshold", "value"),
        Input("sensor-variance", "value"),
        State("sensor-view", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def redraw(threshold: float | None, variance_percent: float | None, query: dict[str, str]) -> tuple[Any, ...]:
        return _parts(moved(study, PATH, query, threshold=threshold, variance=variance_percent))
