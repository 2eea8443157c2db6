"""The one table reader: delimited text or a workbook's sheet, as columns of text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits, spaces
from plantar_dash.readers.pieces import line_ends_in

if TYPE_CHECKING:
    from _csv import Reader as CsvReader

HEAD_ROWS = 60
_CELLS_AT_ONCE = 100_000
_SEPARATORS = "\t;|,"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_ALREADY_TIDY = re.compile(r"[!-~]*")
_PLAIN_NUMBER = re.compile(r"-?[\d.]*")
_FENCE_OR_COMMENT = re.compile(r"\s*(```|#)")

T = TypeVar("T")


def tidy(text: str) -> str:
    """Text without stray spaces or control characters, in one Unicode spelling."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\ufeff]", "", unicodedata.normalize("NFC", text)).split())


@dataclass(frozen=True)
class Column:
    """Cells as written, or floats from `table_with_numbers`, with the line of each for messages."""

    name: str
    cells: pa.Array
    lines: Ints

    def distinct(self) -> tuple[list[str], Ints]:
        """The distinct texts in order of first appearance, and each cell's index among them."""
        encoded = self.cells.dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()

    def parse(self, parser: Callable[[str], T]) -> tuple[list[T], Ints]:
        """Run `parser` once per distinct text. Its ValueError becomes a refusal that names the cell."""
        texts, codes = self.distinct()
        values = []
        for code, text in enumerate(texts):
            try:
                values.append(parser(tidy(text)))
            except ValueError as problem:
                raise self.refusal(int(np.argmax(codes == code)), str(problem)) from None
        return values, codes

    def values(self, parser: Callable[[str], T]) -> list[T]:
        values, codes = self.parse(parser)
        return [values[code] for code in codes]

    def parts(self) -> Iterator["Column"]:
        """For a column in which every cell may differ, whose texts would not fit in memory together."""
        for first in range(0, len(self.cells), _CELLS_AT_ONCE):
            rows = slice(first, first + _CELLS_AT_ONCE)
            yield Column(self.name, self.cells[rows], self.lines[rows])

    def edited(self, edit: Callable[[pa.Array], pa.Array]) -> "Column":
        return Column(self.name, edit(self.cells), self.lines)

    def keeping(self, rows: list[bool]) -> "Column":
        if all(rows):
            return self
        return Column(self.name, self.cells.filter(rows), self.lines[rows])

    def place(self, row: int) -> str:
        return f"Line {self.lines[row]}, column “{self.name}”: “{tidy(self.cells[row].as_py())[:40]}”"

    def refusal(self, row: int, problem: str) -> Refused:
        return Refused(f"{self.place(row)} {problem}")


@dataclass(frozen=True)
class TextTable:
    """Rows without the empty ones. `short_lines` and `long_lines` did not have one field per column.

    Where the values stood between spaces (`is_spaced`), nothing shows which cell a short line lacks.
    """

    columns: list[Column]
    short_lines: tuple[int, ...] = ()
    long_lines: tuple[int, ...] = ()
    is_spaced: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def indices(self, columns: Iterable[Column]) -> list[int]:
        index_of = {id(column): index for index, column in enumerate(self.columns)}
        return [index_of[id(column)] for column in columns]

    def require_whole_rows(self, *, allow_short: bool = False) -> None:
        uneven = sorted((*self.short_lines, *self.long_lines))
        if self.is_spaced and uneven:
            raise Refused(
                f"Line {uneven[0]} does not have one value for each of the {len(self.columns)} columns. Between "
                "spaces, an empty cell or a heading of several words cannot be placed. Save the file with tabs or "
                "commas or, if it is cut off, copy it again."
            )
        if self.long_lines:
            raise Refused(
                f"Line {self.long_lines[0]} has more values than there are columns. Look for a stray "
                "separator, such as a decimal comma in a comma-separated file."
            )
        if self.short_lines and not allow_short:
            raise Refused(
                f"Line {self.short_lines[0]} stops short of the {len(self.columns)} columns, so the file "
                "looks cut off. Copy or export it again, or delete that line."
            )


class Grid(Protocol):
    @property
    def name(self) -> str:
        """A workbook's name for the sheet."""

    @property
    def head(self) -> list[list[str]]:
        """The first rows, in which to look for a header."""

    def table(self, names: Sequence[str], first_row: int) -> TextTable:
        """The rows from index `first_row` on, under the given column names."""

    def numbered_rows(self) -> Iterable[tuple[int, list[str]]]:
        """Every row as it was written, with its line."""

    def pieces(self, first_row: int) -> Iterator["Grid"]:
        """Small grids that share out the rows from `first_row` on. Each has the rows above that too."""

    def most_rows(self) -> int:
        """No table of this grid is longer."""


