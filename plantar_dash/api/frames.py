"""Records as DataFrames."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from plantar_dash.present.table import Table, numbers_or_texts

# Any other column that is empty throughout is a measure that nobody has.
_TEXT_COLUMNS = frozenset(
    {"participant", "session", "trial", "side", "date", "footwear", "group", "sex", "ulcer_history", "amputation"}
    | {"file", "path", "name", "set", "kind", "status", "reason", "question", "options", "unit", "site", "model"}
    | {"region", "verdict", "why", "set_aside", "after"}
)


def frame(records: Iterable[Mapping[str, Any]], columns: Sequence[str] | None = None) -> pd.DataFrame:
    """Give `columns` to put them in order, and so that a table without rows has them too."""
    table = pd.DataFrame(list(records), columns=columns)
    empty_measures = [name for name in table if name not in _TEXT_COLUMNS and table[name].isna().all()]
    return table.astype(dict.fromkeys(empty_measures, float))


def spread(prefix: str, names: Iterable[object], values: Iterable[Any]) -> dict[str, Any]:
    """A column for each value."""
    return {f"{prefix}_{name}": value for name, value in zip(names, values, strict=True)}


def with_sheet_columns(table: pd.DataFrame, details: Sequence[Mapping[str, str]]) -> pd.DataFrame:
    """`details` has what a sheet says of each row, by heading."""
    added = {}
    for heading in dict.fromkeys(heading for row in details for heading in row):
        name = f"{heading} (sheet)" if heading in table else heading
        added[name] = numbers_or_texts([row.get(heading) for row in details])
    return pd.concat([table, pd.DataFrame(added, index=table.index)], axis="columns")


def table_frame(table: Table) -> pd.DataFrame:
    """A page's table, under its own headings."""
    return pd.DataFrame(table.rows, columns=table.columns)
