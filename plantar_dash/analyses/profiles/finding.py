"""From a cohort to stored profiles, and the review of whether to trust them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from plantar_dash import __version__
from plantar_dash.analyses.profiles import loads
from plantar_dash.analyses.profiles.features import METHOD_VERSION, is_measured, measure_feet, require_enough_to_cluster
from plantar_dash.analyses.profiles.method.distances import distance_matrix
from plantar_dash.analyses.profiles.method.placing import PlacingRule, placing_rule
from plantar_dash.analyses.profiles.method.result import (
    Cluster,
    ClusteredFoot,
    Curves,
    MeanPicture,
    Score,
    describe_clusters,
    describe_feet,
    time_curves,
)
from plantar_dash.analyses.profiles.method.settings import LOADS, RELEASE_BELOW, Method, RegionalLoad
from plantar_dash.analyses.profiles.method.trust import Trust, assess
from plantar_dash.model.arrays import Floats, from_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import Groups, groups_among
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.visits import at_session
from plantar_dash.numerics.clustering import density, search
from plantar_dash.numerics.clustering.linkage import merge_tree
from plantar_dash.numerics.clustering.stability import plane_map
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import MAX_FEET, Cohort, LeftOut, Selection, select
from plantar_dash.pipeline.feet import one_trial_each
from plantar_dash.pipeline.progress import Progress, part
from plantar_dash.pipeline.running import Selected
from plantar_dash.pipeline.ulcer_history import with_recorded_history
from plantar_dash.study import results
from plantar_dash.study.store import Study

KIND = "profiles"
NONE_RELIABLE = "No reliable profiles"  # Such a result's summary begins with this.
_MOST_EARLIER_RUNS = 6
_AT_ONCE_FEET = 150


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
    """`chosen` is the run shown, out of `scores`. `curves` has the medoid's of each shown cluster, by number.

    Only a dense device has `pictures`, also by number, and they lack the clusters of too few people.
    """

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
    pictures: dict[int, MeanPicture] = field(default_factory=dict)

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

    @property
    def load(self) -> RegionalLoad | None:
        """What the feet were clustered by, unless that is RPP."""
        return LOADS.get(self.request.method.distance)

    @property
    def load_regions(self) -> list[str]:
        return self.yardstick.load_regions

    def points(self, cluster: Cluster) -> Floats:
        """Members by regions: their loads where those were clustered, and otherwise their mean RPP."""
        return np.array([self.feet[index].point for index in cluster.members])

    def person(self, foot: ClusteredFoot) -> Participant:
        return at_session(self.people[foot.entry.label.key], foot.entry.label.session)


def select_feet(study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
    cohort = select(study, request.selection)
    if len(cohort.entries) > MAX_FEET and (feet := len(one_trial_each(cohort.entries))) > MAX_FEET:
        raise Refused(f"The cohort has {feet:,} feet, over the limit of {MAX_FEET:,}. Cluster one group.")
    if reason := loads.why_unsuitable(cohort, request.preprocessing.quantity, request.method.distance):
        raise Refused(f"{reason} Choose another distance.")
    groups = tuple(cohort.groups.names) if request.selection.groups else ()
    return Selected(replace(request, selection=replace(request.selection, set=cohort.set, groups=groups)), cohort)


def _earlier_runs(study: Study, request: ProfileRequest, cohort: Cohort) -> Iterator[Profiles]:
    """A few earlier analyses of these very feet, with this preprocessing and seed. Their work need not be repeated."""

    def is_alike(stored: results.Stored) -> bool:
        if stored.method_version != METHOD_VERSION or stored.program_version != __version__:
            return False
        earlier = from_json(stored.request, ProfileRequest)
        return (
            stored.fingerprint == cohort.fingerprint
            and earlier.selection == request.selection
            and earlier.preprocessing == request.preprocessing
            and earlier.method.seed == request.method.seed
        )

    alike = filter(is_alike, results.listed(study, KIND))
    for stored in islice(alike, _MOST_EARLIER_RUNS):
        yield load_profiles(study, stored.id)


def _known_scores(study: Study, selected: Selected[ProfileRequest]) -> dict[int, Score]:
    """By k, from an earlier run of the same method. They serve only where k is set, and need not be searched for."""
    method = selected.request.method
    if method.k is None:
        return {}
    for earlier in _earlier_runs(study, selected.request, selected.cohort):
        if replace(earlier.request.method, k=method.k) == method:
            return {score.k: score for score in earlier.scores if score.k != method.k}
    return {}


def find_profiles(study: Study, selected: Selected[ProfileRequest], progress: Progress) -> Profiles:
    request = selected.request
    method = request.method
    measured = measure_feet(study, selected.cohort, request.preprocessing, part(progress, 0, 0.3))
    measured = loads.with_loads(study, measured, method.distance, part(progress, 0.3, 0.5))
    require_enough_to_cluster(measured)
    cohort = measured.cohort
    people = cohort.person_of_foot
    progress(0.5, "Measuring the distances between feet")
    distances = distance_matrix(measured.features, method.distance)

    ks = search.candidates(distances, method.algorithm, method.k)
    scores = _known_scores(study, selected)
    needed = [k for k in ks if k not in scores]
    runs = []
    for run in search.sweep(distances, people, method.algorithm, needed, method.seed):
        runs.append(run)
        scores[run.k] = Score.of(run)
        progress(0.55 + 0.45 * len(runs) / len(needed), f"Clustering: {len(runs)} of {len(needed)} runs")
    chosen = runs[needed.index(method.k)] if method.k else search.best_run(runs)

    trials = [foot.entries for foot in measured.feet]
    result = Profiles(
        request=request,
        set=cohort.set,
        layout=cohort.layout,
        people=cohort.people,
        feet=describe_feet(trials, measured.features, distances, chosen, request.release_below),
        clusters=describe_clusters(
            measured.features, people, distances, chosen, cohort.layout, method.distance, measured.load_regions
        ),
        chosen=Score.of(chosen),
        scores=[scores[k] for k in ks],
        curves={},
        left_out=measured.left_out,
        withdrawn_feet=cohort.withdrawn_feet,
        yardstick=PlacingRule(method.distance, anchors=[], centres=None),
    )
    curves = {cluster.number: time_curves(measured.features[cluster.medoid]) for cluster in result.shown}
    rule = placing_rule(measured.features, distances, result.shown, method.distance, measured.load_regions)
    return replace(result, curves=curves, yardstick=rule)


def _feet_in_profiles(result: Profiles) -> set[int]:
    return {member for profile in result.profiles for member in profile.members}


def known_nulls(study: Study, result: Profiles, selected: Cohort) -> list[float]:
    for earlier in _earlier_runs(study, result.request, selected):
        has_same_feet = _feet_in_profiles(earlier) == _feet_in_profiles(result)
        if has_same_feet and earlier.load == result.load and earlier.trust and earlier.trust.null_silhouettes:
            return earlier.trust.null_silhouettes
    return []


def reviewed(study: Study, result: Profiles, selected: Cohort, progress: Progress) -> Profiles:
    method = result.request.method
    measured = measure_feet(study, selected, result.request.preprocessing)
    measured = loads.with_loads(study, measured, method.distance)
    distances = distance_matrix(measured.features, method.distance)
    people = measured.cohort.person_of_foot
    labels = np.array([(foot.cluster or 0) - 1 for foot in result.feet])
    run = search.judge(distances, labels, people, result.chosen.k)
    points = np.array([foot.point for foot in result.feet])
    trust = assess(points, distances, people, run, method, progress, known_nulls(study, result, selected))
    if method.algorithm == "kmedoids":
        working = distances[:, [cluster.medoid for cluster in result.clusters]].astype(float).round(5)
    elif method.algorithm == "dbscan":
        working = density.neighbour_curve(distances, run.k)
    else:
        working = merge_tree(distances, method.algorithm)
    coordinates, map_share = plane_map(distances)
    return replace(result, review=Review(trust, map=coordinates, map_share=map_share, working=working))


def is_quick(study: Study, selected: Selected[ProfileRequest]) -> bool:
    """As when only k changes in a small cohort."""
    request = selected.request
    cohort = selected.cohort
    if len(cohort.entries) > _AT_ONCE_FEET or not any(_earlier_runs(study, request, cohort)):
        return False
    return is_measured(study, cohort, request.preprocessing) and loads.are_measured(
        study, cohort, request.method.distance
    )


def with_todays_history(study: Study, result: Profiles) -> Profiles:
    """Ulcers and amputations are read as they are recorded now. They change no profile, so they outdate nothing."""
    return replace(result, people=with_recorded_history(study, result.people))


def load_profiles(study: Study, result_id: int) -> Profiles:
    return with_todays_history(study, results.load(study, KIND, result_id, Profiles))
