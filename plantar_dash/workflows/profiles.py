"""From a cohort to stored profiles."""

from dataclasses import dataclass, field, replace

from plantar_dash.analysis.clustering import search
from plantar_dash.analysis.profiles.distances import distance_matrix
from plantar_dash.analysis.profiles.result import (
    Cluster,
    Curves,
    Foot,
    Score,
    describe_clusters,
    describe_feet,
    time_curves,
)
from plantar_dash.analysis.profiles.settings import Method, Preprocessing
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import MAX_FEET, Cohort, Selection, select
from plantar_dash.workflows.preprocessing import LeftOut, measure, prepare
from plantar_dash.workflows.progress import Progress, part, silent

KIND = "profiles"


@dataclass(frozen=True)
class ProfileRequest:
    selection: Selection = field(default_factory=Selection)
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    method: Method = field(default_factory=Method)


@dataclass(frozen=True, eq=False)
class Profiles:
    """`chosen` is the run shown, out of `scores`. `curves` has the medoid's of each shown cluster, by number."""

    request: ProfileRequest
    set: RecordingSet
    layout: Layout
    people: dict[str, Participant]
    feet: list[Foot]
    clusters: list[Cluster]
    chosen: Score
    scores: list[Score]
    curves: dict[int, Curves]
    left_out: list[LeftOut]

    @property
    def shown(self) -> list[Cluster]:
        """The profiles or, in a study too small to have any, its largest clusters."""
        return [cluster for cluster in self.clusters if cluster.is_profile] or self.clusters[: max(search.K_RANGE)]

    @property
    def unusual(self) -> list[Foot]:
        """Noise, and the feet of clusters too small to be profiles."""
        numbers = {cluster.number for cluster in self.shown}
        return [foot for foot in self.feet if foot.cluster not in numbers]

    def person(self, foot: Foot) -> Participant:
        return self.people[foot.entry.label.key]


def cohort_to_cluster(study: Study, selection: Selection) -> Cohort:
    cohort = select(study, selection)
    if len(cohort.entries) > MAX_FEET:
        raise Refused(
            f"The cohort has {len(cohort.entries):,} feet, over the limit of {MAX_FEET:,}. Cluster one group."
        )
    return cohort


def _pinned(request: ProfileRequest, cohort: Cohort) -> ProfileRequest:
    """The request with its set named, so that it keeps its meaning when another set becomes the largest."""
    group = request.selection.group and next(iter(cohort.people.values())).group
    return replace(request, selection=replace(request.selection, set=cohort.set, group=group))


def stored_profiles(study: Study, request: ProfileRequest) -> int | None:
    """The id of this very analysis, if it has been run on these very recordings."""
    cohort = cohort_to_cluster(study, request.selection)
    return results.reuse(study, KIND, _pinned(request, cohort), cohort.fingerprint)


def find_profiles(study: Study, request: ProfileRequest, progress: Progress = silent) -> int:
    """Returns the stored result's id."""
    selected = cohort_to_cluster(study, request.selection)
    request, method = _pinned(request, selected), request.method
    if earlier := results.reuse(study, KIND, request, selected.fingerprint):
        return earlier

    measured = measure(study, selected, request.preprocessing, part(progress, 0, 0.5))
    cohort, people = measured.cohort, measured.cohort.person_of_foot
    measured.require_enough_to_cluster()
    progress(0.5, "Measuring the distances between feet")
    distances = distance_matrix(measured.features, method.distance)
    ks, runs = search.candidates(distances, method.algorithm, method.k), []
    for run in search.sweep(distances, people, method.algorithm, ks, method.seed):
        runs.append(run)
        progress(0.55 + 0.4 * len(runs) / len(ks), f"Clustering: {len(runs)} of {len(ks)} runs")
    run = runs[ks.index(method.k)] if method.k else search.best_run(runs)

    result = Profiles(
        request,
        cohort.set,
        cohort.layout,
        cohort.people,
        describe_feet(cohort.entries, measured.features, distances, run),
        describe_clusters(measured.features, people, distances, run, cohort.layout),
        Score.of(run),
        [Score.of(other) for other in runs],
        {},
        measured.left_out,
    )
    for cluster in result.shown:
        medoid = prepare(study, cohort.entries[cluster.medoid], request.preprocessing)
        result.curves[cluster.number] = time_curves(medoid)
    progress(1.0, "Storing the result")
    summary = f"{count(len(run.profiles), 'profile')} in {count(len(result.feet), 'foot')}"
    return results.add(study, KIND, request, selected.fingerprint, summary, result, selected.people)


def load_profiles(study: Study, result_id: int) -> Profiles:
    return results.load(study, result_id, Profiles)
