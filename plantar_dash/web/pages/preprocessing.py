"""Preprocessing: one recording before and after cleaning, and the same settings run over its cohort."""

from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import Dash, Input, Output, State, dcc, html, no_update

from plantar_dash.analysis.profiles.features import FootFeatures, foot_features
from plantar_dash.analysis.profiles.preprocess import Prepared
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.figures import theme
from plantar_dash.figures.traces import traces_around_foot
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, duration
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.web import jobs
from plantar_dash.web.components import controls, ui
from plantar_dash.workflows.cohort import Selection, select
from plantar_dash.workflows.preprocessing import PreprocessingRequest, is_measured, measure, prepare

_KIND = "preprocessing"
_MOST_OPTIONS = 300
_SETTINGS = [Input(name, "value") for name in controls.PREPROCESSING_IDS]


def _entry(study: Study, entry_id: int) -> Entry:
    if entry := recordings.entry(study, entry_id):
        return entry
    raise Refused("This recording is no longer in the study. Choose another under Preprocessing.")


def _options(entries: list[Entry], chosen: int, search: str = "") -> list[Any]:
    """Only as many as a list can show; typing finds the rest."""
    matches = [entry for entry in entries if search.casefold() in str(entry.label).casefold()][:_MOST_OPTIONS]
    shown = {entry.id: entry for entry in [*matches, *(entry for entry in entries if entry.id == chosen)]}
    return [{"label": str(entry.label), "value": entry.id} for entry in shown.values()]


def _percent(shares: Floats) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def _finding(entry: Entry, foot: Prepared, features: FootFeatures, regions: list[str]) -> html.Div:
    kind = "standing episode" if foot.activity == "standing" else "foot contact"
    headline = (
        f"{count(len(foot.episodes), kind)} in {duration(entry.duration_s)}, with most load at "
        f"{regions[int(np.argmax(features.mean_rpp))]}."
    )
    worst = int(np.argmax(features.load_lost_share))
    cleaning = (
        f"Cleaning replaced {features.replaced_share.mean():.1%} of the values. {regions[worst]} lost most: "
        f"{features.load_lost_share[worst]:.1%} of its load."
    )
    lost = entry.samples - len(foot.time_s)
    gaps = f" {count(lost, 'sample')} had a missing value and cannot be used." if lost else ""
    return ui.finding(
        [headline, " ", ui.synthetic_badge(entry.set)],
        (cleaning if features.replaced_share.any() else "No value was replaced.") + gaps,
    )


def _preview(study: Study, entry: Entry, settings: Preprocessing) -> tuple[Any, Any, Any]:
    """The finding, the figure and the table."""
    try:
        foot = prepare(study, entry, settings)
    except Refused as refusal:
        return (
            ui.notice(f"{entry.file} cannot be analysed with these settings. {refusal}", "warning"),
            None,
            None,
        )
    layout = recordings.layout(study, entry.layout_key)
    features = foot_features(foot)
    rows = [
        ["Mean relative pressure", *(f"{rpp:.0%}" for rpp in features.mean_rpp)],
        ["Values replaced", *_percent(features.replaced_share)],
        ["Load lost to cleaning", *_percent(features.load_lost_share)],
    ]
    return (
        _finding(entry, foot, features, layout.region_names),
        traces_around_foot(foot, layout, entry.label.side, entry.unit),
        ui.table([entry.file, *layout.region_names], rows),
    )


def _cohort(study: Study, entry: Entry, settings: Preprocessing) -> list[Any]:
    cohort = select(study, Selection(entry.set))
    feet = f"{count(len(cohort.entries), 'foot')} ({entry.set})"
    if not is_measured(study, cohort, settings):
        return [html.P(f"These settings have not been run over all {feet}. Clustering will do it, or do it now.")]
    measured = measure(study, cohort, settings)
    parts: list[Any] = [html.P(f"Done for {feet}.")]
    if measured.features:
        lost = np.array([foot.load_lost_share for foot in measured.features])
        rows = [
            ["Median foot", *_percent(np.median(lost, axis=0))],
            ["Worst foot", *_percent(lost.max(axis=0))],
        ]
        parts.append(ui.table(["Load lost to cleaning", *cohort.layout.region_names], rows))
    return parts + [
        ui.notice(f"Left out: {foot.entry.label}. {foot.reason}", "warning") for foot in measured.left_out[:10]
    ]


