"""Long tables, with sorting and filters."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import dash_ag_grid as dag
import dash_bootstrap_components as dbc
from dash import html

from plantar_dash.present.table import Cell, Table
from plantar_dash.ui import ui

_ROW_PX = 36
_MOST_ROWS = 12
_MOST_CHARACTERS = 120_000  # Sent as rows and again as CSV, this stays well under half a megabyte.
# Searches may hold an ID, so they reach the page beside its address and never in it.
SEARCHES = ContextVar[Mapping[str, str]]("searches")


def _rows_per_page(table: Table) -> int:
    sample = table.rows[:: len(table.rows) // 50 + 1]
    return max(50, int(_MOST_CHARACTERS * len(sample) / len(str(sample))) // 50 * 50)


def is_paged(table: Table) -> bool:
    return len(table.rows) > _rows_per_page(table)


def _one_page(table: Table, links: Sequence[str], name: str) -> tuple[Table, Sequence[str], html.Div]:
    """Too long to send whole, the table is searched and paged by the server."""
    asked = SEARCHES.get({})
    size = _rows_per_page(table)
    words = (asked.get(f"{name}-find") or "").casefold().split()
    found = [i for i, row in enumerate(table.rows) if all(word in str(row).casefold() for word in words)]
    pages = {str(start): f"{start + 1:,}–{min(start + size, len(found)):,}" for start in range(0, len(found), size)}
    first = asked[f"{name}-from"] if asked.get(f"{name}-from") in pages else "0"
    shown = found[int(first) : int(first) + size]
    search = dbc.Input(id={"search": f"{name}-find"}, value=" ".join(words), type="search", debounce=True, size="sm")
    page = dbc.Select(ui.options(pages), first, id={"search": f"{name}-from"}, size="sm")
    tools = [
        html.Label(["Search all", search], className="view-choice search"),
        html.Label(["Rows", page, f"of {len(found):,}"], className="view-choice"),
        html.Span("Sorting, filters and the table's own CSV apply to these rows.", className="caption"),
    ]
    rows = Table(table.columns, [table.rows[i] for i in shown])
    return rows, links and [links[i] for i in shown], html.Div(tools, className="tools mb-2")


def _cell_options(cells: list[Cell]) -> dict[str, Any]:
    """Left to guess from the first row, the grid would hide every value that is not of that kind."""
    if any(isinstance(cell, str) for cell in cells):
        return {"cellDataType": "text"}
    decimals = max((len(f"{cell:g}".partition(".")[2]) for cell in cells if cell), default=0)
    aligned = {"function": f"params.value == null ? '' : params.value.toFixed({decimals})"}
    return {"cellDataType": "number"} | ({"valueFormatter": aligned} if 0 < decimals <= 3 else {})


def grid(
    table: Table,
    component_id: str,
    links: Sequence[str] = (),
    columns: Mapping[str, dict[str, Any]] | None = None,
    *,
    saveable: bool = True,
) -> html.Div:
    """With `links`, one per row, the first column leads there. `columns` adds AG Grid options by heading."""
    table, links, paging = _one_page(table, links, component_id) if is_paged(table) else (table, links, None)
    # Fields are numbered, since AG Grid reads a dot in a field's name as a path.
    definitions = [
        {"field": str(i), "headerName": name, "minWidth": 56 + 7.2 * len(name)}
        | _cell_options([row[i] for row in table.rows])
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
    return html.Div([paging, shown, ui.save_table(table, links) if saveable else None], className="saveable")
