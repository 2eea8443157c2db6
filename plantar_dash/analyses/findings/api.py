"""`plantar_dash.findings`."""

import pandas as pd

from plantar_dash.analyses.findings import attention, wording
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, study_of, unread_outcomes


def findings(feet: Dataset, *, seen: bool = False) -> pd.DataFrame:
    """List who needs attention, by the rules that docs/findings.md states.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`.
    seen : bool
        Add the findings that staff have marked as seen, after the others, with `seen_at`, `seen_by` and `note`.

    Returns
    -------
    pandas.DataFrame
        The findings of the command `findings`, most urgent first. An empty table is no all-clear:
        `attrs["checked"]` counts the people whom each subject could judge, `attrs["not_checked"]` lists the others
        with the reason, and `attrs["left_out"]` lists the files that were not read.
    """
    study = study_of(feet)
    checks.one_of("seen", seen, (True, False))
    found = attention.current(study)
    listed = [*found.open, *found.seen] if seen else found.open
    columns = [*wording.COLUMNS, *wording.SEEN_COLUMNS] if seen else wording.COLUMNS
    table = pd.DataFrame([wording.record(raised) for raised in listed], columns=columns)
    table.attrs["checked"] = dict(found.judged_by_subject)
    table.attrs["not_checked"] = wording.not_checked(found)
    table.attrs["left_out"] = [{"file": one.file, "reason": one.reason} for one in unread_outcomes(study)]
    return table
