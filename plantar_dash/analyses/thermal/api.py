"""`plantar_dash.thermal` and `plantar_dash.insole_temperatures`."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL, WARMING
from plantar_dash.analyses.thermal.documents import classification
from plantar_dash.analyses.thermal.documents import groups as about
from plantar_dash.analyses.thermal.documents.insoles import feet_table
from plantar_dash.analyses.thermal.finding import GroupClassifier, Thermal, ThermalRequest
from plantar_dash.analyses.thermal.insoles import WarmingRequest, sets_with_temperatures
from plantar_dash.api import checks
from plantar_dash.api.choosing import selection_from
from plantar_dash.api.dataset import Dataset, study_of
from plantar_dash.api.frames import frame, table_frame
from plantar_dash.api.result import AnalysisResult, of_other_sets, pictures_in, run
from plantar_dash.api.where import WhereArgument
from plantar_dash.contract import Opened
from plantar_dash.model.errors import Refused
from plantar_dash.present.document import Picture, Section


def _foot_record(foot: dict[str, Any]) -> dict[str, Any]:
    record = {"tci_c" if name == "tci" else name: value for name, value in foot.items()}
    for region, statistics in record.pop("regions").items():
        record |= {f"{region}_{name}": value for name, value in statistics.items()}
    for angiosome, temperature_c in record.pop("angiosomes_c").items():
        record[f"{angiosome}_c"] = temperature_c
    return record


def _score_record(name: str, scores: dict[str, Any]) -> dict[str, Any]:
    record = {"model": name, "people": scores["people"]}
    for measure, interval in scores["intervals"].items():
        low, high = interval or (None, None)
        record |= {measure: scores[measure], f"{measure}_low": low, f"{measure}_high": high}
    return record


class ThermalResult(AnalysisResult):
    """What `thermal` found. `plot` draws each group's mean temperature along the foot.

    Attributes
    ----------
    no_model_reason : str or None
        Why no classifier was trained, if none was.
    """

    def __init__(self, opened: Opened[ThermalRequest, Thermal]) -> None:
        found = opened.result
        others = of_other_sets(opened.study, finding.thermogram_sets(opened.study), found.set)
        super().__init__(opened.study, [*found.left_out, *others], synthetic=found.set.synthetic, flow=opened.flow)
        self._opened = opened
        self._found = found
        self.no_model_reason = THERMAL.why_not_savable(found)

    @cached_property
    def feet(self) -> pd.DataFrame:
        """One row per foot: `median_c`, `iqr_c`, the Thermal Change Index `tci_c`, regions and angiosomes."""
        table = frame(map(_foot_record, about.feet_as_data(self._found.feet)))
        table.insert(1, "group", [self._found.people[foot.entry.label.key].group for foot in self._found.feet])
        return table

    @cached_property
    def asymmetry(self) -> pd.DataFrame:
        """One row per person whose feet were compared: whether any site is `flagged` as over the limit.

        A person who is not flagged is cleared only where `not_compared` is empty. Those without a row were not
        compared at all.
        """
        return frame(about.pairs_as_data(self._found), ["participant", "session", "flagged", "not_compared"])

    @cached_property
    def hot_spots(self) -> pd.DataFrame:
        """One row per site over the limit: `difference_c` between the feet, and whether it is `confirmed`."""
        sites = [pair | site for pair in about.pairs_as_data(self._found) for site in pair["sites"]]
        return frame(sites, ["participant", "session", "site", "difference_c", "confirmed"])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row per classifier and baseline, the best first: scores on unseen people, with 95% intervals.

        Raises `Refused`, with `no_model_reason`, if no classifier was trained.
        """
        if not isinstance(self._found.model, GroupClassifier):
            raise Refused(f"There are no scores. {self.no_model_reason}")
        best = classification.model_as_data(self._found.model)
        compared = [_score_record(one["name"], one) for one in best["compared"]]
        return frame([_score_record("Best temperature model", best), *compared])

    def _summary_words(self) -> str:
        return THERMAL.summary(self._found)

    def _main_pictures(self) -> list[Picture]:
        whole_foot = about.cohort_sections(self._found)[0]
        return pictures_in(whole_foot)

    def _sections(self) -> list[Section]:
        return THERMAL.document(self._opened).sections


def thermal(
    feet: Dataset,
    *,
    positive: str | None = None,
    against: str | None = None,
    features_only: bool = False,
    recording_set: str | None = None,
    where: WhereArgument = None,
    groups: str | Iterable[str] | None = None,
    balanced_seed: int | None = None,
    seed: int = 0,
) -> ThermalResult:
    """Measure thermograms, compare left with right, and classify people, as docs/temperature.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with thermograms of the soles.
    positive : str, optional
        The group to recognise. By default the patients, where there are two groups.
    against : str, optional
        The group to tell it from. By default all others.
    features_only : bool
        Train no classifier, and do not compare left with right.
    recording_set : str, optional
        "real" or "synthetic". By default whichever there are more of.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    groups : str or list of str, optional
        Take only these groups.
    balanced_seed : int, optional
        Draw equally many people from each group, with this seed.
    seed : int
        For the folds and the intervals.

    Returns
    -------
    ThermalResult

    Raises
    ------
    Refused
        If no thermogram can be analysed, or as `InvalidParameter` if an argument is not permitted.

    Notes
    -----
    The classifier is for research. It is no diagnosis.
    """
    study = study_of(feet)
    for parameter, group in (("positive", positive), ("against", against)):
        if features_only and group is not None:
            raise checks.invalid(parameter, "None with features_only, which trains no classifier", group)
    request = ThermalRequest(
        selection=selection_from(study, finding.thermogram_sets(study), recording_set, where, groups, balanced_seed),
        positive=None if positive is None else checks.text("positive", positive),
        against=None if against is None else checks.text("against", against),
        seed=checks.seed(seed),
        features_only=bool(features_only),
    )
    return ThermalResult(run(study, THERMAL, request))


def insole_temperatures(
    feet: Dataset,
    *,
    recording_set: str | None = None,
    where: WhereArgument = None,
    groups: str | Iterable[str] | None = None,
    balanced_seed: int | None = None,
) -> pd.DataFrame:
    """Measure how each region of an insole warms while people stand, as docs/temperature.md describes.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with standing recordings that have temperature channels.
    recording_set : str, optional
        Words that pick out a set of recordings. By default the largest.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    groups : str or list of str, optional
        Take only these groups.
    balanced_seed : int, optional
        Draw equally many people from each group, with this seed.

    Returns
    -------
    pandas.DataFrame
        The workbook's table of feet.

    Raises
    ------
    Refused
        If no recording has temperatures, or as `InvalidParameter` if an argument is not permitted.
    """
    study = study_of(feet)
    request = WarmingRequest(
        selection_from(study, sets_with_temperatures(study), recording_set, where, groups, balanced_seed)
    )
    return table_frame(feet_table(run(study, WARMING, request).result))
