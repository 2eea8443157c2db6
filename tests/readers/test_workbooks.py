"""Workbooks that would take much memory are trimmed, or refused before they are opened."""

import struct
import zipfile
from io import BytesIO

import pytest
import xlsxwriter

from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits, read_file
from plantar_dash.readers.extents import SheetExtent, xls_extents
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


def packed_as(name, data):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(name, data)
    return packed.getvalue()


def ods(last_cell):
    filled = '<table:table-cell office:value-type="string"><text:p>ID</text:p></table:table-cell>'
    rows = (
        f"<table:table-row>{filled}</table:table-row>"
        '<table:table-row table:number-rows-repeated="1048574"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="29"/>{filled * last_cell}</table:table-row>'
    )
    table = f'<table:table table:name="a">{rows}</table:table>'
    return packed_as("content.xml", f'<a xmlns:office="o" xmlns:table="t" xmlns:text="x">{table}</a>')


def test_a_far_cell_of_an_ods_file_counts_only_if_it_is_filled():
    assert workbook_grids(ods(last_cell=False))[0].rows == [["ID"]]
    with pytest.raises(Refused, match="reaches to cell AD1048576"):
        workbook_grids(ods(last_cell=True))


def test_a_far_cell_of_an_xlsb_file_is_named_before_it_is_opened():
    row = struct.pack("<BBI", 0, 4, 1048575)
    number = struct.pack("<BBIId", 5, 16, 29, 0, 1.5)
    only_a_format = struct.pack("<BBII", 1, 8, 16383, 0)
    with pytest.raises(Refused, match="reaches to cell AD1048576"):
        workbook_grids(packed_as("xl/worksheets/sheet1.bin", b"\x91\x01\x00" + row + number + only_a_format))


def test_the_sheets_of_an_xls_file_are_sized_as_they_read(real_data, monkeypatch):
    data = (real_data / "insole/gaitpdb/demographics.xls").read_bytes()
    rows = workbook_grids(data)[0].rows
    assert SheetExtent(len(rows), len(rows[0])) in xls_extents(data)
    with pytest.raises(Refused, match="damaged"):
        workbook_grids(data[:3000])
    monkeypatch.setattr(limits, "MAX_WORKBOOK_CELLS", 100)
    monkeypatch.setattr("plantar_dash.readers.workbooks._text_rows", None)
    with pytest.raises(Refused, match="reaches to cell"):
        workbook_grids(data)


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
