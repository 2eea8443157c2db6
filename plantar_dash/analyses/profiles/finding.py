"""From a cohort to stored profiles, and the review of whether to trust them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from plantar_dash import __version__
from plantar_dash.analyses.profiles.features import METHOD_VERSION, is_measured, measure, require_enough_to_cluster
from plantar_dash.analyses.profiles.method.distances import distance_matrix
from plantar_dash.analyses.profiles.method.placing import PlacingRule, placing_rule
from plantar_dash.analyses.profiles.method.result import (
    Cluster,
    ClusteredFoot,
    Curves,
    Score,
    describe_clusters,
    describe_feet,
    time_curves,
)
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW, Method
from plantar_dash.analyses.profiles.method.trust import Trust, assess
from plantar_dash.model.arrays import Floats, from_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import Groups, groups_among
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import RecordingSet
from plantar_dash.numerics.clustering import density, search
from plantar_dash.numerics.clustering.linkage import merge_tree
from plantar_dash.numerics.clustering.stability import plane_map
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import MAX_FEET, Cohort, LeftOut, Selection, select
from plantar_dash.pipeline.progress import Progress, part
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import results
from plantar_dash.study.store import Study

KIND = "profiles"
_MOST_RELATIVES, _AT_ONCE_FEET = 6, 150


@dataclass(frozen=True)
class ProfileRequest:
    selection: Selection = field(default_factory=Selection)
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    method: Method = field(default_factory=Method)
    release_below: float = RELEASE_BELOW


@dataclass(frozen=True, eq=False)
class Review:
    """`working` is the linkage's merge tree, DBSCAN's distance curve, or each foot's distance to each medoid."""

    trust: Trust
    map: Floats
    map_share: float
    working: Floats


@dataclass(frozen=True, eq=False)
class Profiles:
    """`chosen` is the run shown, out of `scores`. `curves` has the medoid's of each shown cluster, by number."""

    request: ProfileRequest
    set: RecordingSet
    layout: Layout
    people: dict[str, Participant]
    feet: list[ClusteredFoot]
    clusters: list[Cluster]
    chosen: Score
    scores: list[Score]
    curves: dict[int, Curves]
    left_out: list[LeftOut]
    withdrawn_feet: int
    yardstick: PlacingRule
    review: Review | None = None
    chosen_volunteers: str | None = None

    @property
    def groups(self) -> Groups:
        return groups_among(self.people.values(), self.chosen_volunteers)

    @property
    def profiles(self) -> list[Cluster]:
        return [cluster for cluster in self.clusters if cluster.is_profile]

    @property
    def noun(self) -> str:
        """What the shown clusters may be called."""
        return "profile" if self.profiles else "cluster"

    @property
    def shown(self) -> list[Cluster]:
        """The profiles or, in a study too small to have any, its largest clusters."""
        return self.profiles or self.clusters[: max(search.K_RANGE)]

    @property
    def shown_numbers(self) -> list[int | None]:
        """Per foot, the number of its shown cluster; None for noise and for clusters too small to be profiles."""
        numbers = {cluster.number for cluster in self.shown}
        return [foot.cluster if foot.cluster in numbers else None for foot in self.feet]

    @property
    def unusual(self) -> list[ClusteredFoot]:
        return [foot for foot, number in zip(self.feet, self.shown_numbers, strict=True) if number is None]

    @property
    def trust(self) -> Trust | None:
        return self.review.trust if self.review else None

    def person(self, foot: ClusteredFoot) -> Participant:
        return self.people[foot.entry.label.key]


