"""From quiet-standing trials to their measures, and to stored clusterings of their slots."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from plantar_dash.analyses.sway.method import dtw
from plantar_dash.analyses.sway.method.clustering import Clustering, cluster
from plantar_dash.analyses.sway.method.differences import PostHoc, cluster_names, post_hoc
from plantar_dash.analyses.sway.method.estimate import estimate_s
from plantar_dash.analyses.sway.method.indices import Indices
from plantar_dash.analyses.sway.method.measures import Measures, sway_measures
from plantar_dash.analyses.sway.method.settings import USUAL_SLOT_S, Centroid, SwayMethod
from plantar_dash.analyses.sway.method.slots import Slots, cut, slot_features
from plantar_dash.analyses.sway.method.threads import ReportShare
from plantar_dash.model.arrays import Floats, fingerprint, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.numerics.standing.trial import PreparedTrial, trial_of
from plantar_dash.pipeline.cohort import Cohort, LeftOut, Selection, select, sets_by_size
from plantar_dash.pipeline.flow import flow_of
from plantar_dash.pipeline.measuring import Measured, measure_each
from plantar_dash.pipeline.progress import Progress, part, silent
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import recordings, results, trials
from plantar_dash.study.store import Study

KIND = "sway"
KINDS = ("sway",)
METHOD_VERSION = 1
MAX_SLOTS = 10_000
NO_TRIALS = "The study has no quiet-standing trials. Import force-plate or marker recordings first."
_MATRIX = "sway distances"
_CENTRE_POINTS = 75
_MEASURING_SHARE = 0.04  # Of the progress bar.


@dataclass(frozen=True)
class SwayRequest:
    selection: Selection = field(default_factory=Selection)
    method: SwayMethod = field(default_factory=SwayMethod)


@dataclass(frozen=True)
class MeasuredTrial:
    entry: Entry
    measures: Measures
    details: dict[str, str]


@dataclass(frozen=True, eq=False)
class MeasuredSet:
    """The trials of one set that could be measured, and their people."""

    set: RecordingSet
    people: dict[str, Participant]
    trials: list[MeasuredTrial]
    left_out: list[LeftOut]
    flow: Flow = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Slotting:
    """The slots of one length. `trials` index the result's; `features` are amplitude, SD and frequency per variable."""

    slot_s: float
    trials: list[int]
    starts_s: list[float]
    features: Floats
    dropped: int


@dataclass(frozen=True, eq=False)
class SwayRun:
    """One clustering. `post_hoc` follows the flattened features, and `centres` are thinned for drawing."""

    slot_s: float
    centroid: Centroid
    k: int
    labels: list[int]
    names: list[str]
    medoids: list[int]
    centres: Floats
    cost: float
    indices: Indices
    restarts: list[tuple[float, Indices]]
    post_hoc: list[PostHoc]


@dataclass(frozen=True, eq=False)
class Sway:
    request: SwayRequest
    set: RecordingSet
    people: dict[str, Participant]
    variables: list[str]
    unit: str
    trials: list[MeasuredTrial]
    slottings: list[Slotting]
    runs: list[SwayRun]
    left_out: list[LeftOut]

    @property
    def measured(self) -> MeasuredSet:
        return MeasuredSet(set=self.set, people=self.people, trials=self.trials, left_out=self.left_out)

    def slotting(self, run: SwayRun) -> Slotting:
        return next(one for one in self.slottings if one.slot_s == run.slot_s)

    @property
    def best(self) -> int:
        """The run that the three indices rank highest together. They do not compare across slot lengths."""
        slot_s = min((run.slot_s for run in self.runs), key=lambda seconds: abs(seconds - USUAL_SLOT_S))
        rivals = [i for i, run in enumerate(self.runs) if run.slot_s == slot_s]
        scores = np.array([self.runs[i].indices.higher_is_better for i in rivals])
        wins = (scores[:, None] > scores).sum(axis=(1, 2))
        calinski_harabasz = scores[:, 0]
        ranking = np.lexsort((-calinski_harabasz, -wins))
        return rivals[int(ranking[0])]


def sway_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    return sets_by_size(recordings.entries(study, KINDS))


def select_trials(study: Study, request: SwayRequest) -> Selected[SwayRequest]:
    """The fingerprint also covers the sheet of trials."""
    if not sway_sets(study):
        raise Refused(NO_TRIALS)
    cohort = select(study, request.selection, KINDS)
    request = replace(request, selection=replace(request.selection, set=cohort.set))
    details = trials.details_as_stored(study, cohort.entries)
    return Selected(request, cohort, fingerprint(cohort.fingerprint, details))


