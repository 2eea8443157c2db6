"""`plantar_dash.measures`."""

from collections.abc import Mapping
from numbers import Real

import pandas as pd

from plantar_dash.analyses.measures.choosing import Where
from plantar_dash.analyses.measures.files import as_arrow
from plantar_dash.analyses.measures.table import measures_table
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, study_of, unread_outcomes
from plantar_dash.present.table import left_out_data


def _conditions(where: object) -> Where:
    if where is None:
        return []
    if not isinstance(where, Mapping):
        raise checks.invalid("where", "a dict from column to value", where)
    conditions = []
    for column, wanted in where.items():
        values = checks.several(wanted)
        if not values or not all(isinstance(value, str | Real) for value in values):
            raise checks.invalid(f"where[{column!r}]", "a text, a number or a list of them", wanted)
        conditions += [(checks.text("each key of where", column), str(value)) for value in values]
    return conditions


def measures(feet: Dataset, *, per_step: bool = False, where: Mapping[str, object] | None = None) -> pd.DataFrame:
    """Measure pressure, force and timing in each region of each foot, as docs/pressure.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`. Every device and activity in it is measured.
    per_step : bool
        Give a row for each step and region, in place of the means over steps. Standing has no such rows.
    where : dict, optional
        Keep the rows that have this value, or one of a list, in each column, such as {"side": "left"}.

    Returns
    -------
    pandas.DataFrame
        The rows of the command `measures`, with the participants' details. A measure that a device cannot give is NaN.
        `attrs["dictionary"]` describes each column, and `attrs["left_out"]` lists what was not read or not measured.

    Raises
    ------
    Refused
        If there is no recording of pressure, or `where` names a column or a value that the table lacks.
    """
    study = study_of(feet)
    checks.one_of("per_step", per_step, (True, False))
    table = measures_table(study, per_step=per_step, where=_conditions(where))
    rows: pd.DataFrame = as_arrow(table).to_pandas(use_threads=False)
    unread = [
        {"file": one.file, "path": one.path, "side": None, "reason": one.reason} for one in unread_outcomes(study)
    ]
    rows.attrs["dictionary"] = table.dictionary.to_records()
    rows.attrs["left_out"] = [*unread, *left_out_data(table.left_out)]
    return rows
