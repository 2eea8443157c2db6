"""Table 1 of a manuscript: who was analysed. Each person counts once, and nothing rests on fewer than five."""

import math
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from plantar_dash.model.participant import Participant
from plantar_dash.model.wording import in_sentence, natural_order, sentence_case
from plantar_dash.numerics.balance import categories_difference, numbers_difference
from plantar_dash.pipeline.facts import PARTICIPANT, FactColumn, facts_among, plain_answer, value_text
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Section
from plantar_dash.present.table import Cell, Table, mean_and_sd

# In a view. Each row that is left out has a key of its own, since a column's name may hold any separator.
BY = "table_by"
WITHOUT = "table_without_"
NOTHING = "nothing"

_NOT_RECORDED = "Not recorded"
_RARER = "Rarer values"
_MOST_CATEGORIES = 6
_MOST_COLUMNS = 8
_NOTE_WIDTH = 50
_INDENT = "\u2003"
_SEXES = {"f": "female", "m": "male"}


@dataclass(frozen=True)
class Breakdown:
    """A way to put people into columns: each person's column by their key, and the columns' order, reference first.

    `title` completes "By ...". People who are in no column count as not recorded. Their column, and any other that
    `order` lacks, is shown last and is not compared.
    """

    title: str
    column_of: Mapping[str, str]
    order: list[str]


def _as_categories(column: FactColumn, values: dict[str, Any]) -> dict[str, Any]:
    """Spellings that differ only in case are one category."""
    texts = {key: value_text(value) for key, value in values.items()}
    spellings = {text.casefold(): text for text in sorted(texts.values())}
    if column.name == "sex":
        spellings |= _SEXES
    return {key: spellings[text.casefold()] for key, text in texts.items()}


def _without_rare(column: FactColumn, categories: dict[str, Any]) -> dict[str, Any]:
    """A group's name or a free text that few people have may tell who they are. Many categories are free text."""
    sizes = Counter(categories.values())
    if len(sizes) <= _MOST_CATEGORIES and column.name != "group":
        return categories
    return {key: one if sizes[one] >= LEAST_PEOPLE else _RARER for key, one in categories.items()}


def _in_order(categories: Mapping[str, str]) -> list[str]:
    return sorted(set(categories.values()), key=lambda one: (one == _RARER, natural_order(one)))


def _decimals(values: Sequence[float]) -> int:
    """One for most measures, and more where the spread would vanish."""
    spread = float(np.std(values))
    return min(max(1, 1 - math.floor(math.log10(spread))), 6) if spread > 1e-9 else 1


def _percentiles(values: Sequence[float], percents: list[int], decimals: int) -> str:
    return " to ".join(f"{one:.{decimals}f}" for one in np.percentile(values, percents))


def _share(category: str, values: list[str]) -> str:
    return f"{values.count(category):,} ({values.count(category) / len(values):.0%})"


def _difference(groups: list[list[Any]], between: Callable[[list[Any], list[Any]], float]) -> Cell:
    """Of two groups, or else the largest of any two that are shown."""
    differences = [between(*pair) for pair in combinations(filter(None, groups), 2)]
    if not differences:
        return None
    largest = differences[0] if len(groups) == 2 else max(map(abs, differences))
    return f"{round(largest, 2) + 0:.2f}" if math.isfinite(largest) else "no overlap"