def stored_trial(study: Study, entry: Entry, layout: Layout | None = None) -> PreparedTrial:
    return trial_of(recordings.sway_trial(study, entry.id), layout or recordings.layout(study, entry.layout_key))


def measure_trials(study: Study, cohort: Cohort, progress: Progress = silent) -> Measured[Measures]:
    def measures(entry: Entry, layout: Layout) -> Measures:
        return sway_measures(stored_trial(study, entry, layout))

    return measure_each(study, cohort, fingerprint(KIND, METHOD_VERSION), measures, Measures, progress)


def _with_details(study: Study, measured: Measured[Measures]) -> list[MeasuredTrial]:
    entries = measured.cohort.entries
    details = trials.details(study, entries)
    return [
        MeasuredTrial(entry, measures, details[entry.id])
        for entry, measures in zip(entries, measured.features, strict=True)
    ]


def measure_set(study: Study, selection: Selection, progress: Progress = silent) -> MeasuredSet:
    """Today's trials, without a clustering."""
    measured = measure_trials(study, select(study, selection, KINDS), progress)
    cohort = measured.cohort
    return MeasuredSet(
        set=cohort.set,
        people=cohort.people,
        trials=_with_details(study, measured),
        left_out=measured.left_out,
        flow=flow_of(cohort.stages, cohort.entries),
    )


def _slot_counts(cohort: Cohort, method: SwayMethod) -> dict[float, int]:
    """From the catalogue alone, so that too many are refused before anything is read."""
    lengths_s = [entry.duration_s * entry.samples / (entry.samples - 1) + 1e-3 for entry in cohort.entries]
    counts = {}
    for slot_s in method.slots_s:
        slots = sum(int(length_s / slot_s) for length_s in lengths_s)
        if slots > MAX_SLOTS:
            raise Refused(
                f"The trials make {slots:,} slots of {slot_s:g} s, over the limit of {MAX_SLOTS:,}. "
                "Take longer slots, or one group."
            )
        counts[slot_s] = slots
    return counts


def _matrix_key(cohort: Cohort, slot_s: float, rate_hz: int) -> results.Key:
    return results.Key(
        kind=_MATRIX,
        method_version=METHOD_VERSION,
        request=to_json((cohort.set, slot_s, rate_hz)),
        fingerprint=fingerprint([entry.id for entry in cohort.entries]),
    )


def _times_s(study: Study, cohort: Cohort, method: SwayMethod) -> dict[float, float]:
    variables = len(stored_trial(study, cohort.entries[0]).variables) if cohort.entries else 0
    return {
        slot_s: estimate_s(
            slots=slots,
            samples=round(slot_s * method.rate_hz),
            variables=variables,
            methods=method.centroids,
            ks=method.ks,
            matrix_known=results.has_array(study, _matrix_key(cohort, slot_s, method.rate_hz)),
        )
        for slot_s, slots in _slot_counts(cohort, method).items()
    }


def expected_time_s(study: Study, request: SwayRequest) -> float:
    cohort = select_trials(study, request).cohort
    return sum(_times_s(study, cohort, request.method).values())


def _matrix(study: Study, cohort: Cohort, values: Floats, slot_s: float, rate_hz: int, progress: Progress) -> Floats:
    """Kept in the study, so that another K or method does not measure the distances again."""
    words = f"Measuring the distances between {count(len(values), 'slot')} of {slot_s:g} s"
    return results.array(
        study,
        _matrix_key(cohort, slot_s, rate_hz),
        cohort.sources,
        lambda: dtw.distance_matrix(values, _saying(progress, words)),
    )


def _described(found: Clustering, centroid: Centroid, values: Floats, slotting: Slotting) -> SwayRun:
    labels = np.array(found.labels)
    thinning = math.ceil(values.shape[1] / _CENTRE_POINTS)
    return SwayRun(
        slot_s=slotting.slot_s,
        centroid=centroid,
        k=found.k,
        labels=found.labels,
        names=cluster_names(values, slotting.features, labels),
        medoids=found.medoids,
        centres=found.centres[:, ::thinning].astype(float).round(5),
        cost=found.cost,
        indices=found.indices,
        restarts=found.restarts,
        post_hoc=post_hoc(slotting.features.reshape(len(values), -1), labels),
    )


