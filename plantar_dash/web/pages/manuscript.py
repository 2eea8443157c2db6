"""What a manuscript needs of one analysis: Table 1, the methods paragraph, and the Python that repeats it."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, dcc, html

from plantar_dash import analyses
from plantar_dash.contract import AnyAnalysis, Opened
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.present.flow import flow_section
from plantar_dash.present.table_one import BY, NOTHING, WITHOUT, TableOne
from plantar_dash.study import results as stored_results
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, manuscript, navigation, results, roles, sections, ui
from plantar_dash.ui.navigation import Query

PATH = manuscript.PATH
_TITLE = "For the manuscript"


def _opened(study: Study, query: Query) -> tuple[AnyAnalysis, Opened[Any, Any]]:
    stored = stored_results.get(study, None, controls.whole_number(query, "analysis") or 0)
    if stored is None:
        raise Refused("This analysis has been deleted. Open another, or run it again.")
    analysis = analyses.called(stored.kind)
    return analysis, analysis.open(study, stored.id, query)


def _table(table: TableOne) -> list[Any]:
    section = table.section()
    return [html.H2(section.title), *sections.content(section)]


def _table_card(table: TableOne) -> html.Section:
    columns = {name: sentence_case(one.title) for name, one in table.breakdowns.items()} | {
        NOTHING: "Everybody together"
    }
    details = {column.name: column.title for column in table.details}
    rows = dbc.Checklist(ui.options(details), [column.name for column in table.rows], id="table-one-rows", inline=True)
    fields = [ui.field("Columns", ui.choice("table-one-by", columns, table.by))]
    fields.append(ui.field("Rows", rows, className="wide" if details else "d-none"))
    hint = None if details else ui.caption("Add a participant sheet to describe these people.")
    return ui.card(None, html.Div(fields, className="toolbar"), hint, html.Div(_table(table), id="table-one"))


def _methods_card(paragraph: str) -> html.Section:
    copy = manuscript.copy_button("Copy the paragraph", data_copy=paragraph)
    return ui.card("Methods", html.P(paragraph, id="methods-paragraph"), beside=copy)


def _python_card(opened: Opened[Any, Any], script: str) -> html.Section:
    words = "It reads the study and changes nothing in it. On another computer, give it the folder of your copy."
    code = html.Pre(script, id="python-call", tabIndex=0)
    return ui.card("Repeat it in Python", code, ui.caption(words), beside=manuscript.copy_as_python(opened))


def _way_back(query: Query) -> dcc.Link | None:
    view = {name: value for name, value in query.items() if name not in ("page", "path")}
    if query.get("page") not in navigation.pages():
        return None
    address = ui.address(query["page"], **view)
    return dcc.Link([ui.icon("arrow-left"), " Back to the result"], href=address, className="me-2")


def layout(study: Study, query: Query) -> list[Any]:
    if "analysis" not in query:
        words = "Open a result and press Manuscript, for its Table 1, its methods and the Python that repeats it."
        return ui.page(_TITLE, ui.empty("journal-text", "No analysis is chosen", words))
    analysis, opened = _opened(study, query)
    content: list[Any] = []
    if not rests_on_withdrawn(study, opened.stored.id):
        table = analysis.table_one(opened)
        script = analysis.script(opened)
        content = [
            _table_card(table) if table else None,
            sections.card(flow_section(study, opened.flow)) if opened.flow else None,
            _methods_card(analysis.methods_paragraph(opened)),
            _python_card(opened, script) if script else None,
        ]
    figures = "To save a figure, point at it on the result's page. Panels saves a whole row, lettered."
    return ui.page(
        _TITLE,
        results.out_of_date(analysis, opened),
        ui.finding(f"{analysis.title}: {opened.stored.summary}.", figures),
        *content,
        dcc.Store("manuscript-view", data=dict(query)),
        synthetic=analysis.is_synthetic(opened),
        beside=html.Div([_way_back(query), *results.files(opened)], className="tools"),
    )


def register(app: Dash, study: Study) -> None:
    manuscript.register(app)

    @app.callback(
        Output("table-one", "children"),
        Input("table-one-by", "value"),
        Input("table-one-rows", "value"),
        State("table-one-rows", "options"),
        State("manuscript-view", "data"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def choose(by: str, rows: list[str], offered: list[dict[str, str]], query: dict[str, str]) -> list[Any]:
        chosen = {WITHOUT + one["value"]: None if one["value"] in rows else "1" for one in offered} | {BY: by}
        addresses.show(PATH, **chosen)
        analysis, opened = _opened(study, {name: value for name, value in (query | chosen).items() if value})
        table = analysis.table_one(opened)
        return _table(table) if table else []
