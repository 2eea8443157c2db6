"""`plantar_dash.measures`."""

import pandas as pd

from plantar_dash.analyses.measures.choosing import where_and_regions
from plantar_dash.analyses.measures.files import as_arrow
from plantar_dash.analyses.measures.table import measures_table
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, study_of, unread_outcomes
from plantar_dash.api.where import WhereArgument, criteria_in
from plantar_dash.present.table import left_out_data


def measures(feet: Dataset, *, per_step: bool = False, where: WhereArgument = None) -> pd.DataFrame:
    """Measure pressure, force and timing in each region of each foot, as docs/pressure.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`. Every device and activity in it is measured.
    per_step : bool
        Give a row for each step and region, in place of the means over steps. Standing has no such rows.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
        It may also name a "region".

    Returns
    -------
    pandas.DataFrame
        The rows of the command `measures`, with the participants' details. A measure that a device cannot give is NaN.
        `attrs["dictionary"]` describes each column, and `attrs["left_out"]` lists what was not read or not measured.
        `attrs["flow"]` is the flow of exclusions.

    Raises
    ------
    Refused
        If there is no recording of pressure, or `where` names a column or a value that the table lacks.
    """
    study = study_of(feet)
    checks.one_of("per_step", per_step, (True, False))
    cohort_filter, regions = where_and_regions(study, criteria_in(where))
    table = measures_table(study, per_step=per_step, where=cohort_filter, regions=regions)
    rows: pd.DataFrame = as_arrow(table).to_pandas(use_threads=False)
    unread = [
        {"file": one.file, "path": one.path, "side": None, "reason": one.reason} for one in unread_outcomes(study)
    ]
    rows.attrs["dictionary"] = table.dictionary.to_records()
    rows.attrs["left_out"] = [*unread, *left_out_data(table.left_out)]
    rows.attrs["flow"] = table.flow.to_records()
    return rows