def _saying(progress: Progress, words: str) -> ReportShare:
    return lambda share: progress(share, words)


def _runs(values: Floats, matrix: Floats, slotting: Slotting, method: SwayMethod, progress: Progress) -> list[SwayRun]:
    runs = []
    for number, centroid in enumerate(method.centroids):
        own = part(progress, number / len(method.centroids), (number + 1) / len(method.centroids))
        report = _saying(own, f"Clustering slots of {slotting.slot_s:g} s by {centroid.upper()}")
        for found in cluster(values, matrix, centroid, method.ks, method.seed, report):
            runs.append(_described(found, centroid, values, slotting))
    return runs


def _slotting(pieces: list[Slots], slot_s: float, method: SwayMethod) -> tuple[Slotting, Floats]:
    values = np.concatenate([piece.values for piece in pieces], dtype=np.float32)
    if len(values) <= max(method.ks):
        raise Refused(
            f"Too few slots: {max(method.ks)} clusters need more than {max(method.ks)}, and the trials make "
            f"{len(values)} of {slot_s:g} s. Add trials, or take shorter slots or fewer clusters."
        )
    owners = [number for number, piece in enumerate(pieces) for _ in piece.starts_s]
    starts_s = [float(start) for piece in pieces for start in piece.starts_s]
    features = slot_features(values, method.rate_hz).astype(float).round(7)
    dropped = sum(piece.dropped for piece in pieces)
    slotting = Slotting(slot_s=slot_s, trials=owners, starts_s=starts_s, features=features, dropped=dropped)
    return slotting, values


def _cluster_one_length(
    study: Study, cohort: Cohort, slot_s: float, method: SwayMethod, progress: Progress
) -> tuple[Slotting, list[SwayRun]]:
    progress(0, f"Cutting the trials into slots of {slot_s:g} s")
    pieces = [cut(stored_trial(study, entry), slot_s, method.rate_hz) for entry in cohort.entries]
    slotting, values = _slotting(pieces, slot_s, method)
    matrix_done = 0.3 if "dba" in method.centroids else 0.8
    matrix = _matrix(study, cohort, values, slot_s, method.rate_hz, part(progress, 0.05, matrix_done))
    runs = _runs(values, matrix, slotting, method, part(progress, matrix_done, 1))
    return slotting, runs


def cluster_sway(study: Study, selected: Selected[SwayRequest], progress: Progress) -> Sway:
    method = selected.request.method
    _slot_counts(selected.cohort, method)  # Refuses too many.
    measured = measure_trials(study, selected.cohort, part(progress, 0, _MEASURING_SHARE))
    cohort = measured.cohort
    if not cohort.entries:
        raise Refused(f"No trial can be analysed.{measured.example_left_out}")

    # A second more for each slot length stands for the cutting.
    times_s = {slot_s: seconds + 1 for slot_s, seconds in _times_s(study, cohort, method).items()}
    slottings = []
    runs = []
    start = _MEASURING_SHARE
    for slot_s, seconds in times_s.items():
        end = start + (1 - _MEASURING_SHARE) * seconds / sum(times_s.values())
        slotting, own_runs = _cluster_one_length(study, cohort, slot_s, method, part(progress, start, end))
        slottings.append(slotting)
        runs += own_runs
        start = end

    first = stored_trial(study, cohort.entries[0])
    return Sway(
        request=selected.request,
        set=cohort.set,
        people=cohort.people,
        variables=list(first.variables),
        unit=first.unit,
        trials=_with_details(study, measured),
        slottings=slottings,
        runs=runs,
        left_out=measured.left_out,
    )


def load_sway(study: Study, result_id: int) -> Sway:
    return results.load(study, KIND, result_id, Sway)


def slot_values(study: Study, result: Sway, run: SwayRun, slot: int) -> Floats:
    """Samples by variables, cut again from the stored trial."""
    slotting = result.slotting(run)
    trial = slotting.trials[slot]
    entry = recordings.entry(study, result.trials[trial].entry.id)
    if entry is None:
        raise Refused("This slot's trial is no longer in the study.")
    pieces = cut(stored_trial(study, entry), run.slot_s, result.request.method.rate_hz)
    first_of_trial = slotting.trials.index(trial)
    return pieces.values[slot - first_of_trial]
