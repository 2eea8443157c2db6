"""Which sensors to keep: the best few beside the tree's and the standard eight. Also the frame of both views."""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.model.wording import count
from plantar_dash.report.sensors import View, source_words
from plantar_dash.study import recordings
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.web.components import companion, controls, results, sections, tabs, ui
from plantar_dash.workflows.cohort import Cohort
from plantar_dash.workflows.sensors import KIND, NEEDED, SensorRequest, Sensors, current_fingerprint, pools

PATH = "/sensors"
_MOST_OPTIONS = 1000
_PARTS = ("answer", "downloads", "sets", "curve", "maps", "positions")
_SETTINGS = ("sensors", "moment", "threshold", "variance")


def _pool_words(pool: Cohort) -> str:
    first = pool.entries[0].label
    side = f"{first.side} " if pool.layout.matrix else ""
    which = first if len(pool.entries) == 1 else count(len(pool.entries), f"{side}foot")
    return f"{pool.set}, {pool.layout.channels:,} sensors: {which}"


def _recording_options(pool: Cohort) -> list[Any]:
    return [{"label": str(entry.label), "value": entry.id} for entry in pool.entries[:_MOST_OPTIONS]]


def _settings(study: Study, offered: dict[str, Cohort], result: Sensors | None) -> html.Div:
    request = result.request if result else SensorRequest()
    key = request.pool if request.pool and request.pool in offered else next(iter(offered))
    kinds = {name: _pool_words(offered[name]) for name in [*list(offered)[:_MOST_OPTIONS], key]}
    chosen = [entry.id for entry in offered[key].entries if entry.id in request.recordings]
    which = dcc.Dropdown(
        _recording_options(offered[key]), chosen, multi=True, placeholder="All", id="sensor-recordings"
    )
    pooling = "Recordings are pooled only where their sensors correspond. Left and right of a matrix do not."
    fields = [
        ui.field("Insole", ui.choice("sensor-pool", kinds, key), pooling, "wide"),
        ui.field("Recordings", which, className="wide"),
    ]
    words = source_words(result.insoles[0]) if result else None
    return companion.settings(study, KIND, words, fields, "Find the sensors")


def frame(study: Study, query: controls.Query, path: str, content: Callable[[Stored, View], list[Any]]) -> list[Any]:
    """The settings and the empty and out-of-date states around a view. `content` starts with its finding."""
    offered, found = pools(study), results.requested_of(study, query, KIND, Sensors)
    if found is None:
        if offered:
            words = "A dense insole has far more sensors than it needs. See how few would do, and where they lie."
            return tabs.page(path, _settings(study, offered, None), ui.empty("grid-3x3-gap", "Ready to choose", words))
        title = "No dense recordings yet" if recordings.entries(study) else "No recordings yet"
        return tabs.page(path, ui.empty("grid-3x3-gap", title, NEEDED, ui.go("Upload recordings", "/upload")))
    stored, result = found
    view = View(result.insoles[0], query)
    kept: dict[str, Any] = {name: query[name] for name in _SETTINGS if name in query}
    opening, *rest = content(stored, view)
    return tabs.page(
        path,
        results.changed_since(study, stored, current_fingerprint(offered, result.request)),
        opening,
        *(ui.notice(words, "warning") for words in view.cautions()),
        _settings(study, offered, result) if offered else None,
        *rest,
        dcc.Store("sensor-view", data={"analysis": str(stored.id), **kept}),
        synthetic=result.synthetic,
        analysis=stored.id,
        **kept,
    )


def moved(
    study: Study, path: str, query: dict[str, str], **sliders: float | None
) -> tuple[Stored, View, dict[str, str]]:
    """The stored result under the sliders' values, which go into the address."""
    query = query | {name: str(value) for name, value in sliders.items() if value is not None}
    tabs.keep(path, **query)
    found = results.requested_of(study, query, KIND, Sensors)
    assert found, "The view names its analysis"
    return found[0], View(found[1].insoles[0], query), query


def slider(name: str, least: float, most: float, step: float, value: float) -> dcc.Slider:
    return dcc.Slider(least, max(most, value), step, marks=None, value=value, id=f"sensor-{name}")


def finding(study: Study, stored: Stored, query: controls.Query, *words: Any) -> list[html.Div]:
    """With the downloads beside it, which follow the sliders too."""
    downloads = results.downloads(study, stored, **{name: query.get(name) for name in _SETTINGS})
    return [ui.takeaway(downloads), ui.finding(*words)]


def _parts(study: Study, stored: Stored, view: View, query: controls.Query) -> tuple[Any, ...]:
    """Everything that the sliders change, in the order of `_PARTS`."""
    positions = results.download(study, stored.id, "Positions as CSV", "positions.csv", sensors=view.size)
    return (
        finding(study, stored, query, *view.answer()),
        positions,
        sections.content(view.choice()),
        sections.content(view.curve()),
        sections.content(view.rebuilt()),
        sections.content(view.chosen_positions()),
    )


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(stored: Stored, view: View) -> list[Any]:
        answer, downloads, sets, curve, maps, positions = (
            html.Div(part, id=f"sensor-{name}")
            for name, part in zip(_PARTS, _parts(study, stored, view, query), strict=True)
        )
        time_s = view.reduction.excerpt_s.round(2).tolist()
        size = ui.field("Number of sensors", slider("sensors", 1, len(view.reduction.best), 1, view.size))
        moment = ui.field("Moment (s)", slider("moment", time_s[0], time_s[-1], 0.01, time_s[view.frame]))
        return [
            answer,
            html.Div(
                [ui.card("Where the sensors lie", sets), ui.card("What each further sensor adds", size, curve)],
                className="columns wide-left",
            ),
            ui.card("Measured and rebuilt pressure", moment, maps),
            ui.card("The chosen positions", positions, beside=downloads),
        ]

    return frame(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    states = [State("sensor-pool", "value"), State("sensor-recordings", "value")]
    companion.register(app, study, KIND, states, lambda pool, chosen: SensorRequest(pool, tuple(chosen or ())))

    @app.callback(
        Output("sensor-recordings", "options"),
        Output("sensor-recordings", "value"),
        Input("sensor-pool", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def offer(key: str) -> tuple[list[Any], list[int]]:
        pool = pools(study).get(key)
        return _recording_options(pool) if pool else [], []

    @app.callback(
        *(Output(f"sensor-{name}", "children") for name in _PARTS),
        Input("sensor-sensors", "value"),
        Input("sensor-moment", "value"),
        State("sensor-view", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def redraw(size: int | None, moment_s: float | None, query: dict[str, str]) -> tuple[Any, ...]:
        return _parts(study, *moved(study, PATH, query, sensors=size, moment=moment_s))
