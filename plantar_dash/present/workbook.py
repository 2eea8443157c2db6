"""Tables as one Excel workbook."""

import io
import re

import xlsxwriter

from plantar_dash.present.table import Cell, Table


def workbook(sheets: dict[str, Table]) -> bytes:
    """Text is written as text, so no cell can become a formula or a link."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for r, row in enumerate([list[Cell](table.columns), *table.rows]):
                for c, cell in enumerate(row):
                    if isinstance(cell, str):
                        # XlsxWriter takes text inside <r> and </r> for markup of its own.
                        sheet.write_string(r, c, re.sub(r"^(?=<r>)", " ", cell), None if r else bold)
                    elif cell is not None:
                        sheet.write_number(r, c, cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return data.getvalue()
