"""A shared table with one person's rows cut out."""

import csv
import io
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice

import numpy as np
import xlsxwriter

from plantar_dash.model.content import Content, content_from
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Rows
from plantar_dash.readers.headers import find_header
from plantar_dash.readers.numbers import digits_and_unit
from plantar_dash.readers.sheet_headers import ID_HEADINGS
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Grid, tidy

# Takes a cell's text and whether it stands in the column of IDs, and gives the text to write.
CellEdit = Callable[[str, bool], str]
_LONGEST_SHEET_NAME = 31
_ROWS_AT_ONCE = 200


def _id_column(grid: Grid) -> tuple[int, int] | None:
    """The index of the column that is headed as the ID, and the line of that heading."""
    header = next(filter(None, (find_header(grid, ids.get) for ids in ID_HEADINGS)), None)
    return (header.roles.index("id"), header.row + 1) if header else None


def _column_holding(grid: Grid, keys: Collection[str]) -> tuple[int, int] | None:
    for _, row in grid.numbered_rows():
        for index, cell in enumerate(row):
            if participant_key(tidy(cell)) in keys and not digits_and_unit(cell)[0]:
                return index, next(line for line, cells in grid.numbered_rows() if len(cells) >= len(row))
    return None


def rows_by_person(source: Source, sought_keys: Collection[str]) -> Iterator[tuple[str, Rows]]:
    """For a table that no reader takes. Without a known heading, the IDs are in the column that has a sought one."""
    for grid in source.grids:
        if not (found := _id_column(grid) or _column_holding(grid, sought_keys)):
            continue
        column, header_line = found
        lines_by_key: dict[str, array[int]] = defaultdict(lambda: array("q"))
        key = ""
        for line, row in grid.numbered_rows():
            cell = participant_key(tidy(row[column])) if column < len(row) else ""
            if line > header_line or cell in sought_keys:
                key = cell or key  # An empty cell repeats the one above.
                lines_by_key[key].append(line)
        yield from ((key, Rows(grid.name, np.array(lines))) for key, lines in lines_by_key.items() if key)


def _kept_rows(grid: Grid, cut: Sequence[Rows], edit: CellEdit | None) -> Iterator[list[str]]:
    cut_lines = [rows.lines for rows in cut if rows.sheet == grid.name]
    is_cut = np.zeros(1 + max((lines.max(initial=0) for lines in cut_lines), default=0), dtype=bool)
    for lines in cut_lines:
        is_cut[lines] = True
    id_index, _ = _id_column(grid) or (None, None)
    for line, row in grid.numbered_rows():
        if line >= len(is_cut) or not is_cut[line]:
            yield [edit(cell, index == id_index) for index, cell in enumerate(row)] if edit else row


def is_changed_by(source: Source, edit: CellEdit) -> bool:
    pairs = (zip(_kept_rows(grid, [], edit), _kept_rows(grid, [], None), strict=True) for grid in source.grids)
    return any(edited != row for of_grid in pairs for edited, row in of_grid)


def _tab_separated(rows: Iterator[list[str]]) -> Iterator[str]:
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(some)
        yield text.getvalue()


def without_rows(source: Source, cut: Sequence[Rows], kept: Sequence[Rows], edit: CellEdit | None = None) -> Content:
    """Text becomes tab-separated in its own encoding, and a workbook stays one. Other cells change only if edited.

    A sheet with none of the `kept` rows left goes whole, since its name and title may be the person's.
    """
    if not source.is_workbook:
        texts = _tab_separated(_kept_rows(source.grids[0], cut, edit))
        return content_from(map(source.encoded, texts))
    emptied = {rows.sheet for rows in cut} - {rows.sheet for rows in kept}
    packed = io.BytesIO()
    as_text = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(packed, as_text) as book:
        for grid in source.grids:
            if grid.name not in emptied:
                sheet = book.add_worksheet(grid.name[:_LONGEST_SHEET_NAME])
                for index, row in enumerate(_kept_rows(grid, cut, edit)):
                    sheet.write_row(index, 0, row)
    return packed.getvalue()