def _is_filler(row: Sequence[str]) -> bool:
    filled = [cell for cell in row if cell.strip(" \t\xa0-")]
    return not filled or (len(filled) == 1 and bool(_FENCE_OR_COMMENT.match(row[0])))


def _from_rows(names: Sequence[str], rows: Iterable[tuple[int, list[str]]]) -> TextTable:
    width = len(names)
    named_width = max((i + 1 for i, name in enumerate(names) if name), default=1)
    kept = [(line, row) for line, row in rows if not _is_filler(row)]
    lines = np.array([line for line, _ in kept], dtype=int)
    columns = [
        Column(name, pa.array([row[i] if i < len(row) else "" for _, row in kept], pa.string()), lines)
        for i, name in enumerate(names)
    ]
    short = tuple(line for line, row in kept if len(row) < named_width)
    long = tuple(line for line, row in kept if "".join(row[width:]).strip())
    return TextTable(columns, short, long)


def _first_lines(text: str) -> list[str]:
    return [line[0] for line in islice(_LINE.finditer(text, 0, 1_000_000), HEAD_ROWS)]


class TextGrid:
    """Of a large file, `text` is the first piece, and `later` gives the others.

    In the grid of a later piece, `skipped_lines` of the file lie between the header and the rows.
    """

    name = ""

    def __init__(
        self,
        text: str,
        separator: str | None = None,
        later: Callable[[], Iterator[str]] | None = None,
        skipped_lines: int = 0,
    ) -> None:
        self._written = text
        self._text = text
        self._later = later
        self._skipped_lines = skipped_lines
        self._head_lines = _first_lines(text)
        self._spaced_width = 0 if separator else spaces.table_width(self._head_lines)
        if self._spaced_width:
            self._text = self._single_spaced(text)
            self._head_lines = _first_lines(self._text)
        self._separator = separator or self._likeliest_separator()
        limits.check_columns(max((line.count(self._separator) + 1 for line in self._head_lines), default=0))

    def _single_spaced(self, text: str) -> str:
        return spaces.single_spaced(text, _first_lines(text), self._spaced_width) if self._spaced_width else text

    def _likeliest_separator(self) -> str:
        if self._spaced_width:
            return " "
        unquoted = [re.sub(r'"[^"]*"', "", line) for line in self._head_lines]
        votes = {mark: sum(mark in line for line in unquoted) for mark in _SEPARATORS}
        # Decimal commas split nearly as many lines as the true separator does, so the comma comes last.
        return next(mark for mark in _SEPARATORS if votes[mark] >= 0.6 * max(votes.values()))

    def pieces(self, first_row: int) -> Iterator["TextGrid"]:
        if self._later is None:
            yield self
            return
        yield TextGrid(self._text, self._separator)
        header = "".join(_first_lines(self._written)[:first_row])
        skipped_lines = line_ends_in(self._written) - first_row
        for piece in self._later():
            yield TextGrid(self._single_spaced(header + piece), self._separator, skipped_lines=skipped_lines)
            skipped_lines += line_ends_in(piece)

    def most_rows(self) -> int:
        line_ends = line_ends_in(self._written)
        for piece in self._later() if self._later else ():
            line_ends += line_ends_in(piece)
            limits.check_samples(line_ends - HEAD_ROWS)
        return line_ends + 1

    def _whole(self, later: Iterable[str]) -> "TextGrid":
        pieces = [self._written]
        for piece in later:
            pieces.append(piece)
            limits.check_whole_size(sum(map(len, pieces)))
        return TextGrid(self._single_spaced("".join(pieces)), self._separator)

    def lines_of(self, rows: int, first_row: int) -> Ints:
        """Where each row is one line."""
        return np.arange(rows) + self._skipped_lines + first_row + 1

    def _reader(self, lines: Iterable[str]) -> "CsvReader":
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=True)

    def row(self, index: int) -> list[str]:
        line = "".join(self._head_lines[index : index + 1])[: csv.field_size_limit()].rstrip("\r\n")
        cells: list[str] = next(self._reader([line]), [])
        return cells if _ALREADY_TIDY.fullmatch("".join(cells)) else [*map(tidy, cells)]

    @cached_property
    def head(self) -> list[list[str]]:
        return [self.row(index) for index in range(len(self._head_lines))]

    def _body(self, first_row: int) -> str:
        """Ending in one line end, and copied only once."""
        tail = self._text[-1000:]
        end = len(self._text) - len(tail) + len(tail.rstrip("\r\n")) + 1
        return self._text[sum(map(len, self._head_lines[:first_row])) : end]

    def numbered_rows(self, first_row: int = 0) -> Iterable[tuple[int, list[str]]]:
        if self._later:
            for piece in self.pieces(first_row):
                yield from piece.numbered_rows(first_row)
            return
        reader = self._reader(io.StringIO(self._body(first_row), newline=""))
        above = self._skipped_lines + first_row
        try:
            yield from ((above + reader.line_num, row) for row in reader)
        except csv.Error:
            raise Refused(f"Line {above + reader.line_num} has a quote that never closes. Remove it.") from None

    def table(self, names: Sequence[str], first_row: int) -> TextTable:
        if self._later:
            return self._whole(self._later()).table(names, first_row)
        table = self._regular_table(names, first_row) or _from_rows(names, self.numbered_rows(first_row))
        return replace(table, is_spaced=self._separator == " ")

    def _arrow_columns(self, body: str, width: int, kinds: Mapping[int, pa.DataType]) -> list[pa.Array] | None:
        """Arrow's reading, which is many times quicker but takes only rows of one length."""
        types = {str(index): kind for index, kind in kinds.items()}
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(body.encode()),
                pyarrow.csv.ReadOptions(column_names=[*map(str, range(width))], use_threads=False, block_size=1 << 26),
                pyarrow.csv.ParseOptions(delimiter=self._separator, ignore_empty_lines=False, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=types, include_columns=[*types], null_values=[""]
                ),
            )
        except pa.ArrowInvalid:
            return None
        return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns]

    def plain_numbers(self, width: int, first_row: int, wanted: Sequence[int]) -> Floats | None:
        """Columns by rows, without the detour through text. None unless every cell is a plain number or empty."""
        if self._later:
            return self._whole(self._later()).plain_numbers(width, first_row, wanted)
        first = self.row(first_row)
        if any(first[width:]):
            return None
        kinds = dict.fromkeys(wanted, pa.float64())
        columns = self._arrow_columns(self._body(first_row), max(width, len(first)), kinds)
        if not columns or not len(columns[0]) or columns[0].null_count:
            return None
        return np.array([column.to_numpy(zero_copy_only=False) for column in columns])

    def table_with_numbers(self, names: Sequence[str], first_row: int, numeric: Sequence[int]) -> TextTable | None:
        """As `table`, but the `numeric` columns are floats. None unless their cells are plain numbers or empty."""
        first = self.row(first_row)
        if self._later or len(first) < len(names) or not all(_PLAIN_NUMBER.fullmatch(first[i]) for i in numeric):
            return None
        return self._regular_table(names, first_row, numeric)

    def _regular_table(self, names: Sequence[str], first_row: int, numeric: Sequence[int] = ()) -> TextTable | None:
        body = self._body(first_row)
        width = max(len(names), len(self.row(first_row)))
        kinds = dict.fromkeys(range(width), pa.string()) | dict.fromkeys(numeric, pa.float64())
        cells = self._arrow_columns(body, width, kinds)
        if not cells:
            return None
        beyond = any(pc.any(pc.binary_length(column).cast(pa.bool_())).as_py() for column in cells[len(names) :])
        may_have_filler = cells[numeric[0]].null_count if numeric else _has_filler(cells)
        if beyond or may_have_filler or f'{self._separator} "' in body[:100_000]:
            return None
        if '"' in body and len(_LINE.findall(body)) != len(cells[0]):  # A cell spans lines, so rows do not count them.
            return None
        lines = self.lines_of(len(cells[0]), first_row)
        return TextTable([Column(name, column, lines) for name, column in zip(names, cells, strict=False)])


def _has_filler(columns: list[pa.Array]) -> bool:
    first, last = pc.min_max(columns[0]).as_py().values()
    if first >= "." and last < "`":  # Sorted as text, every filler lies outside these.
        return False
    suspects = pc.indices_nonzero(pc.match_substring_regex(columns[0], r"^[\s-]*($|#|```)"))
    return any(_is_filler([column[row].as_py() for column in columns]) for row in suspects.to_pylist())


@dataclass(frozen=True)
class SheetGrid:
    name: str
    rows: list[list[str]]

    @cached_property
    def head(self) -> list[list[str]]:
        return [[tidy(cell) for cell in row] for row in self.rows[:HEAD_ROWS]]

    def numbered_rows(self) -> Iterable[tuple[int, list[str]]]:
        return enumerate(self.rows, 1)

    def table(self, names: Sequence[str], first_row: int) -> TextTable:
        return _from_rows(names, enumerate(self.rows[first_row:], first_row + 1))

    def pieces(self, first_row: int) -> Iterator["SheetGrid"]:
        yield self

    def most_rows(self) -> int:
        return len(self.rows)