def select_feet(study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
    cohort = select(study, request.selection)
    if len(cohort.entries) > MAX_FEET:
        raise Refused(
            f"The cohort has {len(cohort.entries):,} feet, over the limit of {MAX_FEET:,}. Cluster one group."
        )
    groups = tuple(cohort.groups.names) if request.selection.groups else ()
    return Selected(replace(request, selection=replace(request.selection, set=cohort.set, groups=groups)), cohort)


def _relatives(study: Study, request: ProfileRequest, cohort: Cohort) -> Iterator[Profiles]:
    """A few earlier analyses of these very feet, with this preprocessing and seed. Their work need not be repeated."""
    mine = (request.selection, request.preprocessing, request.method.seed, cohort.fingerprint, __version__)
    asked = (
        (stored, from_json(stored.request, ProfileRequest))
        for stored in results.listed(study, KIND)
        if stored.method_version == METHOD_VERSION
    )
    alike = (
        s for s, r in asked if (r.selection, r.preprocessing, r.method.seed, s.fingerprint, s.program_version) == mine
    )
    return (load_profiles(study, stored.id) for stored in islice(alike, _MOST_RELATIVES))


def find_profiles(study: Study, selected: Selected[ProfileRequest], progress: Progress) -> Profiles:
    request = selected.request
    method = request.method
    measured = measure(study, selected.cohort, request.preprocessing, part(progress, 0, 0.5))
    cohort, people = measured.cohort, measured.cohort.person_of_foot
    require_enough_to_cluster(measured)
    progress(0.5, "Measuring the distances between feet")
    distances = distance_matrix(measured.features, method.distance)
    ks, runs = search.candidates(distances, method.algorithm, method.k), []
    same_way = (
        one for one in _relatives(study, request, selected.cohort) if replace(one.request.method, k=method.k) == method
    )
    scores = {score.k: score for one in islice(same_way, bool(method.k)) for score in one.scores if score.k != method.k}
    needed = [k for k in ks if k not in scores]
    for run in search.sweep(distances, people, method.algorithm, needed, method.seed):
        runs.append(run)
        scores[run.k] = Score.of(run)
        progress(0.55 + 0.45 * len(runs) / len(needed), f"Clustering: {len(runs)} of {len(needed)} runs")
    run = runs[needed.index(method.k)] if method.k else search.best_run(runs)
    result = Profiles(
        request,
        cohort.set,
        cohort.layout,
        cohort.people,
        describe_feet(cohort.entries, measured.features, distances, run, request.release_below),
        describe_clusters(measured.features, people, distances, run, cohort.layout),
        Score.of(run),
        [scores[k] for k in ks],
        {},
        measured.left_out,
        cohort.withdrawn_feet,
        PlacingRule(method.distance, [], None),
    )
    for cluster in result.shown:
        result.curves[cluster.number] = time_curves(measured.features[cluster.medoid])
    return replace(result, yardstick=placing_rule(measured.features, distances, result.shown, method.distance))


def known_nulls(study: Study, result: Profiles, selected: Cohort) -> list[float]:
    def in_profiles(one: Profiles) -> set[int]:
        return {member for cluster in one.clusters if cluster.is_profile for member in cluster.members}

    same_feet = (one for one in _relatives(study, result.request, selected) if in_profiles(one) == in_profiles(result))
    return next((one.trust.null_silhouettes for one in same_feet if one.trust and one.trust.null_silhouettes), [])


def reviewed(study: Study, result: Profiles, selected: Cohort, progress: Progress) -> Profiles:
    measured, method = measure(study, selected, result.request.preprocessing), result.request.method
    distances, people = distance_matrix(measured.features, method.distance), measured.cohort.person_of_foot
    run = search.judge(distances, np.array([(foot.cluster or 0) - 1 for foot in result.feet]), people, result.chosen.k)
    mean_rpp = np.array([foot.mean_rpp for foot in result.feet])
    trust = assess(mean_rpp, distances, people, run, method, progress, known_nulls(study, result, selected))
    if method.algorithm == "kmedoids":
        working = distances[:, [cluster.medoid for cluster in result.clusters]].astype(float).round(5)
    elif method.algorithm == "dbscan":
        working = density.neighbour_curve(distances, run.k)
    else:
        working = merge_tree(distances, method.algorithm)
    return replace(result, review=Review(trust, *plane_map(distances), working))


def is_quick(study: Study, selected: Selected[ProfileRequest]) -> bool:
    """As when only k changes in a small cohort."""
    request = selected.request
    cohort = selected.cohort
    if len(cohort.entries) > _AT_ONCE_FEET or not any(_relatives(study, request, cohort)):
        return False
    return is_measured(study, cohort, request.preprocessing)


def load_profiles(study: Study, result_id: int) -> Profiles:
    return results.load(study, KIND, result_id, Profiles)
