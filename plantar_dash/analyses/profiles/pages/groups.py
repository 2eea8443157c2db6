"""Compare groups: the profiles of each of two groups, and of both together (the paper's part B)."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.analyses.differences.pages import comparison as differences
from plantar_dash.analyses.profiles.analysis import GROUPS
from plantar_dash.analyses.profiles.comparisons import GroupComparison
from plantar_dash.analyses.profiles.documents import groups, sentences
from plantar_dash.analyses.profiles.figures import maps
from plantar_dash.analyses.profiles.figures.profiles import region_boxes, silhouette_by_k
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages import form as analysis_form
from plantar_dash.analyses.profiles.pages.frames import CLUSTERING, ProfileFrame
from plantar_dash.analyses.profiles.side_by_side import GROUP_COLUMNS, Column, Row, SideBySide, side_by_side
from plantar_dash.contract import Opened
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline import running
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, results, roles, ui
from plantar_dash.ui.frame import Addressed, Frame
from plantar_dash.ui.navigation import Query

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
    return html.Div(
        [html.Div([name, size]), CLUSTERING.button("Open", result.request, "/profiles")], className="footer flex-nowrap"
    )


def _scale(sides: SideBySide) -> maps.MapScale | None:
    return maps.load_scale_of(list(sides.analyses.values()))


def _cell(sides: SideBySide, row: Row, column: Column) -> html.Div:
    """On a narrow screen the columns stand above each other, so each cell says whose it is."""
    whose = html.Div(sentence_case(groups.titles(sides)[column]), className="whose")
    if column not in row:
        return html.Div([whose, groups.absence(sides, row, column)], className="absent")
    result = sides.analyses[column]
    cluster = row[column]
    boxes = ui.graph(region_boxes(result.layout, cluster.members_box, slanted=True), f"{cluster.name}: boxplots")
    only = cards.patients_only_badge(result, cluster)
    return html.Div(
        [
            whose,
            html.Div([html.B(cluster.name), " ", only]),
            ui.caption(f"{cards.size_words(cluster)} · {cards.weight_words(result, cluster)}"),
            html.Div([cards.profile_foot(result, cluster, _scale(sides), 190), boxes], className="foot-and-boxes"),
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
    return html.Div(cells, className="group-grid")


def _content(opened: Opened[ProfileRequest, GroupComparison]) -> list[Any]:
    comparison = opened.result
    sides = side_by_side(comparison)
    titles = groups.titles(sides)
    series = [(titles[column], _COLOURS[column], one.scores, one.chosen) for column, one in sides.analyses.items()]
    curves = silhouette_by_k(series, analysis_form.k_name(comparison.request.method.algorithm))
    return [
        ui.finding(
            groups.finding(sides),
            groups.caution(sides),
        ),
        _profiles(opened),
        differences.offer(comparison.request.selection),
        cards.silhouette_card(ui.graph(curves, "Silhouette against k for each group")),
    ]


def _profiles(opened: Opened[ProfileRequest, GroupComparison]) -> html.Section:
    comparison = opened.result
    together = "balanced" if opened.view.get("together") == "balanced" else "all"
    return ui.card(
        "Profiles side by side",
        html.Div(_grid(comparison, together), id="group-grid"),
        ui.caption(
            "Each group's profile stands beside the profile of both groups that holds most of its feet. "
            "Boxplots pool all members. The balanced sample has equally many people from each group."
        ),
        html.Div(
            [
                ui.caption(sentences.settings_words(comparison.request)),
                cards.legend(comparison.both, _scale(side_by_side(comparison))),
            ],
            className="footer",
        ),
        dcc.Store("group-comparison", data=opened.stored.id),
        beside=[
            ui.switch("together", _TOGETHER, together),
            results.download(opened, "Download CSV", "groups.csv"),
        ],
    )


class GroupsFrame(ProfileFrame[GroupComparison]):
    analysis = GROUPS
    action = "Compare the groups"
    pairs = True

    def invitation(self) -> html.Div:
        words = "Finds profiles in each group alone and in both together, and shows which of them correspond."
        return ui.empty("people", "Do the groups load their feet alike?", words)

    def settings_words(self, opened: Opened[ProfileRequest, GroupComparison]) -> str:
        return f"{sentence_case(sentences.cohort_words(opened.request.selection))}; {opened.result.both.set}"

    def form(self, study: Study, shown: Addressed[ProfileRequest, GroupComparison]) -> Any:
        """The profiles need the page's whole width, so the form folds away above them."""
        return Frame.form(self, study, shown) if shown.opened else super().form(study, shown)

    def arranged(
        self, shown: Addressed[ProfileRequest, GroupComparison], form: Any, status: list[Any], content: list[Any]
    ) -> list[Any]:
        if shown.opened is None:
            return super().arranged(shown, form, status, content)
        return Frame.arranged(self, shown, form, status, content)


FRAME = GroupsFrame()


def layout(study: Study, query: Query) -> list[Any]:
    return FRAME.page(study, query, PATH, _content)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("group-grid", "children"),
        Input("together", "value"),
        State("group-comparison", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def switch(together: str, result_id: int) -> html.Div:
        addresses.show(PATH, analysis=result_id, together=together)
        return _grid(running.load(study, GROUPS, result_id), together)
