"""`plantar_dash.differences`."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Real

import pandas as pd

from plantar_dash.analyses.differences import document, wording
from plantar_dash.analyses.differences.analysis import DIFFERENCES, OpenedDifferences
from plantar_dash.analyses.differences.catalogue import comparable_sets, measure_called
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.api import checks
from plantar_dash.api.dataset import Dataset, chosen_set, study_of
from plantar_dash.api.frames import frame
from plantar_dash.api.result import AnalysisResult, of_other_sets, run
from plantar_dash.api.where import WhereArgument, where_from
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.facts import value_text
from plantar_dash.present.document import Picture, Section


class DifferencesResult(AnalysisResult):
    """What `differences` found. `plot` draws the foot and the forest plot of the level that differs most.

    Attributes
    ----------
    reference : str
        The group or condition that is subtracted.
    paired : bool
        Whether each person was compared with themselves.
    finding : str
        The finding in plain sentences.
    notes : list of str
        What was set aside, and why.
    """

    def __init__(self, opened: OpenedDifferences) -> None:
        found = opened.result
        others = of_other_sets(opened.study, comparable_sets(opened.study, (found.measure.kind,)), found.set)
        super().__init__(opened.study, [*found.left_out, *others], synthetic=found.set.synthetic, flow=opened.flow)
        self._found = found
        self.reference = found.reference
        self.paired = found.paired
        parts = (wording.headline, wording.details, wording.evidence)
        self.finding = " ".join(filter(None, (part(found, level) for level in found.levels for part in parts)))
        self.notes = wording.notes(found)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """One row per compared level and region, as the command's `rows`. `reason` says why one has no test."""
        return frame(document.records(self._found))

    @property
    def summary(self) -> pd.DataFrame:
        """The same as `rows`, under the name that every result has."""
        return self.rows

    @cached_property
    def people(self) -> pd.DataFrame:
        """Each person's unadjusted mean: participant, level, region and value."""
        table = document.each_person_table(self._found)
        return frame(table.to_records(), table.columns)

    def _summary_words(self) -> str:
        return DIFFERENCES.summary(self._found)

    def _main_pictures(self) -> list[Picture]:
        leading = self._found.leading()
        if pictures := document.main_pictures(self._found, leading.level):
            return pictures
        raise Refused(f"There is nothing to draw. {leading.reason}")

    def _sections(self) -> list[Section]:
        return document.document(self._found).sections


def _level(reference: object) -> str | None:
    if isinstance(reference, Real):
        return value_text(float(reference))
    return None if reference is None else checks.text("reference", reference)


def differences(
    feet: Dataset,
    measure: str,
    *,
    by: str = "group",
    reference: str | float | None = None,
    adjust: str | Sequence[str] | None = None,
    where: WhereArgument = None,
    recording_set: str | None = None,
    seed: int = 0,
) -> DifferencesResult:
    """Compare a measure between groups or within people, region by region, as docs/differences.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`.
    measure : str
        Such as "peak_kpa", "stride_s", "temperature_c" or "velocity_cm_s".
    by : str
        A column of the participant sheet or of a sheet of trials, or "condition", "session", "side", "visit" (first
        against latest session) or "ulcer" (of that foot).
    reference : str or number, optional
        The value of `by` that is subtracted. By default the volunteers, "no", the lowest or the earliest.
    adjust : str or list of str, optional
        Details of a person to allow for, such as ["weight", "age"].
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    recording_set : str, optional
        Words that pick out a set of recordings, such as "pedar". By default the largest that gives the measure.
    seed : int
        For the permutation test of pictures.

    Returns
    -------
    DifferencesResult

    Raises
    ------
    Refused
        If the recordings lack the measure or the column, or fewer than five people are on a side of the comparison.
    """
    study = study_of(feet)
    sets = comparable_sets(study, (measure_called(checks.text("measure", measure)).kind,))
    request = DifferenceRequest(
        selection=Selection(chosen_set(study, recording_set, sets), where=where_from(study, where)),
        measure=measure,
        by=checks.text("by", by),
        reference=_level(reference),
        adjust=checks.texts("adjust", adjust),
        seed=checks.seed(seed),
    )
    return DifferencesResult(run(study, DIFFERENCES, request))
