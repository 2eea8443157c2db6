"""`plantar_dash.sway` and `plantar_dash.sway_measures`."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from typing import get_args

import pandas as pd

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.conditions import Conditions, by_condition
from plantar_dash.analyses.sway.documents import conditions, patterns
from plantar_dash.analyses.sway.documents.trials import trial_names
from plantar_dash.analyses.sway.finding import MeasuredSet, Sway, SwayRequest
from plantar_dash.analyses.sway.method.settings import (
    MOST_CLUSTERS,
    USUAL_KS,
    USUAL_RATE_HZ,
    USUAL_SLOT_S,
    Centroid,
    SwayMethod,
)
from plantar_dash.api import checks
from plantar_dash.api.choosing import selection_from
from plantar_dash.api.dataset import Dataset, study_of
from plantar_dash.api.frames import frame, with_sheet_columns
from plantar_dash.api.result import AnalysisResult, of_other_sets, pictures_in, run
from plantar_dash.api.where import WhereArgument
from plantar_dash.contract import Opened
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.present.document import Picture, Section
from plantar_dash.study.store import Study


class SwayMeasuresResult(AnalysisResult):
    """What `sway_measures` found. `plot` draws each measure by condition."""

    def __init__(self, study: Study, measured: MeasuredSet) -> None:
        others = of_other_sets(study, finding.sway_sets(study), measured.set)
        super().__init__(study, [*measured.left_out, *others], synthetic=measured.set.synthetic, flow=measured.flow)
        self._measured = measured

    @cached_property
    def _by_condition(self) -> Conditions:
        return by_condition(self._measured)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """One row per trial: `area_cm2`, `velocity_cm_s`, `mean_frequency_hz`, and what a sheet of trials says."""
        trials = self._measured.trials
        names = trial_names([(trial.entry, trial.details) for trial in trials])
        records = []
        for trial, name in zip(trials, names, strict=True):
            record = {
                "file": trial.entry.file,
                "path": trial.entry.shown_path,
                "participant": trial.entry.label.participant,
                "group": self._measured.people[trial.entry.label.key].group,
                "trial": name,
            }
            records.append(record | asdict(trial.measures))
        return with_sheet_columns(frame(records), [trial.details for trial in trials])

    @cached_property
    def conditions(self) -> pd.DataFrame:
        """One row per condition: people, trials, and each measure's `q1`, `median` and `q3` over people."""
        return pd.json_normalize(conditions.as_data(self._by_condition)["conditions"], sep="_")

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """One row per factor and measure: the difference within people, in the unit that `measure` names."""
        return frame(conditions.as_data(self._by_condition)["contrasts"])

    def _summary_words(self) -> str:
        return f"{count(len(self._measured.trials), 'trial')} of {count(len(self._measured.people), 'person')}"

    def _main_pictures(self) -> list[Picture]:
        sections = conditions.sections(self._by_condition)
        pictures = [picture for section in sections for picture in pictures_in(section)]
        if not pictures:
            raise Refused("There are no conditions to draw. Add a sheet that gives each trial's condition.")
        return pictures

    def _sections(self) -> list[Section]:
        return conditions.report_sections(self._by_condition)


class SwayResult(SwayMeasuresResult):
    """What `sway` found, with the tables of `sway_measures`. `plot` draws the centres of the best clustering.

    Attributes
    ----------
    k, slot_s, method
        The settings of the best clustering: the one that the three indices rank highest together,
        unless `show` named another.
    """

    def __init__(self, opened: Opened[SwayRequest, Sway]) -> None:
        super().__init__(opened.study, replace(opened.result.measured, flow=opened.flow))
        self._opened = opened
        self._found = opened.result
        self._best = patterns.chosen_run(self._found, opened.view)
        self.k = self._best.k
        self.slot_s = self._best.slot_s
        self.method = self._best.centroid

    @cached_property
    def slots(self) -> pd.DataFrame:
        """One row per slot of the best clustering: file, participant, `start_s` and cluster, from 1."""
        return frame(patterns.slots_as_data(self._found, self._best))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row per cluster of the best clustering: its name and number of slots."""
        return frame(
            {"cluster": label + 1, "name": name, "slots": self._best.labels.count(label)}
            for label, name in enumerate(self._best.names)
        )

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row per clustering: its settings, cost and three indices."""
        return frame(
            {"slot_s": one.slot_s, "method": one.centroid, "k": one.k, "cost": one.cost} | asdict(one.indices)
            for one in self._found.runs
        )

    def _summary_words(self) -> str:
        return SWAY.summary(self._found)

    def _main_pictures(self) -> list[Picture]:
        return pictures_in(patterns.centres_section(self._found, self._best, self._opened.view))

    def _sections(self) -> list[Section]:
        return SWAY.document(self._opened).sections


