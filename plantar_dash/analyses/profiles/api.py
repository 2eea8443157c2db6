"""`plantar_dash.profiles`."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, get_args

import pandas as pd

from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS, PROFILES
from plantar_dash.analyses.profiles.documents import comparisons, output, sentences
from plantar_dash.analyses.profiles.documents.groups import table as groups_table
from plantar_dash.analyses.profiles.documents.outcomes import outcomes_as_data, ratio_records
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.method.release import Release
from plantar_dash.analyses.profiles.method.settings import (
    RELEASE_BELOW,
    RELEASE_THRESHOLDS,
    Algorithm,
    Distance,
    Method,
)
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_of, view_of
from plantar_dash.analyses.profiles.release import cohort_of_analysis, pressure_release
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.api import checks
from plantar_dash.api.choosing import selection_from
from plantar_dash.api.dataset import Dataset, study_of
from plantar_dash.api.frames import frame, spread, table_frame
from plantar_dash.api.result import AnalysisResult, of_other_sets, run
from plantar_dash.api.where import WhereArgument
from plantar_dash.contract import Opened
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity
from plantar_dash.numerics.presets import Preprocessing, Preset, SampleChoice
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import MAX_FEET, other_sets, sets_by_size
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.foot import foot_map
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

_FIRST_COLUMNS = ("file", "participant", "group", "side", "cluster")


class ProfilesResult(AnalysisResult):
    """What `profiles` found. `plot` draws each profile's mean relative pressure on a foot.

    Attributes
    ----------
    k : int
        The number of clusters.
    silhouette : float or None
        The mean silhouette of all feet, from -1 to 1.
    """

    def __init__(self, feet: Dataset, opened: Opened[ProfileRequest, Profiles]) -> None:
        found = opened.result
        others = of_other_sets(opened.study, other_sets(opened.study, found.set), found.set)
        super().__init__(opened.study, [*found.left_out, *others], synthetic=found.set.synthetic, flow=opened.flow)
        self._feet = feet
        self._opened = opened
        self._found = replace(found, review=None)  # What is shown must not depend on what was run before.
        self.k = found.chosen.clusters
        self.silhouette = found.chosen.silhouette

    @cached_property
    def _data(self) -> dict[str, Any]:
        return output.as_data(self._found, [])

    def _by_region(self, mean_rpp: Iterable[float]) -> dict[str, float]:
        return spread("mean_rpp", self._data["regions"], mean_rpp)

    @cached_property
    def members(self) -> pd.DataFrame:
        """One row per foot: file, participant, group, side, cluster, and `mean_rpp_<region>` from 0 to 1.

        Clusters count from 1, and DBSCAN's noise has none. The other columns are those of the command's JSON.
        The `peaks` distance adds `peak_kpa_<region>`, and `impulses` adds `load_share_pct_<region>`.
        """
        records = []
        for foot in self._data["feet"]:
            record = {name: foot[name] for name in _FIRST_COLUMNS} | self._by_region(foot["mean_rpp"]) | foot
            del record["mean_rpp"]
            if load := self._found.load:
                record |= spread(load.measure, self._found.load_regions, record.pop(load.measure))
            records.append(record)
        return frame(records).astype({"cluster": "Int64"})

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row per cluster: name, size in feet, people, whether it is a profile, and `mean_rpp_<region>`."""
        records = [
            described | self._by_region(cluster.mean_rpp)
            for described, cluster in zip(self._data["clusters"], self._found.clusters, strict=True)
        ]
        if load := self._found.load:
            for record, cluster in zip(records, self._found.clusters, strict=True):
                record |= spread(load.measure, self._found.load_regions, self._found.points(cluster).mean(axis=0))
        return frame(records).drop(columns="stability", errors="ignore")

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """One row per profile: the odds `ratio` of the outcome against the other profiles, its interval and p.

        The columns are those of the command's JSON. A `ratio` or `high` that is missing beside a p is infinite.
        """
        return frame(ratio_records(outcomes_of(self._opened).odds))

    @cached_property
    def time_to_ulcer(self) -> pd.DataFrame:
        """Like `outcomes`, with hazard ratios. It is empty unless a dated ulcer follows a recording."""
        return frame(ratio_records(outcomes_of(self._opened).hazards))

    @property
    def outcome_words(self) -> str:
        """The findings of `outcomes` and `time_to_ulcer`, in a few sentences."""
        return outcomes_as_data(outcomes_of(self._opened))["summary"]

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One row for each k that was tried, with its silhouette."""
        return frame(map(asdict, self._found.scores))

    def _unchanged_study(self) -> Study:
        study = study_of(self._feet)
        if running.why_out_of_date(study, PROFILES, self._opened.stored):
            raise Refused("The study has changed since these profiles were found. Call profiles again.")
        return study

    @cached_property
    def methods_compared(self) -> pd.DataFrame:
        """The table of Compare methods: every distance with every algorithm, on these feet."""
        compared = run(self._unchanged_study(), METHODS, self._opened.request).result
        return table_frame(comparisons.methods_table(compared))

    @cached_property
    def groups_compared(self) -> pd.DataFrame:
        """The table of Compare groups: the profiles of two groups alone, together and balanced."""
        compared = run(self._unchanged_study(), GROUPS, self._opened.request).result
        return table_frame(groups_table(side_by_side(compared)))

    @cached_property
    def _release(self) -> Release:
        study = self._unchanged_study()
        return pressure_release(study, cohort_of_analysis(study, self._found), self._found.request.release_below)

    @property
    def release(self) -> pd.DataFrame:
        """Each group's pressure release in each episode. Only standing has it."""
        return table_frame(comparisons.release_table(self._release))

    @property
    def release_tests(self) -> pd.DataFrame:
        """The tests of pressure release, between episodes and between groups."""
        return table_frame(comparisons.release_tests_table(self._release))

    @cached_property
    def _reviewed(self) -> Profiles:
        study = self._unchanged_study()
        result_id = running.run(study, PROFILES, self._opened.request)
        return running.load(study, PROFILES, result_id)

    @property
    def verdict(self) -> str:
        """Whether the profiles can be trusted, as with the command's --stability. The first use computes it."""
        return output.as_data(self._reviewed, [])["verdict"]

    @property
    def verdict_words(self) -> str:
        """The verdict with its grounds, in a few sentences."""
        return sentences.verdict_with_evidence(self._reviewed)

    @property
    def stability(self) -> pd.DataFrame:
        """One row per cluster, with a profile's stability under resampling, from 0 to 1. Computed with the verdict."""
        return frame(output.as_data(self._reviewed, [])["clusters"], ["cluster", "name", "stability"])

    def _summary_words(self) -> str:
        summary = PROFILES.summary(self._found)
        return summary if self._found.trust else f"{summary}; not yet checked"

    def _main_pictures(self) -> list[Picture]:
        if not self._found.shown:
            raise Refused("There is no cluster to draw. Try another k or algorithm.")
        return [
            Picture(foot_map(self._found.layout, cluster.mean_rpp), cluster.title, cluster.name)
            for cluster in self._found.shown
        ]

    def _sections(self) -> list[Section]:
        return PROFILES.document(replace(self._opened, result=self._found)).sections