class TableOne:
    """`details` are those that anybody has, each with the known values by key. `own` are an analysis's breakdowns."""

    def __init__(self, people: Mapping[str, Participant], own: Sequence[Breakdown], view: Mapping[str, str]) -> None:
        self._keys = list(people)
        self._view = view
        self.details: dict[FactColumn, dict[str, Any]] = {}
        facts = facts_among(dict(people))
        for column in facts.columns.values():
            if column.of_person and column != PARTICIPANT and column.kind != "date":
                stated = {key: plain_answer(column, facts.details[key][column.name]) for key in people}
                known = {key: value for key, value in stated.items() if value is not None}
                if known:
                    self.details[column] = known if column.kind == "number" else _as_categories(column, known)
        self.breakdowns = {one.title.casefold(): one for one in own if len(set(one.column_of.values())) > 1}
        for one in self._by_details():
            self.breakdowns.setdefault(one.title.casefold(), one)
        usual = next(iter(self.breakdowns), NOTHING) if own or "group" in self.breakdowns else NOTHING
        self.by = view[BY] if view.get(BY) in (NOTHING, *self.breakdowns) else usual

    def _by_details(self) -> list[Breakdown]:
        """Numbers serve too where they are codes for a few groups."""
        found = []
        for column, values in self.details.items():
            categories = _as_categories(column, values)
            sizes = Counter(categories.values())
            if 2 <= len(sizes) <= _MOST_COLUMNS and max(sizes.values()) >= LEAST_PEOPLE:
                categories = _without_rare(column, categories)
                found.append(Breakdown(column.title, categories, _in_order(categories)))
        return found

    @property
    def rows(self) -> list[FactColumn]:
        return [column for column in self.details if WITHOUT + column.name not in self._view]

    def _columns(self, breakdown: Breakdown | None) -> tuple[dict[str, list[str]], int]:
        """Each column's people, and how many of the first columns are compared."""
        if breakdown is None:
            return {}, 0
        columns: dict[str, list[str]] = {name: [] for name in breakdown.order}
        for key in self._keys:
            columns.setdefault(breakdown.column_of.get(key, _NOT_RECORDED), []).append(key)
        compared = sum(bool(columns[name]) for name in breakdown.order)
        return {name: keys for name, keys in columns.items() if keys}, compared

    def _rows_of(self, detail: FactColumn, columns: list[list[str]], compared: int) -> list[list[Cell]]:
        values = self.details[detail]
        if detail.kind != "number":
            values = _without_rare(detail, values)
        known = [[values[key] for key in keys if key in values] for keys in columns]
        parts = [own if len(own) >= LEAST_PEOPLE else [] for own in known]
        # Everybody's figure, less those that are shown, would give the withheld ones away.
        hidden = len(values) - sum(map(len, parts))
        shown = [[] if 0 < hidden < LEAST_PEOPLE else list(values.values()), *parts]

        def row(words: str, describe: Callable[[list[Any]], str], difference: Cell = None) -> list[Cell]:
            return [words, *(describe(own) if own else "–" for own in shown), difference or ""]

        if detail.kind == "number":
            decimals = _decimals(list(values.values()))
            difference = _difference(parts[:compared], numbers_difference) or "–"
            rows = [
                row(f"{detail.title_with_unit}, mean ± SD", lambda own: mean_and_sd(own, decimals), difference),
                row(f"{_INDENT}median", lambda own: _percentiles(own, [50], decimals)),
                row(f"{_INDENT}quartiles", lambda own: _percentiles(own, [25, 75], decimals)),
            ]
        else:
            difference = _difference(parts[:compared], categories_difference) or "–"
            rows = [[f"{detail.title}, n (%)", *[""] * len(shown), difference]]
            visible = {value for own in shown for value in own}
            rows += [row(_INDENT + one, partial(_share, one)) for one in _in_order(values) if one in visible]
        if len(values) < len(self._keys):
            missing = [sum(key not in values for key in keys) for keys in (self._keys, *columns)]
            rows.append([f"{_INDENT}missing, n", *missing, ""])
        return rows

    def _difference_note(self, names: list[str]) -> str:
        which = f"“{names[1]}” minus “{names[0]}”" if len(names) == 2 else "the largest between any two columns"
        return (
            f"The standardised difference (SMD) is {which}, over the root of their mean variance. For categories "
            "it is the Mahalanobis distance between the shares, which has no sign. It describes, and is no test."
        )

    def _table_and_notes(self) -> tuple[Table, list[str]]:
        breakdown = self.breakdowns.get(self.by)
        columns, compared = self._columns(breakdown)
        people = list(columns.values())
        rows: list[list[Cell]] = [["People, n", len(self._keys), *map(len, people), ""]]
        for detail in self.rows:
            if breakdown is None or detail.title.casefold() != self.by:
                rows += self._rows_of(detail, people, compared)
        headings = ["Characteristic", "All", *map(sentence_case, columns), "SMD"]
        notes = ["Each person counts once. Percentages are of those with a value."]
        if compared < 2:
            headings, rows = headings[:-1], [row[:-1] for row in rows]
        else:
            notes.append(self._difference_note(list(columns)[:compared]))
        if any("–" in row for row in rows):
            notes.append(f"{WITHHELD} So is a total from which they could be worked out.")
        return Table(headings, rows), notes

    def section(self) -> Section:
        table, notes = self._table_and_notes()
        by = f", by {in_sentence(self.breakdowns[self.by].title)}" if self.by in self.breakdowns else ""
        return Section(f"Table 1: the participants{by}", table=table, notes=notes)

    def sheet(self) -> Table:
        """With the notes under it, in lines that leave the first column narrow."""
        table, notes = self._table_and_notes()
        blank: list[Cell] = [None] * (len(table.columns) - 1)
        lines = ["", *textwrap.wrap(" ".join(notes), _NOTE_WIDTH)]
        return Table(table.columns, [*table.rows, *([line, *blank] for line in lines)])