def _onwards(entry: Entry, settings: Preprocessing) -> Any:
    address = ui.address("/clustering", like=entry.id, **controls.as_query(settings))
    return ui.go("Cluster with these settings", address, primary=False)


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (entries := recordings.entries(study)):
        return ui.no_recordings("Preprocessing")
    entry = _entry(study, controls.whole_number(query, "recording") or entries[0].id)
    settings = controls.preprocessing_in(query)
    finding, figure, table = _preview(study, entry, settings)
    chooser = dcc.Dropdown(_options(entries, entry.id), entry.id, id="recording", clearable=False, maxHeight=360)
    traces = ui.graph(figure or theme.figure([], 520), "Each region's trace over time", "traces", zoomable=True)
    hint = ui.caption("Drag across a panel to zoom in, and double-click to see the whole recording.")
    run = dbc.Button("Run over the cohort", id="run-preprocessing", size="sm")
    return ui.page(
        "Preprocessing",
        html.Div(finding, id="preview-finding"),
        ui.card(
            None,
            html.Div(controls.preprocessing_fields(settings), className="toolbar"),
            html.Div(
                [traces, html.Div([hint, ui.load_legend()], className="footer")],
                id="preview",
                hidden=not figure,
            ),
            html.Div(table, id="preview-table"),
        ),
        ui.card(
            "The whole cohort",
            jobs.panel(study, _KIND),
            html.Div(_cohort(study, entry, settings), id="cohort-summary"),
            beside=[run, html.Span(_onwards(entry, settings), id="onwards")],
        ),
        beside=ui.field("Recording", chooser, className="inline"),
    )


def _zoom(change: dict[str, Any]) -> tuple[float, float] | None:
    """The time range that the user chose; endless for the whole recording."""
    for name, start in change.items():
        if name.startswith("xaxis") and name.endswith(".range[0]") and name != "xaxis.range[0]":
            return start, change[name.replace("[0]", "[1]")]
    return (-np.inf, np.inf) if change.get("xaxis2.autorange") else None


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("recording", "options"),
        Input("recording", "search_value"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    def search(words: str | None, chosen: int) -> list[Any]:
        return _options(recordings.entries(study), chosen, words or "")

    @app.callback(
        Output("preview-finding", "children"),
        Output("traces", "figure"),
        Output("preview-table", "children"),
        Output("preview", "hidden"),
        Output("onwards", "children"),
        Input("recording", "value"),
        *_SETTINGS,
        prevent_initial_call=True,
    )
    def preview(entry_id: int, *values: Any) -> tuple[Any, ...]:
        entry, settings = _entry(study, entry_id), controls.preprocessing_from(*values)
        ui.show_address("/preprocessing", recording=entry_id, **controls.as_query(settings))
        finding, figure, table = _preview(study, entry, settings)
        return finding, figure or no_update, table, not figure, _onwards(entry, settings)

    @app.callback(
        Output("traces", "figure", allow_duplicate=True),
        Input("traces", "relayoutData"),
        State("recording", "value"),
        *controls.PREPROCESSING_STATE,
        prevent_initial_call=True,
    )
    def zoom(change: dict[str, Any] | None, entry_id: int, *values: Any) -> Any:
        if not (visible := _zoom(change or {})):
            return no_update
        entry = _entry(study, entry_id)
        foot = prepare(study, entry, controls.preprocessing_from(*values))
        return traces_around_foot(
            foot, recordings.layout(study, entry.layout_key), entry.label.side, entry.unit, visible
        )

    @app.callback(
        Output("cohort-summary", "children"),
        jobs.finished(_KIND),
        Input("recording", "value"),
        *_SETTINGS,
        prevent_initial_call=True,
    )
    def summarise(_ended: Any, entry_id: int, *values: Any) -> list[Any]:
        return _cohort(study, _entry(study, entry_id), controls.preprocessing_from(*values))

    @app.callback(
        Input("run-preprocessing", "n_clicks"),
        State("recording", "value"),
        *controls.PREPROCESSING_STATE,
        prevent_initial_call=True,
    )
    def run(_clicks: int, entry_id: int, *values: Any) -> None:
        selection = Selection(_entry(study, entry_id).set)
        jobs.start(study, _KIND, PreprocessingRequest(selection, controls.preprocessing_from(*values)))
