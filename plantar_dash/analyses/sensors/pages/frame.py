"""The form of a sensor analysis, and what its two views share."""

from collections.abc import Callable, Sequence
from typing import Any

from dash import Dash, Input, Output, dcc, html

from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import ReductionView, source_words
from plantar_dash.analyses.sensors.finding import NEEDED, SensorRequest, Sensors, pools
from plantar_dash.contract import Opened
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, tabs, ui
from plantar_dash.ui.frame import Frame
from plantar_dash.ui.navigation import Query
from plantar_dash.ui.selection import GONE

_MOST_OPTIONS = 1000
_SLIDERS = ("sensors", "moment", "threshold", "variance")


def _pool_words(pool: Cohort) -> str:
    first = pool.entries[0].label
    side = f"{first.side} " if pool.layout.matrix else ""
    which = first if len(pool.entries) == 1 else count(len(pool.entries), f"{side}foot")
    return f"{pool.set}, {pool.layout.channels:,} sensors: {which}"


def _recording_choices(pool: Cohort | None, chosen: Sequence[int] = ()) -> dict[int, str]:
    """The first of the pool's recordings, and any that were chosen."""
    labels = {entry.id: str(entry.label) for entry in pool.entries} if pool else {}
    offered = [*list(labels)[:_MOST_OPTIONS], *chosen]
    return {entry_id: labels.get(entry_id, f"Recording {entry_id} (no longer in use)") for entry_id in offered}


class SensorFrame(Frame[SensorRequest, Sensors]):
    analysis = SENSORS
    action = "Find the sensors"
    control_ids = ("sensor-pool", "sensor-recordings")

    def fields(self, study: Study, request: SensorRequest) -> list[Any]:
        offered = pools(study)
        key = request.pool or next(iter(offered))
        insoles = {name: _pool_words(offered[name]) for name in list(offered)[:_MOST_OPTIONS]}
        insoles[key] = _pool_words(offered[key]) if key in offered else f"An insole that is {GONE}"
        options = ui.options(_recording_choices(offered.get(key), request.recordings))
        which = dcc.Dropdown(options, list(request.recordings), multi=True, placeholder="All", id="sensor-recordings")
        pooling = "Recordings are pooled only where their sensors correspond. Left and right of a matrix do not."
        return [
            ui.field("Insole", ui.choice("sensor-pool", insoles, key), pooling, className="wide"),
            ui.field("Recordings", which, className="wide"),
        ]

    def request_from(self, values: Sequence[Any]) -> SensorRequest:
        pool, chosen = values
        return SensorRequest(pool, tuple(chosen or ()))

    def invitation(self) -> html.Div:
        words = "A dense insole has far more sensors than it needs. See how few would do, and where they lie."
        return ui.empty("grid-3x3-gap", "Ready to choose", words)

    def nothing_to_analyse(self, study: Study) -> html.Div | None:
        if pools(study):
            return None
        title = "No dense recordings yet" if recordings.entries(study) else "No recordings yet"
        return ui.empty("grid-3x3-gap", title, NEEDED, ui.go("Upload recordings", "/upload"))

    def settings_words(self, opened: Opened[SensorRequest, Sensors]) -> str:
        return source_words(opened.result.insoles[0])


FRAME = SensorFrame()


def sensors_page(
    study: Study, query: Query, path: str, content: Callable[[Opened[SensorRequest, Sensors], ReductionView], list[Any]]
) -> list[Any]:
    """`content` starts with its finding."""

    def with_cautions(opened: Opened[SensorRequest, Sensors]) -> list[Any]:
        view = ReductionView(opened.result.insoles[0], opened.view)
        finding, *rest = content(opened, view)
        cautions = [ui.notice(words, "warning") for words in view.cautions()]
        sliders = {name: opened.view[name] for name in _SLIDERS if name in opened.view}
        state = dcc.Store("sensor-view", data={"analysis": str(opened.stored.id), **sliders})
        return [finding, *cautions, *rest, state]

    return FRAME.page(study, query, path, with_cautions, kept=_SLIDERS)


def moved(study: Study, path: str, query: dict[str, str], **sliders: float | None) -> ReductionView:
    """The stored result under the sliders' values, which go into the address."""
    query = query | {name: str(value) for name, value in sliders.items() if value is not None}
    tabs.keep(path, **query)
    return ReductionView(SENSORS.open(study, int(query["analysis"])).result.insoles[0], query)


def slider_field(
    name: str, title: str, value: float, *, least: float, most: float, step: float, help_words: str | None = None
) -> html.Div:
    """`name` is the setting's in the address. See assets/sliders.js."""
    slider = dcc.Slider(least, max(most, value), step, marks=None, value=value, id=f"sensor-{name}")
    holder = html.Div(slider, id=f"sensor-{name}-setting", **ui.attributes(data_setting=name))
    return ui.field(title, holder, help_words)


def register(app: Dash, study: Study) -> None:
    FRAME.register(app, study)

    @app.callback(
        Output("sensor-recordings", "options"),
        Output("sensor-recordings", "value"),
        Input("sensor-pool", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def offer(key: str) -> tuple[list[Any], list[int]]:
        pool = pools(study).get(key)
        return ui.options(_recording_choices(pool)), []
