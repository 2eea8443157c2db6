"""Preprocessing: one recording before and after cleaning, and the same settings run over its cohort."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import Dash, Input, Output, State, dcc, html, no_update

from plantar_dash.analyses.profiles.features import PreprocessingRequest, is_measured, measure
from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.model.arrays import Floats, from_json
from plantar_dash.model.bouts import Activity
from plantar_dash.model.clinic import plain_place
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, duration
from plantar_dash.numerics.preprocess import Prepared
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.correcting import require_entry
from plantar_dash.pipeline.preprocessing import prepare
from plantar_dash.present import theme
from plantar_dash.present.traces import traces_around_foot
from plantar_dash.study import jobs as stored_jobs
from plantar_dash.study import recordings, sites
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, recording, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import bouts

PATH = "/preprocessing"
_KIND = "preprocessing"
_MOST_LEFT_OUT = 10
_SETTINGS = [Input(name, "value") for name in controls.PREPROCESSING_IDS]
_CHOSEN = [State("recording", "value"), State("part", "data")]


def _part(study: Study, entry_id: int, activity: Activity) -> Entry:
    return require_entry(study, entry_id).part_or_main(activity)


def _percent(shares: Floats) -> list[str]:
    return [f"{share:.1%}" for share in shares]


def _share_words(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def _finding(entry: Entry, foot: Prepared, features: FootFeatures, regions: list[str]) -> html.Div:
    kind = "standing episode" if foot.activity == "standing" else "foot contact"
    highest = "bears most load" if foot.quantity == "pressure" else "is warmest"
    place = plain_place(None, regions[int(np.argmax(features.mean_rpp))])
    headline = f"The {place} {highest}, over {count(len(foot.episodes), kind)} in {duration(entry.duration_s)}."
    worst = int(np.argmax(features.load_lost_share))
    cleaning = f"Cleaning replaced {_share_words(features.replaced_share.mean())} of the values, as outliers."
    if foot.quantity == "pressure" and (lost := features.load_lost_share[worst]) > 0:
        cleaning += f" {regions[worst]} lost the most load by that: {_share_words(lost)}."
    if not features.replaced_share.any():
        cleaning = "No value was replaced."
    return ui.finding(headline, f"{cleaning} If the traces look right, nothing needs doing here.")


def _untouched(study: Study, entry: Entry) -> Prepared:
    return prepare(study, replace(entry, marks=replace(entry.marks, faulty=())), Preprocessing.of("raw"))


def _preview(study: Study, entry: Entry, settings: Preprocessing) -> tuple[Any, Any, Any]:
    """The finding, the figure and the table."""
    layout = recordings.layout(study, entry.layout_key)
    own_sites = sites.of_participant(study, entry.label.key)
    try:
        foot = prepare(study, entry, settings)
    except Refused as refusal:
        finding = ui.finding("This recording cannot be analysed with these settings.", str(refusal))
        figure = None
        with suppress(Refused):  # Its untouched trace usually shows why.
            figure = traces_around_foot(_untouched(study, entry), layout, entry, sites=own_sites)
        return finding, figure, None
    features = foot_features(foot)
    regions = layout.clinical_names
    rows = [
        [f"Mean relative {settings.quantity}", *(f"{rpp:.0%}" for rpp in features.mean_rpp)],
        ["Values replaced", *_percent(features.replaced_share)],
        ["Load lost to cleaning", *_percent(features.load_lost_share)],
    ]
    rows = rows if settings.quantity == "pressure" else rows[:2]
    return (
        _finding(entry, foot, features, regions),
        traces_around_foot(foot, layout, entry, sites=own_sites),
        ui.table([entry.file, *regions], rows),
    )


def _cohort(study: Study, entry: Entry, settings: Preprocessing) -> list[Any]:
    cohort = select(study, Selection(entry.set))
    feet = f"{count(len(cohort.entries), 'foot')} ({entry.set})"
    if not is_measured(study, cohort, settings):
        return [html.P(f"These settings have not been run over all {feet}. Clustering will do it, or do it now.")]
    measured = measure(study, cohort, settings)
    parts: list[Any] = [html.P(f"Done for {feet}.")]
    if measured.features and settings.quantity == "pressure":
        lost = np.array([foot.load_lost_share for foot in measured.features])
        rows = [
            ["Median foot", *_percent(np.median(lost, axis=0))],
            ["Worst foot", *_percent(lost.max(axis=0))],
        ]
        parts.append(ui.table(["Load lost to cleaning", *cohort.layout.clinical_names], rows))
    if left_out := measured.left_out:
        reasons = [f"{foot.entry.label}. {foot.reason}" for foot in left_out[:_MOST_LEFT_OUT]]
        more = f"And {len(left_out) - len(reasons):,} more." if len(left_out) > len(reasons) else None
        parts.append(ui.quiet(f"Left out: {count(len(left_out), 'foot')}", *reasons, more))
    return parts


def _onwards(entry: Entry, settings: Preprocessing) -> Any:
    address = ui.address("/clustering", like=entry.id, activity=entry.set.activity, **controls.as_query(settings))
    return ui.go("Cluster with these settings", address, primary=False)


def _part_choice(whole: Entry, chosen: Activity) -> Any:
    if len(whole.activities) < 2:
        return None
    return ui.view_choice("activity", "Part", {one: one.capitalize() for one in whole.activities}, chosen)


def _content(study: Study, whole: Entry, query: Query) -> list[Any]:
    entry = whole.part_or_main(query.get("activity"))
    settings = _settings(study, query)
    bouts_card = bouts.card(study, whole)
    has_walk = any(bout.kind == "walking" for bout in whole.bouts)
    finding, figure, table = _preview(study, entry, settings)
    traces = ui.graph(figure or theme.figure([], 520), "Each region's trace over time", "traces", zoomable=True)
    hint = ui.caption("Drag across a panel to zoom in, and double-click to see the whole recording.")
    run = dbc.Button("Run over the cohort", id="run-preprocessing", size="sm")
    return [
        ui.takeaway([_part_choice(whole, entry.set.activity)]),
        html.Div(finding, id="preview-finding"),
        dcc.Store("part", data=entry.set.activity),
        *recording.doubts(entry),
        bouts_card if has_walk else None,
        ui.card(
            None,
            html.Div(
                [controls.quantity_field(settings, [entry]), *controls.preprocessing_fields(settings)],
                className="toolbar",
            ),
            html.Div(
                [
                    traces,
                    html.Div(
                        [hint, html.Div(ui.load_legend(settings.quantity), id="preview-legend")], className="footer"
                    ),
                ],
                id="preview",
                hidden=not figure,
            ),
            html.Div(table, id="preview-table"),
        ),
        None if has_walk else bouts_card,  # Without a walk, the traces already show the bouts.
        ui.card(
            "The whole cohort",
            jobs.panel(study, _KIND),
            html.Div(_cohort(study, entry, settings), id="cohort-summary"),
            beside=[run, html.Span(_onwards(entry, settings), id="onwards")],
        ),
    ]


def _settings(study: Study, query: Query) -> Preprocessing:
    """Those of the address or, where it has none, those that this user last ran over a cohort."""
    job = stored_jobs.latest(study, _KIND)
    if job is None or any(name in query for name in controls.PREPROCESSING_IDS):
        return controls.preprocessing_in(query)
    return from_json(job.request, PreprocessingRequest).preprocessing


def layout(study: Study, query: Query) -> list[Any]:
    return recording.recording_page(study, query, PATH, lambda entry: _content(study, entry, query))


def _zoom(change: dict[str, Any]) -> tuple[float, float] | None:
    """The time range that the user chose; endless for the whole recording."""
    for name, start in change.items():
        if name.startswith("xaxis") and name.endswith(".range[0]") and name != "xaxis.range[0]":
            return start, change[name.replace("[0]", "[1]")]
    return (-np.inf, np.inf) if change.get("xaxis2.autorange") else None


def register(app: Dash, study: Study) -> None:
    bouts.register(app, study)

    @app.callback(
        Output("preview-finding", "children"),
        Output("traces", "figure"),
        Output("preview-table", "children"),
        Output("preview", "hidden"),
        Output("onwards", "children"),
        Output("preview-legend", "children"),
        *_SETTINGS,
        *_CHOSEN,
        prevent_initial_call=True,
    )
    @roles.viewer
    def preview(*values: Any) -> tuple[Any, ...]:
        *chosen_settings, entry_id, activity = values
        entry = _part(study, entry_id, activity)
        settings = controls.preprocessing_from(*chosen_settings)
        addresses.show(PATH, recording=entry.id, activity=activity, **controls.as_query(settings))
        finding, figure, table = _preview(study, entry, settings)
        return (
            finding,
            figure or no_update,
            table,
            not figure,
            _onwards(entry, settings),
            ui.load_legend(settings.quantity),
        )

    @app.callback(
        Output("traces", "figure", allow_duplicate=True),
        Input("traces", "relayoutData"),
        *_CHOSEN,
        *controls.PREPROCESSING_STATE,
        prevent_initial_call=True,
    )
    @roles.viewer
    def zoom(change: dict[str, Any] | None, entry_id: int, activity: Activity, *values: Any) -> Any:
        if not (visible := _zoom(change or {})):
            return no_update
        entry = _part(study, entry_id, activity)
        try:
            foot = prepare(study, entry, controls.preprocessing_from(*values))
        except Refused:
            foot = _untouched(study, entry)
        layout = recordings.layout(study, entry.layout_key)
        return traces_around_foot(foot, layout, entry, visible, sites.of_participant(study, entry.label.key))

    @app.callback(
        Output("cohort-summary", "children"),
        jobs.finished(_KIND),
        *_SETTINGS,
        *_CHOSEN,
        prevent_initial_call=True,
    )
    @roles.viewer
    def summarise(_ended: Any, *values: Any) -> list[Any]:
        *chosen_settings, entry_id, activity = values
        return _cohort(study, _part(study, entry_id, activity), controls.preprocessing_from(*chosen_settings))

    @app.callback(
        Input("run-preprocessing", "n_clicks"),
        *_CHOSEN,
        *controls.PREPROCESSING_STATE,
        prevent_initial_call=True,
    )
    @roles.viewer
    def run(_clicks: int, entry_id: int, activity: Activity, *values: Any) -> None:
        selection = Selection(_part(study, entry_id, activity).set)
        jobs.start(study, _KIND, PreprocessingRequest(selection, controls.preprocessing_from(*values)))
