"""Finding a table's header, and reading column names however they are spelt."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from plantar_dash.model.errors import Refused
from plantar_dash.model.units import CM_PER, KG_PER, SECONDS_PER, SENSOR_UNITS
from plantar_dash.readers.table import Column, Grid, TextGrid, TextTable

_UNITS = {*SENSOR_UNITS, *SECONDS_PER, *CM_PER, *KG_PER, "°c", "c", "°f", "years", "y", "yrs"} - {"", "-"}
_BRACKETED = re.compile(r"(.*?)\s*[\[(]([^\])]*)[\])]\s*$")
_TRAILING = re.compile(r"(.+?)(?:[\s_,]+in)?(?:\s*/\s*|[\s_,]+)([^\s_,]+)$")


def spelling(text: str) -> str:
    """Letters and digits only, in lower case: `MTB-1`, `mtb_1` and `Mtb 1` are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def unit_spelling(text: str) -> str:
    return re.sub(r"[\s\[\]()]", "", unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)  # Every reader asks about the same headings, and so does every file of a batch.
def split_unit(heading: str) -> tuple[str, str]:
    """`D1 [kPa]`, `D1 (kPa)` and `d1_kpa` all give `("d1", "kpa")`."""
    heading = unicodedata.normalize("NFKC", heading)
    if match := _BRACKETED.match(heading):
        return spelling(match[1]), unit_spelling(match[2])
    match = _TRAILING.match(heading)
    if match and unit_spelling(match[2]) in _UNITS:
        return spelling(match[1]), unit_spelling(match[2])
    return spelling(heading), ""


def is_units_row(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell not in ("", "-")]
    units = sum(unit_spelling(cell) in _UNITS or cell[0] + cell[-1] in ("()", "[]") for cell in filled)
    return units > len(filled) / 2 and not any(cell[0].isdigit() for cell in filled)


def aliases(names: Mapping[str, str]) -> dict[str, str]:
    """Turn `{role: "spelling spelling ..."}` into `{spelling: role}`."""
    return {name: role for role, spellings in names.items() for name in spellings.split()}


def _is_empty(column: Column) -> bool:
    return not any(text.strip() for text in column.distinct()[0])


@dataclass(frozen=True)
class Header:
    """A header row. `roles` has what each column means, or None for one that is not understood."""

    grid: Grid
    row: int
    roles: list[str | None]

    def rivals(self, roles: Iterable[str]) -> list[str]:
        """The headings of filled columns that share one of these roles."""
        for role in roles:
            if self.roles.count(role) > 1:
                table = self.grid.table(self.grid.head[self.row], self.row + 1)
                own = [column for other, column in zip(self.roles, table.columns, strict=True) if other == role]
                if len(names := [column.name for column in own if not _is_empty(column)]) > 1:
                    return names
        return []

    @property
    def _units_below(self) -> list[str]:
        """Empty unless the next row is one of units."""
        below = [cell for row in self.grid.head[self.row + 1 : self.row + 2] for cell in row]
        return below if is_units_row(below) else []

    @property
    def first_row(self) -> int:
        return self.row + (2 if self._units_below else 1)

    def first_cell(self, role: str) -> str:
        row = self.grid.head[self.first_row] if self.first_row < len(self.grid.head) else []
        return next((cell for own, cell in zip(self.roles, row, strict=False) if own == role), "")

    def _table(self, numeric_roles: Container[str | None]) -> TextTable:
        names = self.grid.head[self.row]
        numeric = [index for index, role in enumerate(self.roles) if role in numeric_roles]
        has_rivals = len({self.roles[index] for index in numeric}) < len(numeric)
        table = None
        if numeric and not has_rivals and isinstance(self.grid, TextGrid):
            table = self.grid.table_with_numbers(names, self.first_row, numeric)
        return table or self.grid.table(names, self.first_row)

    def read(self, numeric_roles: Container[str | None] = ()) -> "HeadedTable":
        """Naming the roles that go to `read_numbers` together makes that quicker."""
        names = self.grid.head[self.row]
        below = self._units_below + [""] * len(names)
        units = [split_unit(name)[1] or unit_spelling(cell) for name, cell in zip(names, below, strict=False)]
        table = self._table(numeric_roles)
        if not len(table):
            raise Refused(f"There are no rows below the header on line {self.row + 1}. Export the file again.")
        columns: dict[str, Column] = {}
        unit_of = {}
        for role, column, unit in zip(self.roles, table.columns, units, strict=True):
            if not role or (role in columns and _is_empty(column)):
                continue
            if role in columns and not _is_empty(columns[role]):
                raise Refused(
                    f"Line {self.row + 1}: the columns “{columns[role].name}” and “{column.name}” both "
                    f"mean {role}. Remove or rename one."
                )
            columns[role] = column
            unit_of[role] = unit
        unknown = [column for role, column in zip(self.roles, table.columns, strict=True) if not role]
        return HeadedTable(table, columns, unit_of, unknown)


@dataclass(frozen=True)
class HeadedTable:
    table: TextTable
    columns: dict[str, Column]
    units: dict[str, str]
    unknown: list[Column]

    def keeping(self, rows: list[bool]) -> "HeadedTable":
        columns = {role: column.keeping(rows) for role, column in self.columns.items()}
        return HeadedTable(self.table, columns, self.units, [column.keeping(rows) for column in self.unknown])


def find_header(grid: Grid, role_of: Callable[[str], str | None]) -> Header | None:
    """The row with the most understood names, which skips titles and export details above it."""
    role_of_cell = cache(lambda cell: role_of(split_unit(cell)[0]))
    rows = [[None if cell[:1].isdigit() else role_of_cell(cell) for cell in row] for row in grid.head]
    scores = [len(set(roles) - {None}) for roles in rows]
    if not any(scores):
        return None
    best = scores.index(max(scores))
    return Header(grid, best, rows[best])