def _selection(
    study: Study, recording_set: str | None, groups: str | Iterable[str] | None, where: WhereArgument
) -> Selection:
    sets = finding.sway_sets(study)
    if not sets:
        raise Refused(finding.NO_TRIALS)
    return selection_from(study, sets, recording_set, where, groups)


def sway_measures(
    feet: Dataset,
    *,
    groups: str | Iterable[str] | None = None,
    recording_set: str | None = None,
    where: WhereArgument = None,
) -> SwayMeasuresResult:
    """Measure the area, velocity and mean frequency of quiet standing, by trial and condition, without clustering.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with trials from a force plate or markers.
    groups : str or list of str, optional
        Take only these groups.
    recording_set : str, optional
        Words that pick out a set of trials, such as "plate". By default the largest.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.

    Returns
    -------
    SwayMeasuresResult

    Raises
    ------
    Refused
        If no trial can be measured, or as `InvalidParameter` if an argument is not permitted.
    """
    study = study_of(feet)
    measured = finding.measure_set(study, _selection(study, recording_set, groups, where))
    if not measured.trials:
        raise Refused(f"No trial can be measured. {measured.left_out[0].reason}")
    return SwayMeasuresResult(study, measured)


def sway(
    feet: Dataset,
    *,
    slot_s: float | Iterable[float] = USUAL_SLOT_S,
    k: int | Iterable[int] = USUAL_KS,
    method: Centroid | Iterable[Centroid] = "pam",
    rate_hz: int = USUAL_RATE_HZ,
    groups: str | Iterable[str] | None = None,
    recording_set: str | None = None,
    where: WhereArgument = None,
    seed: int = 0,
    show: str | None = None,
) -> SwayResult:
    """Cluster slots of quiet standing by dynamic time warping, as docs/sway.md describes.

    Every combination of `slot_s`, `k` and `method` is run. The time grows with the square of the number of slots.

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`, with trials from a force plate or markers.
    slot_s : float or list of float
        The length of a slot, from 1 to 30 s.
    k : int or list of int
        The number of clusters, from 2 to 10.
    method : {"pam", "dba"} or list of them
        Whether a cluster's centre is its medoid or its barycentre.
    rate_hz : int
        The rate to which slots are resampled, from 10 to 100 Hz.
    groups : str or list of str, optional
        Take only these groups.
    recording_set : str, optional
        Words that pick out a set of trials, such as "plate". By default the largest.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    seed : int
        For the starts of the clustering.
    show : str, optional
        The clustering that the result's tables and figures describe, such as "pam-5s-k4". By default the best.

    Returns
    -------
    SwayResult

    Raises
    ------
    Refused
        If there are too few or too many slots, or as `InvalidParameter` if an argument is not permitted.
    """
    study = study_of(feet)
    slots_s = [checks.number("slot_s", one, 1, 30) for one in checks.several(slot_s)]
    ks = [checks.whole("k", one, 2, MOST_CLUSTERS) for one in checks.several(k)]
    centroids = [checks.one_of("method", one, get_args(Centroid)) for one in checks.several(method)]
    settings = SwayMethod(
        slots_s=tuple(dict.fromkeys(slots_s)),
        ks=tuple(dict.fromkeys(ks)),
        centroids=tuple(dict.fromkeys(centroids)),
        rate_hz=checks.whole("rate_hz", rate_hz, 10, 100),
        seed=checks.seed(seed),
    )
    request = SwayRequest(_selection(study, recording_set, groups, where), settings)
    opened = run(study, SWAY, request, {"run": checks.text("show", show)} if show is not None else None)
    if show is not None:
        checks.one_of("show", show, [patterns.run_name(one) for one in opened.result.runs])
    return SwayResult(opened)