def profiles(
    feet: Dataset,
    *,
    preset: Preset = "standard",
    distance: Distance = "rpp",
    algorithm: Algorithm = "kmedoids",
    k: int | None = None,
    groups: str | Iterable[str] | None = None,
    recording_set: str | None = None,
    where: WhereArgument = None,
    balanced: bool = False,
    balanced_seed: int | None = None,
    signal: Quantity = "pressure",
    fence_iqr: float | None = None,
    span: float | None = None,
    samples: SampleChoice | None = None,
    release_below: float = RELEASE_BELOW,
    seed: int = 0,
    outcome: str | None = None,
    adjust: str | Iterable[str] | None = None,
) -> ProfilesResult:
    """Cluster feet into profiles by their relative plantar pressure (RPP).

    Parameters
    ----------
    feet : Dataset
        From `read` or `open_study`.
    preset : {"standard", "published", "raw"}
        How samples are cleaned, smoothed and chosen. docs/methods.md says where "standard" departs from "published".
    distance : {"rpp", "pairs", "centers", "peaks", "impulses"}
        The distance between two feet. The last two are for walks, and "peaks" needs kPa.
    algorithm : {"kmedoids", "dbscan", "single", "complete", "average"}
        The last three are linkages of a hierarchical clustering.
    k : int, optional
        The number of clusters, or minPts for DBSCAN. By default it is chosen by silhouette.
    groups : str or list of str, optional
        Take only these groups.
    recording_set : str, optional
        Words that pick out a set of recordings, such as "walking". By default the one with most feet.
    where : str, list of str or dict, optional
        The cohort filter, such as ["age>=60", "session=first"] or {"side": "left"}.
    balanced : bool
        Draw equally many people from each group.
    balanced_seed : int, optional
        Draw them with this seed, in place of `seed`. It implies `balanced`.
    signal : {"pressure", "temperature"}
        What to cluster the feet by.
    fence_iqr : float, optional
        The fence against outliers in interquartile ranges, from 0 (off) to 10, in place of the preset's.
    span : float, optional
        The smoothing window as a share of the recording, from 0 (off) to 0.5, in place of the preset's.
    samples : {"loaded", "all"}, optional
        Only standing or foot contact, or every sample, in place of the preset's.
    release_below : float
        The share of the standing load under which pressure counts as released: 0.05 to 0.5, in steps of 0.05.
    seed : int
        For everything that is drawn at random.
    outcome : str, optional
        What `ProfilesResult.outcomes` tests: a column, "COLUMN=VALUE" or "COLUMN>=NUMBER". By default ulcer history.
    adjust : str or list of str, optional
        The columns that the outcome is adjusted for, such as "weight".

    Returns
    -------
    ProfilesResult

    Raises
    ------
    Refused
        If there are too few feet, or as `InvalidParameter` if an argument is not permitted.

    Notes
    -----
    Clustering finds clusters in any data. `ProfilesResult.verdict` says whether these can be trusted.
    """
    study = study_of(feet)
    seed = checks.seed(seed)
    preprocessing = Preprocessing.of(
        checks.one_of("preset", preset, get_args(Preset)),
        fence_iqr=None if fence_iqr is None else checks.number("fence_iqr", fence_iqr, 0, 10),
        span=None if span is None else checks.number("span", span, 0, 0.5),
        samples=None if samples is None else checks.one_of("samples", samples, get_args(SampleChoice)),
        quantity=checks.one_of("signal", signal, get_args(Quantity)),
    )
    method = Method(
        distance=checks.one_of("distance", distance, get_args(Distance)),
        algorithm=checks.one_of("algorithm", algorithm, get_args(Algorithm)),
        k=None if k is None else checks.whole("k", k, 2, MAX_FEET),
        seed=seed,
    )
    if balanced and balanced_seed is None:
        balanced_seed = seed
    sets = sets_by_size(recordings.entries(study))
    selection = selection_from(study, sets, recording_set, where, groups, balanced_seed)
    release_below = float(checks.one_of("release_below", release_below, RELEASE_THRESHOLDS))
    request = ProfileRequest(selection, preprocessing, method, release_below)
    view = view_of(None if outcome is None else checks.text("outcome", outcome), checks.texts("adjust", adjust))
    opened = run(study, PROFILES, request, view)
    if view:  # A slip is refused by the call that has it.
        outcomes_of(opened)
    return ProfilesResult(feet, opened)
