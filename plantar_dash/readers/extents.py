"""How far the sheets of a workbook reach, found without making room for their cells."""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO
from xml.etree import ElementTree

import olefile
from xlsxwriter.utility import xl_rowcol_to_cell

from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits

# Record types of the two binary formats, [MS-XLS] and [MS-XLSB]. A cell that has only a format is not listed.
_XLS_NEW_SHEET = 0x809
_XLS_PASSWORD = 0x2F
_XLS_RUN_OF_NUMBERS = 0xBD
_XLS_FILLED_CELLS = {0x06, _XLS_RUN_OF_NUMBERS, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}
_XLSB_ROW = 0
_XLSB_FILLED_CELLS = range(2, 12)
_XLSB_SHEET = re.compile(r"xl/worksheets/[^/]+\.bin", re.IGNORECASE)
_TWO_SHORTS = struct.Struct("<HH")


@dataclass(frozen=True)
class SheetExtent:
    """From the first cell to the furthest row and column."""

    rows: int = 0
    columns: int = 0

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    def reaching(self, rows: int, columns: int) -> "SheetExtent":
        if rows <= self.rows and columns <= self.columns:
            return self
        return SheetExtent(max(self.rows, rows), max(self.columns, columns))


def check_extents(extents: Iterable[SheetExtent]) -> None:
    extents = list(extents)
    if sum(extent.cells for extent in extents) > limits.MAX_WORKBOOK_CELLS:
        largest = max(extents, key=lambda extent: extent.cells)
        raise Refused(
            f"A sheet reaches to cell {xl_rowcol_to_cell(largest.rows - 1, largest.columns - 1)}, which takes the "
            f"workbook over the limit of {limits.MAX_WORKBOOK_CELLS:,} cells. Delete any stray cell far from the "
            "table, or save the table as CSV."
        )


def _xls_records(data: bytes) -> bytes:
    """Empty for another kind of document in the same container."""
    with olefile.OleFileIO(io.BytesIO(data)) as container:
        return next((container.openstream(name).read() for name in ("Workbook", "Book") if container.exists(name)), b"")


def xls_extents(data: bytes) -> Iterator[SheetExtent]:
    records = _xls_records(data)
    extent = SheetExtent()
    end = 0
    while end + _TWO_SHORTS.size <= len(records):
        kind, size = _TWO_SHORTS.unpack_from(records, end)
        start = end + _TWO_SHORTS.size
        end = start + size
        if kind in _XLS_FILLED_CELLS:
            row, column = _TWO_SHORTS.unpack_from(records, start)
            if kind == _XLS_RUN_OF_NUMBERS:
                column = int.from_bytes(records[end - 2 : end], "little")
            extent = extent.reaching(row + 1, column + 1)
        elif kind == _XLS_NEW_SHEET:
            yield extent
            extent = SheetExtent()
        elif kind == _XLS_PASSWORD:  # What follows is scrambled.
            return
    yield extent


def _seven_bits_a_byte(records: bytes, place: int) -> tuple[int, int]:
    """A number of up to four bytes, and the place after it."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = records[place]
        place += 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return number, place


def _xlsb_extent(records: bytes) -> SheetExtent:
    extent = SheetExtent()
    row = 0
    end = 0
    while end < len(records):
        kind, place = _seven_bits_a_byte(records, end)
        size, start = _seven_bits_a_byte(records, place)
        end = start + size
        if kind == _XLSB_ROW:
            row = int.from_bytes(records[start : start + 4], "little")
        elif kind in _XLSB_FILLED_CELLS:
            column = int.from_bytes(records[start : start + 4], "little")
            extent = extent.reaching(row + 1, column + 1)
    return extent


def xlsb_extents(book: zipfile.ZipFile) -> Iterator[SheetExtent]:
    return (_xlsb_extent(book.read(name)) for name in book.namelist() if _XLSB_SHEET.fullmatch(name))


def _bare(name: str) -> str:
    return name.rpartition("}")[2]


def _ods_extents(content: IO[bytes]) -> Iterator[SheetExtent]:
    """One element can stand for a million rows or cells that are alike."""
    extent = SheetExtent()
    rows = 0
    columns = 0
    filled_columns = 0
    for _, element in ElementTree.iterparse(content):
        tag = _bare(element.tag)
        attributes = {_bare(name): value for name, value in element.items()}
        if tag in ("table-cell", "covered-table-cell"):
            columns += int(attributes.get("number-columns-repeated", 1))
            if "value-type" in attributes or "formula" in attributes:
                filled_columns = columns
        elif tag == "table-row":
            rows += int(attributes.get("number-rows-repeated", 1))
            if filled_columns:
                extent = extent.reaching(rows, filled_columns)
            columns = filled_columns = 0
        elif tag == "table":
            yield extent
            extent = SheetExtent()
            rows = 0
        element.clear()


def ods_extents(book: zipfile.ZipFile) -> Iterator[SheetExtent]:
    if "content.xml" in book.namelist():
        with book.open("content.xml") as content:
            yield from _ods_extents(content)
