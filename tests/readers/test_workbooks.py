"""Workbooks that would take much memory are trimmed, or refused before they are opened."""

from io import BytesIO

import pytest
import xlsxwriter

from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits, read_file
from plantar_dash.readers.workbooks import workbook_grids

ROWS = [["ID", "Age"], ["P01", "61"], ["P02", "58"]]


def workbook(strays=None, first="A1", **options):
    packed = BytesIO()
    with xlsxwriter.Workbook(packed, options) as book:
        sheet = book.add_worksheet()
        for below, row in enumerate(ROWS):
            sheet.write_row(f"{first[0]}{int(first[1]) + below}", row)
        for place, text in (strays or {}).items():
            sheet.write(place, text, book.add_format({"bold": True}))
    return packed.getvalue()


@pytest.mark.parametrize("inline_texts", [False, True])
@pytest.mark.parametrize(("place", "text"), [("XFD1048576", " "), ("AD1048576", "\xa0"), ("F9", " "), ("Z900000", "")])
def test_a_stray_space_is_no_content(place, text, inline_texts):
    (grid,) = workbook_grids(workbook({place: text}, constant_memory=inline_texts))
    assert grid.rows == ROWS


def test_a_table_keeps_its_place_on_the_sheet():
    (grid,) = workbook_grids(workbook(first="C4"))
    assert grid.rows == [[""] * 4] * 3 + [["", "", *row] for row in ROWS]


def test_a_far_cell_with_content_is_named():
    with pytest.raises(Refused, match="reaches to cell XFD1048576"):
        read_file("sheet.xlsx", workbook({"XFD1048576": "x"}))


def test_the_unpacked_size_has_a_limit(monkeypatch):
    data = workbook()
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", len(data))
    with pytest.raises(Refused, match="unpacks to over"):
        read_file("sheet.xlsx", data)


def test_a_text_table_is_no_wider_than_a_sheet():
    with pytest.raises(Refused, match="20,001 columns"):
        read_file("wide.csv", (b"1," * 20_000 + b"1\n") * 3)


def test_a_participant_sheet_has_a_limit_of_columns(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_COLUMNS", 1)
    with pytest.raises(Refused, match="has 2 columns, and the limit is 1"):
        read_file("sheet.xlsx", workbook())
