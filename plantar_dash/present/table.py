"""A table of plain values, for pages and downloads alike."""

import csv
import io
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.facts import numbers_or_texts as numbers_or_texts

Cell = str | int | float | None
_FORMULA_START = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")  # Some locales take the full-width signs too.


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Cell]]

    def to_records(self) -> list[dict[str, Cell]]:
        keys = [re.sub(r"\W+", "_", name.casefold()).strip("_") for name in self.columns]
        return [dict(zip(keys, row, strict=True)) for row in self.rows]

    def without_empty_columns(self) -> "Table":
        kept = [i for i in range(len(self.columns)) if any(row[i] is not None for row in self.rows)]
        return Table([self.columns[i] for i in kept], [[row[i] for i in kept] for row in self.rows])

    def to_text(self) -> str:
        lines = [self.columns, *(["–" if cell is None else str(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def to_csv(self) -> str:
        """With a byte order mark, which Excel needs to read UTF-8."""
        text = io.StringIO()
        csv.writer(text).writerows([[*map(_inert, self.columns)], *([*map(_inert, row)] for row in self.rows)])
        return "\ufeff" + text.getvalue()


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(cell, str) or re.fullmatch(r"[-+]\d+(\.\d+)?", cell):
        return cell
    return f"'{cell}" if _FORMULA_START.match(cell) else cell


def mean_and_sd(values: Sequence[float | None], decimals: int = 0) -> str:
    known = [value for value in values if value is not None]
    if len(known) < 2:
        return f"{known[0]:.{decimals}f}" if known else "–"
    return f"{statistics.fmean(known):.{decimals}f} ± {statistics.stdev(known):.{decimals}f}"


def left_out_data(left_out: Sequence[LeftOut]) -> list[dict[str, Cell]]:
    return [
        {"file": one.entry.file, "path": one.entry.shown_path, "side": one.entry.label.side, "reason": one.reason}
        for one in left_out
    ]
