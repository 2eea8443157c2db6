"""DTW-PAM and DTW-DBA: clusters of slots, each the cheapest of several seeded starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from plantar_dash.analyses.sway.method import dba
from plantar_dash.analyses.sway.method.dtw import distances
from plantar_dash.analyses.sway.method.indices import Indices, validity
from plantar_dash.analyses.sway.method.settings import Centroid
from plantar_dash.analyses.sway.method.threads import Check, ReportShare, run_each
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.clustering.medoids import cheapest, classic_run, medoid, seeded_runs

STARTS = 10
# Means do not minimise an L1 cost, so in a large cohort a few slots change cluster long after the cost has levelled.
REASSIGNMENTS = 30


@dataclass(frozen=True)
class Clustering:
    """Clusters count from 0, largest first. `cost` sums each slot's distance to its centre."""

    k: int
    labels: list[int]
    medoids: list[int]
    centres: Floats
    cost: float
    indices: Indices
    restarts: list[tuple[float, Indices]]


@dataclass(frozen=True)
class _Candidate:
    labels: Ints
    centres: Floats
    to_centre: Floats

    @property
    def loss(self) -> float:
        return float(self.to_centre.sum())


def _summary(candidates: list[_Candidate], matrix: Floats, overall: Floats, check: Check) -> Clustering:
    """The cheapest of the candidates for one K, with its clusters numbered by size."""
    scores = []
    for candidate in candidates:
        check()
        indices = validity(matrix, candidate.labels, candidate.to_centre, candidate.centres, overall)
        scores.append((candidate.loss, indices))
    winner = cheapest([candidate.loss for candidate in candidates])
    best = candidates[winner]
    cost, indices = scores[winner]
    _, first_member, sizes = np.unique(best.labels, return_index=True, return_counts=True)
    order = np.lexsort((first_member, -sizes))
    return Clustering(
        k=len(order),
        labels=np.argsort(order)[best.labels].tolist(),
        medoids=_medoids(matrix, best.labels, order),
        centres=best.centres[order],
        cost=cost,
        indices=indices,
        restarts=scores[-STARTS:],
    )


def _medoids(matrix: Floats, labels: Ints, clusters: Ints) -> list[int]:
    return [medoid(matrix, np.flatnonzero(labels == label))[0] for label in clusters]


def cluster(
    slots: Floats, matrix: Floats, method: Centroid, ks: Sequence[int], seed: int, progress: ReportShare | None = None
) -> list[Clustering]:
    """One clustering per K. PAM also tries build-and-swap, which is not among the restarts."""
    _require_distinct(matrix, max(ks))
    central, _ = medoid(matrix, np.arange(len(slots)))
    if method == "pam":
        overall = slots[central]
        candidates = _pam_runs(slots, matrix, ks, seed, progress)
    else:
        overall, candidates = _dba_runs(slots, matrix, slots[central], ks, seed, progress)

    def summarise(of_one_k: list[_Candidate], check: Check) -> Clustering:
        return _summary(of_one_k, matrix, overall, check)

    def stay_cancellable(_share: float) -> None:
        if progress:
            progress(1.0)

    return run_each(summarise, candidates, stay_cancellable)


def _require_distinct(matrix: Floats, k: int) -> None:
    distinct = sum(bool(row[:index].all()) for index, row in enumerate(matrix))
    if distinct < k:
        raise Refused(
            f"{k} clusters need at least {k} different slots, and these trials give {distinct}. "
            "Add trials, or choose shorter slots or fewer clusters."
        )


def _assign(centres: Floats, to_centres: Floats, slots: Floats, check: Check) -> _Candidate:
    """Each slot joins its nearest centre. A centre left with none moves, in place, to the worst-fitting slot."""
    while True:
        labels = to_centres.argmin(axis=0)
        to_centre = to_centres.min(axis=0)
        sizes = np.bincount(labels, minlength=len(centres))
        if sizes.all():
            return _Candidate(labels, centres, to_centre)
        empty = sizes.argmin()
        worst = to_centre.argmax()
        if to_centre[worst] == 0:
            raise Refused(f"The slots are too alike to fill {len(centres)} clusters. Choose fewer clusters.")
        centres[empty] = slots[worst]
        to_centres[empty] = distances(centres[[empty]], slots, check)[0]


def _pam_runs(
    slots: Floats, matrix: Floats, ks: Sequence[int], seed: int, progress: ReportShare | None
) -> list[list[_Candidate]]:
    def runs_for(k: int, check: Check) -> list[_Candidate]:
        runs = []
        for found in chain([classic_run(matrix, k)], seeded_runs(matrix, k, seed, STARTS)):
            check()
            clusters, labels = np.unique(found.labels, return_inverse=True)
            # Both members of a pair are its medoid; this settles such ties as `_summary` does.
            medoids = np.array(_medoids(matrix, labels, np.arange(len(clusters))))
            to_centre = matrix[medoids[labels], np.arange(len(slots))]
            runs.append(_Candidate(labels, centres=slots[medoids].astype(float), to_centre=to_centre))
        return runs

    return run_each(runs_for, ks, progress)


def _dba_runs(
    slots: Floats, matrix: Floats, central: Floats, ks: Sequence[int], seed: int, progress: ReportShare | None
) -> tuple[Floats, list[list[_Candidate]]]:
    """The average of all slots, and the candidates for each K."""

    def from_start(task: tuple[int, int], check: Check) -> _Candidate:
        k, number = task
        if k == 1:
            centre = dba.average(slots, central, check=check)[None]
            return _assign(centre, distances(centre, slots, check), slots, check)
        if number == 0:
            starts = next(seeded_runs(matrix, k, seed, starts=1)).medoids
        else:
            starts = _spread_out(matrix, k, np.random.default_rng([seed, k, number]))
        return _alternate(
            slots, centres=slots[starts].astype(float), to_centres=matrix[starts].astype(float), check=check
        )

    tasks = [(1, 0), *product(ks, range(STARTS))]
    all_in_one, *runs = run_each(from_start, tasks, progress)
    by_k = [runs[at : at + STARTS] for at in range(0, len(runs), STARTS)]
    return all_in_one.centres[0], by_k


def _spread_out(matrix: Floats, k: int, generator: np.random.Generator) -> list[int]:
    """Each next slot is drawn in proportion to its distance from those already drawn, as in k-means++."""
    chosen = [int(generator.integers(len(matrix)))]
    while len(chosen) < k:
        nearest = matrix[chosen].min(axis=0).astype(float)
        chosen.append(int(generator.choice(len(matrix), p=nearest / nearest.sum())))
    return chosen


def _alternate(slots: Floats, centres: Floats, to_centres: Floats, check: Check) -> _Candidate:
    """Average and reassign until the labels hold under fully refined centres.

    While slots still change cluster, a centre gets one round per reassignment: more would fit members that leave.
    """
    run = _assign(centres, to_centres, slots, check)
    refined = np.zeros(len(centres), dtype=bool)
    settled = False
    for remaining in reversed(range(REASSIGNMENTS)):
        in_full = settled or not remaining
        rounds = dba.ROUNDS if in_full else 1
        stale = np.flatnonzero(~refined)
        for label in stale:
            members = slots[run.labels == label]
            centres[label] = dba.average(members, centres[label], rounds=rounds, check=check)
        refined[stale] = in_full
        to_centres[stale] = distances(centres[stale], slots, check)
        before = run.labels
        run = _assign(centres, to_centres, slots, check)
        moved = before != run.labels
        refined[before[moved]] = False
        refined[run.labels[moved]] = False
        settled = not moved.any()
        if refined.all():
            break
    return run
