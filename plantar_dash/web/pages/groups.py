"""Compare groups: the profiles of each of two groups, and of both together (the paper's part B)."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.figures.profiles import region_boxes, silhouette_by_k
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.report import groups, sentences
from plantar_dash.study import recordings
from plantar_dash.study.results import Stored, load
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import analysis_form, cards, controls, opening, results, tabs, ui
from plantar_dash.workflows.comparisons import GROUPS, GroupComparison
from plantar_dash.workflows.profiles import ProfileRequest, Profiles
from plantar_dash.workflows.side_by_side import GROUP_COLUMNS, Column, Row, SideBySide, side_by_side

PATH = "/clustering/groups"
_TOGETHER = {"all": "Both groups", "balanced": "Balanced sample"}
_COLOURS = {"first": "#33475b", "second": "#2a9d9f", "both": "#d55e00", "balanced": "#b85c94"}


def _heading(title: str, result: Profiles) -> html.Div:
    words = f"{count(len(result.people), 'person')}, {count(len(result.feet), 'foot')}"
    if not result.profiles:
        words += "; no cluster has five people"
    elif result.unusual:
        words += f", {len(result.unusual)} of them unusual"
    size = ui.caption(words)
    name = html.H3([sentence_case(title), " ", cards.verdict_badge(result)])
    return html.Div([html.Div([name, size]), opening.button("Open", result.request)], className="footer flex-nowrap")


def _cell(sides: SideBySide, row: Row, column: Column) -> html.Div:
    if column not in row:
        return html.Div(groups.absence(sides, row, column), className="absent")
    result = sides.analyses[column]
    cluster = row[column]
    boxes = ui.graph(region_boxes(result.layout, cluster.members_box, slanted=True), f"{cluster.name}: boxplots")
    only = cards.patients_only_badge(result, cluster)
    return html.Div(
        [
            html.Div([html.B(cluster.name), " ", only]),
            ui.caption(f"{cards.size_words(cluster)} · {cards.weight_words(result, cluster)}"),
            html.Div([cards.profile_foot(result, cluster, 190), boxes], className="foot-and-boxes"),
            None if column in GROUP_COLUMNS else cards.groups(result, cluster),
        ]
    )


def _grid(comparison: GroupComparison, together: str) -> html.Div:
    sides = side_by_side(comparison)
    columns: list[Column] = [*GROUP_COLUMNS, "balanced" if together == "balanced" else "both"]
    titles = groups.titles(sides)
    cells = [_heading(titles[column], sides.analyses[column]) for column in columns]
    for row in sides.rows:
        if row.keys() & columns:
            cells += [_cell(sides, row, column) for column in columns]
    return html.Div(html.Div(cells, className="group-grid"), className="overflow-auto", tabIndex=0)


def _finding(study: Study, found: tuple[Stored, GroupComparison] | None) -> list[Any]:
    if found is None:
        words = "Finds profiles in each group alone and in both together, and shows which of them correspond."
        return [ui.empty("people", "Do the groups load their feet alike?", words)]
    stored, comparison = found
    sides = side_by_side(comparison)
    titles = groups.titles(sides)
    series = [(titles[column], _COLOURS[column], one.scores, one.chosen) for column, one in sides.analyses.items()]
    curves = silhouette_by_k(series, analysis_form.k_name(comparison.request.method.algorithm))
    return [
        results.out_of_date(study, stored, comparison.request.selection, None),
        ui.finding(
            [groups.finding(sides), " ", ui.synthetic_badge(comparison.both.set)],
            groups.caution(sides),
        ),
        cards.silhouette_card(ui.graph(curves, "Silhouette against k for each group")),
    ]


def _profiles(study: Study, found: tuple[Stored, GroupComparison] | None, together: str) -> Any:
    if found is None:
        return None
    stored, comparison = found
    return ui.card(
        "Profiles side by side",
        ui.caption(
            "Each group's profile stands beside the profile of both groups that holds most of its feet. "
            "Boxplots pool all members. The balanced sample has equally many people from each group."
        ),
        html.Div(_grid(comparison, together), id="group-grid"),
        html.Div(
            [
                ui.caption(sentences.settings_words(comparison.request)),
                ui.load_legend(comparison.request.preprocessing.quantity),
            ],
            className="footer",
        ),
        dcc.Store("group-comparison", data=stored.id),
        beside=[
            ui.switch("together", _TOGETHER, together),
            results.download(study, stored.id, "Download CSV", "groups.csv"),
        ],
    )


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not recordings.entries(study):
        return tabs.page(PATH, ui.no_recordings())
    found = results.requested_of(study, query, GROUPS, GroupComparison)
    button = dbc.Button("Compare the groups", id="compare-groups")
    form = analysis_form.form(study, found[1].request if found else ProfileRequest(), button, pairs=True)
    outcome = html.Div([jobs.panel(study, GROUPS), html.Div(_finding(study, found), id="groups-finding")])
    return tabs.page(
        PATH,
        html.Div([form, outcome], className="columns narrow-left"),
        html.Div(
            _profiles(study, found, "balanced" if query.get("together") == "balanced" else "all"), id="groups-profiles"
        ),
        opening.panel(study),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("compare-groups", "n_clicks"), *analysis_form.STATE, prevent_initial_call=True)
    @roles.viewer
    def run(_clicks: int, *values: Any) -> None:
        jobs.start(study, GROUPS, analysis_form.request_from(*values))

    @app.callback(
        Output("groups-finding", "children"),
        Output("groups-profiles", "children"),
        jobs.finished(GROUPS),
        prevent_initial_call=True,
    )
    @roles.viewer
    def show(ended: dict[str, Any]) -> tuple[Any, Any]:
        ui.show_address(PATH, analysis=ended["result"])
        found = results.requested_of(study, {"analysis": str(ended["result"])}, GROUPS, GroupComparison)
        return _finding(study, found), _profiles(study, found, "all")

    @app.callback(
        Output("group-grid", "children"),
        Input("together", "value"),
        State("group-comparison", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def switch(together: str, result_id: int) -> html.Div:
        ui.show_address(PATH, analysis=result_id, together=together)
        return _grid(load(study, GROUPS, result_id, GroupComparison), together)
