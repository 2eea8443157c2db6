"""Whether a table's first rows are samples in time or a list of people. See docs/formats.md.

The rows decide. A heading only adds a sign, and where the signs disagree or are lacking, the kind is not known.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from plantar_dash.model.participant import PLAUSIBLE
from plantar_dash.readers import shape
from plantar_dash.readers.feet import LABEL_ROLES, REPEAT_NAMES, VISIT_DATE_NAMES, VISIT_NAMES
from plantar_dash.readers.headers import spelling, split_unit
from plantar_dash.readers.shape import Cells
from plantar_dash.readers.times import TIME_NAMES

PEOPLE = "people"
RECORDING = "recording"
_SURE_ROWS = 8  # In fewer, steps can be even by chance.
_LONG_ROWS = 40
_MANY_DETAILS = 3
_BODY_MEASURES = {"age_years", "height_cm", "weight_kg"}
_TIMES = {*TIME_NAMES.split(), "ms", "millis", "micros", "sec", "secs"}
# Under these, a list says why a person has several rows.
_OCCASIONS = {name for name, role in LABEL_ROLES.items() if role != "participant"}
_OCCASIONS |= set(f"{VISIT_NAMES} {VISIT_DATE_NAMES} {REPEAT_NAMES} recording".split())


@dataclass(frozen=True)
class TableShape:
    """`roles` are those that the headings would have in a participant sheet."""

    names: list[str]
    roles: list[str | None]
    rows: list[list[str]]

    @cached_property
    def _columns(self) -> list[Cells]:
        rows = [row for row in self.rows if any(row)]
        return [[row[index] if index < len(row) else "" for row in rows] for index in range(len(self.names))]

    @cached_property
    def _spellings(self) -> list[str]:
        return [split_unit(name)[0] for name in self.names]

    @property
    def _length(self) -> int:
        return len(self._columns[0])

    @cached_property
    def _ids(self) -> Cells | None:
        return self._columns[self.roles.index("id")] if "id" in self.roles else None

    @cached_property
    def _times(self) -> list[Cells]:
        return [cells for name, cells in zip(self._spellings, self._columns, strict=True) if name in _TIMES]

    @cached_property
    def _beside_ids(self) -> list[Cells]:
        return [cells for cells in self._columns if cells is not self._ids]

    @property
    def _has_numbers(self) -> bool:
        return any(cell.lstrip("+-−.,")[:1].isdigit() for cells in self._beside_ids for cell in cells)

    @cached_property
    def _has_details(self) -> bool:
        is_redcap = any(name.startswith("redcap") or name.endswith("complete") for name in self._spellings)
        return is_redcap or bool(set(self.roles) - {"id", None})

    @cached_property
    def _names_people(self) -> bool:
        ids = shape.stated(self._ids or [])
        if shape.could_be_ids(ids) and not any(map(shape.is_number, ids)):
            return True
        named = zip(self.names, self._columns, strict=True)
        files = [cells for name, cells in named if spelling(name).startswith("file")]
        lists_their_files = bool(ids) and any(map(shape.has_few_rows_each, files))
        return lists_their_files or any(map(shape.is_list_of_codes, self._columns))

    @property
    def has_signs_of_people(self) -> bool:
        return self._has_details or self._names_people

    @property
    def is_long_and_numeric(self) -> bool:
        return self._length >= _LONG_ROWS and all(map(shape.is_of_numbers, filter(shape.stated, self._columns)))

    @property
    def could_be_a_foot_at_rest(self) -> bool:
        """Long and without a sign of people, whose numbers would also scatter from row to row."""
        if self._length < _LONG_ROWS or self._ids is not None or self.has_signs_of_people:
            return False
        values = [cells for cells in self._columns if shape.is_of_numbers(cells) and not shape.is_numbering(cells)]
        calm = [cells for cells in values if shape.keeps_its_level(cells) or shape.is_wave(cells)]
        return len(calm) > len(values) / 2

    @property
    def _has_doubtful_details(self) -> bool:
        """Where only the headings speak of people: samples can be numbered too, and a load can be headed "weight"."""
        by_role = list(zip(self.roles, self._columns, strict=True))
        details = {role: cells for role, cells in by_role if role not in ("id", None) and shape.stated(cells)}
        if not details or self._length < _SURE_ROWS:
            return False
        if all(map(shape.keeps_its_level, details.values())):
            return True
        unknown = [cells for role, cells in by_role if role is None and shape.stated(cells)]
        has_few_details = len(details) < min(_MANY_DETAILS, len(unknown))
        return self.is_long_and_numeric and has_few_details and details.keys() <= _BODY_MEASURES

    @cached_property
    def _steady_clocks(self) -> list[Cells]:
        """Of very few people, the ages or weights can rise evenly by chance."""
        is_short = self._length < shape.MANY_ROWS
        return [
            cells
            for role, cells in zip(self.roles, self._columns, strict=True)
            if shape.is_steady_clock(cells) and (shape.starts_at_zero(cells) or not (is_short and role in PLAUSIBLE))
        ]

    @cached_property
    def _keeps_time(self) -> bool:
        """By a clock that is headed as one, or that starts at zero."""
        if any(shape.is_steady_clock(cells, may_count=True) or shape.is_stopwatch(cells) for cells in self._times):
            return True
        return any(map(shape.starts_at_zero, self._steady_clocks))

    @cached_property
    def _waves(self) -> int:
        return sum(map(shape.is_wave, self._beside_ids))

    @property
    def _is_mostly_waves(self) -> bool:
        return self._waves >= max(2, sum(map(shape.is_of_numbers, self._beside_ids)) / 2)

    @cached_property
    def _has_series(self) -> bool:
        """Several numbers under one ID, with no visit, side or file to tell them apart."""
        named = zip(self._spellings, self._columns, strict=True)
        if any(shape.starts_again(cells) for name, cells in named if name not in _OCCASIONS):
            return True
        if self._ids is None:
            return False
        labels = [self._ids]
        values = []
        for name, role, cells in zip(self._spellings, self.roles, self._columns, strict=True):
            if name in _OCCASIONS or name.startswith(("file", "trial")):
                labels.append(cells)
            elif role is None and shape.is_of_numbers(cells):
                values.append(cells)
        series = defaultdict(set)
        for column, cells in enumerate(values):
            for label, cell in zip(zip(*labels, strict=True), cells, strict=True):
                if label[0] and cell:
                    series[column, label].add(cell)
        return any(len(own) >= shape.FEW_ROWS for own in series.values())

    @cached_property
    def _has_clock(self) -> bool:
        return bool(self._steady_clocks) or any(map(shape.is_rough_clock, self._columns))

    @property
    def has_signs_of_samples(self) -> bool:
        return self._keeps_time or self._has_clock or self._has_series or bool(self._waves)

    @property
    def _is_surely_samples(self) -> bool:
        """By signs that no list has. IDs can be 10, 20 and 30, and one column can be smooth by chance."""
        if self._is_mostly_waves:
            return True
        times = [cells for cells in self._times if not shape.is_numbering(cells)]
        is_timed = any(shape.is_steady_clock(cells, may_count=True) for cells in times)
        has_origin = any(shape.starts_at_zero(cells) or shape.is_unix_time(cells) for cells in self._steady_clocks)
        if self._length >= _SURE_ROWS and (is_timed or has_origin):
            return True
        if self._length >= shape.MANY_ROWS and any(map(shape.is_stopwatch, times)):
            return True
        if self._ids is not None:
            return not shape.has_few_rows_each(self._ids) and (self._has_clock or bool(self._waves))
        return self._length >= shape.FEW_ROWS and not any(map(shape.could_be_ids, self._columns))

    @property
    def may_hide_people(self) -> bool:
        """Under a recording's headings: no running clock, and a column that could hold IDs."""
        labels = (cells for role, cells in zip(self.roles, self._columns, strict=True) if role in (None, "participant"))
        if not any(map(shape.could_be_ids, labels)):
            return False
        times = [cells for cells in self._times if not shape.is_numbering(cells)]
        return not any(shape.is_steady_clock(cells) or shape.is_stopwatch(cells) for cells in times)

    @cached_property
    def kind(self) -> str | None:
        """None where the rows could be either."""
        if self._ids is not None and not self._has_numbers:
            return PEOPLE
        runs = self._keeps_time or self._has_series or self._is_mostly_waves or (self._has_clock and self._waves)
        if self._names_people and self._has_details:
            return None if runs else PEOPLE
        if self._names_people:
            has_long_clock = self._steady_clocks and self._length >= _SURE_ROWS
            return None if runs or has_long_clock or self._times else PEOPLE
        if self._has_details:
            is_listed = self._ids is not None and shape.has_few_rows_each(self._ids)
            # Among the many columns of a sorted list, one may well look like a wave or a rough clock.
            has_many_details = len(set(self.roles) - {"id", None}) >= _MANY_DETAILS
            is_in_doubt = (runs or self._steady_clocks) if has_many_details else self.has_signs_of_samples
            return PEOPLE if is_listed and not (is_in_doubt or self._has_doubtful_details) else None
        if self._is_surely_samples:
            return RECORDING
        return PEOPLE if self._ids is not None and self._length < shape.FEW_ROWS and not self._times else None

    @property
    def is_numbered(self) -> bool:
        first = self._columns[0]
        return len(set(first)) > 1 and all(map(str.isdecimal, first))
