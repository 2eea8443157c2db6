"""Which sensors to keep: the best few beside the tree's and the standard eight."""

from typing import Any

from dash import Dash, Input, Output, State, html

from plantar_dash.analyses.sensors.document import SIGNAL_KEPT, ReductionView
from plantar_dash.analyses.sensors.finding import SensorRequest, Sensors
from plantar_dash.analyses.sensors.pages.frame import moved, sensors_page, slider_field
from plantar_dash.contract import Opened
from plantar_dash.study.store import Study
from plantar_dash.ui import results, roles, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sensors"
_PARTS = ("answer", "sets", "curve", "maps", "positions")


def _parts(view: ReductionView) -> tuple[Any, ...]:
    """Everything that the sliders change, in the order of `_PARTS`."""
    headline, others = view.answer()
    return (
        ui.finding(sections.explained(headline, SIGNAL_KEPT), others),
        sections.content(view.choice()),
        sections.content(view.curve()),
        sections.content(view.rebuilt()),
        sections.content(view.chosen_positions()),
    )


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[SensorRequest, Sensors], view: ReductionView) -> list[Any]:
        answer, sets, curve, maps, positions = (
            html.Div(part, id=f"sensor-{name}") for name, part in zip(_PARTS, _parts(view), strict=True)
        )
        time_s = view.reduction.excerpt_s.round(2).tolist()
        size = slider_field("sensors", "Number of sensors", view.size, least=1, most=len(view.reduction.best), step=1)
        moment = slider_field("moment", "Moment (s)", time_s[view.frame], least=time_s[0], most=time_s[-1], step=0.01)
        return [
            answer,
            html.Div(
                [ui.card("Where the sensors lie", sets), ui.card("What each further sensor adds", size, curve)],
                className="columns wide-left",
            ),
            ui.card("Measured and rebuilt pressure", moment, maps),
            ui.card(
                "The chosen positions", positions, beside=results.download(opened, "Positions as CSV", "positions.csv")
            ),
        ]

    return sensors_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        *(Output(f"sensor-{name}", "children") for name in _PARTS),
        Input("sensor-sensors", "value"),
        Input("sensor-moment", "value"),
        State("sensor-view", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def redraw(size: int | None, moment_s: float | None, query: dict[str, str]) -> tuple[Any, ...]:
        return _parts(moved(study, PATH, query, sensors=size, moment=moment_s))
