"""A workbook's sheets as grids, within limits.

The library makes room for every cell up to the furthest, so the sheets are looked at before the file is opened.
"""

import datetime
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from xml.etree import ElementTree

import python_calamine
from xlsxwriter.utility import xl_cell_to_rowcol

from plantar_dash.model.content import BLOCK_BYTES
from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits
from plantar_dash.readers.extents import SheetExtent, check_extents, ods_extents, xls_extents, xlsb_extents
from plantar_dash.readers.table import Grid, SheetGrid

_FEW_CELLS = 500_000
_UNREADABLE = (
    python_calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    RuntimeError,
    OSError,
    ValueError,
    IndexError,
    struct.error,
)
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
_ROW_NUMBER = re.compile(rb' r="(\d{1,9})"')
_COLUMN_BEYOND_Z = re.compile(rb' r="([A-Z]{2,3})\d')
_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)", re.DOTALL)
_PLACE = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"')
_VALUE = re.compile(rb"<(?:\w+:)?[vt](?: [^>]*)?>([^<]*)")


def _column_number(letters: bytes) -> int:
    return int(xl_cell_to_rowcol(letters.decode() + "1")[1]) + 1


def _whole_rows(book: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A sheet's XML, in blocks that end with a row."""
    held = b""
    with book.open(name) as stream:
        while block := stream.read(BLOCK_BYTES):
            rows, end, rest = block.rpartition(b"row>")
            if end:
                yield held + rows + end
                held = b""
            held += rest
    yield held


def _is_compact(book: zipfile.ZipFile, sheets: list[str]) -> bool:
    """A quick look at how far the sheets go, with cells that hold nothing."""
    cells = 0
    for name in sheets:
        extent = SheetExtent(columns=26)
        for xml in _whole_rows(book, name):
            rows = max(map(int, _ROW_NUMBER.findall(xml)), default=0)
            columns = max(map(_column_number, set(_COLUMN_BEYOND_Z.findall(xml))), default=0)
            extent = extent.reaching(rows, columns)
            if cells + extent.cells > _FEW_CELLS:
                return False
        cells += extent.cells
    return True


def _blank_shared_texts(book: zipfile.ZipFile) -> set[bytes]:
    """The numbers by which cells refer to texts of nothing but spaces."""
    blank = set()
    for name in book.namelist():
        if name.casefold() == "xl/sharedstrings.xml":
            with book.open(name) as stream:
                texts = (element for _, element in ElementTree.iterparse(stream) if element.tag.endswith("}si"))
                for number, text in enumerate(texts):
                    if not "".join(text.itertext()).strip():
                        blank.add(str(number).encode())
                    text.clear()
    return blank


class _Trimmer:
    """Takes the blank cells out of one sheet, and notes the `extent` of the others."""

    def __init__(self, blank_shared_texts: set[bytes]) -> None:
        self._blank_shared_texts = blank_shared_texts
        self.extent = SheetExtent()

    def trimmed(self, xml: bytes) -> bytes:
        letters = set()
        last_row = 0

        def kept(cell: re.Match[bytes]) -> bytes:
            nonlocal last_row
            place = _PLACE.search(cell[1])
            if not place:  # Its place follows from the cell before it, so none may go.
                return cell[0]
            value = b"".join(_VALUE.findall(cell[2] or b""))
            if not value.decode(errors="replace").strip():
                return b""
            if b't="s"' in cell[1] and value in self._blank_shared_texts:
                return b""
            letters.add(place[1])
            last_row = max(last_row, int(place[2]))
            return cell[0]

        xml = _CELL.sub(kept, xml)
        self.extent = self.extent.reaching(last_row, max(map(_column_number, letters), default=0))
        return xml


def _without_blank_cells(book: zipfile.ZipFile, sheets: list[str]) -> bytes:
    blank_shared_texts = _blank_shared_texts(book)
    extents: list[SheetExtent] = []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as trimmed:
        for name in dict.fromkeys(book.namelist()):
            if name not in sheets:
                trimmed.writestr(name, book.read(name))
                continue
            trimmer = _Trimmer(blank_shared_texts)
            with trimmed.open(name, "w") as stream:
                for xml in _whole_rows(book, name):
                    stream.write(trimmer.trimmed(xml))
                    check_extents([*extents, trimmer.extent])
            extents.append(trimmer.extent)
    return packed.getvalue()


def _safe_to_open(data: bytes) -> bytes:
    """Only from an .xlsx file can far cells of spaces be taken out."""
    if not data.startswith(b"PK"):
        check_extents(xls_extents(data))
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        if sum(part.file_size for part in book.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise Refused("The workbook unpacks to over the limit of 500 MB. Save its table as CSV.")
        check_extents([*ods_extents(book), *xlsb_extents(book)])
        sheets = list(filter(_SHEET.fullmatch, book.namelist()))
        return data if _is_compact(book, sheets) else _without_blank_cells(book, sheets)


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps a true number such as 1.234 from being read as one thousand and more.
        return str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    if isinstance(value, datetime.timedelta):
        return _cell_text(value.total_seconds())
    return str(value)


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _text_rows(sheet: python_calamine.CalamineSheet, earlier: list[SheetExtent]) -> list[list[str]]:
    """From the first cell to the last row and column that hold more than spaces."""
    if sheet.start is None:
        return []
    margin = [""] * sheet.start[1]
    cell_text = lru_cache(maxsize=10_000, typed=True)(_cell_text)  # Most cells of a recording repeat others.
    filled = {}
    extent = SheetExtent()
    for index, row in enumerate(sheet.iter_rows()):
        if row.count("") == len(row):
            continue
        cells = [*margin, *map(cell_text, row)]
        if width := _filled_width(cells):
            filled[index] = cells
            extent = extent.reaching(index + 1, width)
            check_extents([*earlier, extent])
    for cells in filled.values():
        del cells[extent.columns :]
    blank = [""] * extent.columns
    return [filled.get(index, blank) for index in range(extent.rows)]


def workbook_grids(data: bytes) -> list[Grid]:
    grids: list[Grid] = []
    extents: list[SheetExtent] = []
    try:
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(_safe_to_open(data)))
        for name in book.sheet_names:
            rows = _text_rows(book.get_sheet_by_name(name, load_merged_cells=False), extents)
            grids.append(SheetGrid(name, rows))
            extents.append(SheetExtent(len(rows), len(rows[0]) if rows else 0))
    except _UNREADABLE:
        raise Refused(
            "This is not a workbook that can be opened: it is damaged, locked with a password, or another "
            "kind of document. Save it again as .xlsx or CSV."
        ) from None
    return grids
