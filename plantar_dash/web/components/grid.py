"""Long tables, with sorting and filters."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_ag_grid as dag
from dash import html

from plantar_dash.report.table import Table
from plantar_dash.web.components import ui

_ROW_PX, _MOST_ROWS = 36, 12


def grid(
    table: Table,
    component_id: str,
    links: Sequence[str] = (),
    columns: Mapping[str, dict[str, Any]] | None = None,
    *,
    saveable: bool = True,
) -> html.Div:
    """With `links`, one per row, the first column leads there. `columns` adds AG Grid options by heading."""
    # Fields are numbered, since AG Grid reads a dot in a field's name as a path.
    definitions = [
        {"field": str(i), "headerName": name, "minWidth": 56 + 7.2 * len(name)}
        # Left to guess from the first row, the grid hides every value that is not of that kind.
        | {"cellDataType": "text" if any(isinstance(row[i], str) for row in table.rows) else "number"}
        | (columns or {}).get(name, {})
        for i, name in enumerate(table.columns)
    ]
    rows: list[dict[str, Any]] = [{str(i): cell for i, cell in enumerate(row)} for row in table.rows]
    if links:
        definitions[0] = {"cellRenderer": "PageLink", "pinned": "left", "width": 140} | definitions[0]
        rows = [row | {"link": link} for row, link in zip(rows, links, strict=True)]
    short = len(rows) <= _MOST_ROWS
    shown = dag.AgGrid(
        id=component_id,
        columnDefs=definitions,
        rowData=rows,
        defaultColDef={"filter": True, "flex": 1},
        dashGridOptions={
            "rowHeight": _ROW_PX,
            "headerHeight": _ROW_PX + 2,
            "enableCellTextSelection": True,
            "animateRows": False,
            "suppressContentVisibilityAuto": True,
            "domLayout": "autoHeight" if short else "normal",
        },
        style={"height": None if short else _ROW_PX * (_MOST_ROWS + 1.5)},
        className="grid",
    )
    return html.Div([shown, ui.save_table(table) if saveable else None], className="saveable")
