"""The table of measures as CSV, a workbook or Parquet."""

import io
from collections.abc import Callable

import pyarrow as pa
import pyarrow.parquet

from plantar_dash.analyses.measures import columns
from plantar_dash.analyses.measures.table import MeasuresTable
from plantar_dash.model.errors import Refused
from plantar_dash.present.flow import FLOW_TITLE
from plantar_dash.present.table import Table
from plantar_dash.present.workbook import workbook

MOST_EXCEL_ROWS = 1_048_575  # Below the headings.
_ARROW_TYPES = {"text": pa.string(), "number": pa.float64(), "whole number": pa.int64(), "true or false": pa.bool_()}


def as_arrow(table: MeasuresTable) -> pa.Table:
    """Each column has its type whatever its values are, and its unit and meaning as metadata."""
    fields = [
        pa.field(one.name, _ARROW_TYPES[one.type], metadata={"unit": one.unit or "", "meaning": one.meaning})
        for one in table.variables
    ]
    arrays = [pa.array([row[index] for row in table.rows.rows], field.type) for index, field in enumerate(fields)]
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _csv(table: MeasuresTable) -> bytes:
    return table.rows.to_csv().encode()


def _excel(table: MeasuresTable) -> bytes:
    if len(table.rows.rows) > MOST_EXCEL_ROWS:
        raise Refused(f"The table has {len(table.rows.rows):,} rows, more than Excel holds. Choose CSV or Parquet.")
    variables = list(dict.fromkeys([*table.variables, *columns.PER_FOOT]))
    sheets = {"Measures": table.rows, "Feet": table.feet, "Dictionary": columns.dictionary(variables)}
    if table.left_out:
        sheets["Left out"] = Table(["Recording", "Reason"], [[one.entry.title, one.reason] for one in table.left_out])
    return workbook(sheets | {FLOW_TITLE: table.flow})


def _parquet(table: MeasuresTable) -> bytes:
    data = io.BytesIO()
    pyarrow.parquet.write_table(as_arrow(table), data)
    return data.getvalue()


# By the ending of the file's name.
WRITERS: dict[str, Callable[[MeasuresTable], bytes]] = {".csv": _csv, ".xlsx": _excel, ".parquet": _parquet}
