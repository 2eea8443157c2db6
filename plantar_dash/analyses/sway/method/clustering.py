"""DTW-PAM and DTW-DBA: clusters of slots, each the cheapest of several seeded starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from plantar_dash.analyses.sway.method import dba
from plantar_dash.analyses.sway.method.dtw import distances
from plantar_dash.analyses.sway.method.indices import Indices, validity
from plantar_dash.analyses.sway.method.threads import Check, Progress, run_each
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
class _Run:
    labels: Ints
    centres: Floats
    to_centre: Floats

    @property
    def loss(self) -> float:
        return float(self.to_centre.sum())


def cluster(
    slots: Floats, matrix: Floats, method: str, ks: Sequence[int], seed: int, progress: Progress | None = None
) -> list[Clustering]:
    """One clustering per K, by "pam" or "dba". PAM also tries build-and-swap, which is not among the restarts."""
    _require_distinct(matrix, max(ks))
    central = slots[medoid(matrix, np.arange(len(slots)))[0]]
    overall, runs = {"pam": _pam_runs, "dba": _dba_runs}[method](slots, matrix, central, ks, seed, progress)

    def summarise(of_one_k: list[_Run], check: Check) -> Clustering:
        scores = []
        for run in of_one_k:
            check()
            scores.append((run.loss, validity(matrix, run.labels, run.to_centre, run.centres, overall)))
        winner = cheapest([cost for cost, _ in scores])
        best = of_one_k[winner]
        _, first_member, sizes = np.unique(best.labels, return_index=True, return_counts=True)
        order = np.lexsort((first_member, -sizes))
        medoids = [medoid(matrix, np.flatnonzero(best.labels == label))[0] for label in order]
        labels = np.argsort(order)[best.labels].tolist()
        return Clustering(len(order), labels, medoids, best.centres[order], *scores[winner], scores[-STARTS:])

    return run_each(summarise, runs, progress and (lambda _: progress(1.0)))


def _require_distinct(matrix: Floats, k: int) -> None:
    distinct = sum(bool(row[:index].all()) for index, row in enumerate(matrix))
    if distinct < k:
        raise Refused(
            f"{k} clusters need at least {k} different slots, and these trials give {distinct}. "
            "Add trials, or choose shorter slots or fewer clusters."
        )


def _assign(centres: Floats, to_centres: Floats, slots: Floats, check: Check) -> _Run:
    """Each slot joins its nearest centre. A centre left with none moves, in place, to the worst-fitting slot."""
    while True:
        labels, to_centre = to_centres.argmin(axis=0), to_centres.min(axis=0)
        sizes = np.bincount(labels, minlength=len(centres))
        if sizes.all():
            return _Run(labels, centres, to_centre)
        empty, worst = sizes.argmin(), to_centre.argmax()
        if to_centre[worst] == 0:
            raise Refused(f"The slots are too alike to fill {len(centres)} clusters. Choose fewer clusters.")
        centres[empty] = slots[worst]
        to_centres[empty] = distances(centres[[empty]], slots, check)[0]


def _pam_runs(
    slots: Floats, matrix: Floats, central: Floats, ks: Sequence[int], seed: int, progress: Progress | None
) -> tuple[Floats, list[list[_Run]]]:
    def runs_for(k: int, check: Check) -> list[_Run]:
        runs = []
        for found in chain([classic_run(matrix, k)], seeded_runs(matrix, k, seed, STARTS)):
            check()
            labels = np.asarray(found.labels, dtype=int)
            # Both members of a pair are its medoid; this settles such ties as `summarise` does.
            medoids = np.array([medoid(matrix, np.flatnonzero(labels == label))[0] for label in np.unique(labels)])
            labels = np.unique(labels, return_inverse=True)[1]
            runs.append(_Run(labels, slots[medoids].astype(float), matrix[medoids[labels], np.arange(len(slots))]))
        return runs

    return central, run_each(runs_for, ks, progress)


def _dba_runs(
    slots: Floats, matrix: Floats, central: Floats, ks: Sequence[int], seed: int, progress: Progress | None
) -> tuple[Floats, list[list[_Run]]]:
    def from_start(task: tuple[int, int], check: Check) -> _Run:
        k, number = task
        if k == 1:
            centre = dba.average(slots, central, check=check)[None]
            return _assign(centre, distances(centre, slots, check), slots, check)
        if number:
            starts = _spread_out(matrix, k, np.random.default_rng([seed, k, number]))
        else:
            starts = next(seeded_runs(matrix, k, seed, 1)).medoids
        return _alternate(slots, slots[starts].astype(float), matrix[starts].astype(float), check)

    whole, *runs = run_each(from_start, [(1, 0), *product(ks, range(STARTS))], progress)
    return whole.centres[0], [runs[at : at + STARTS] for at in range(0, len(runs), STARTS)]


def _spread_out(matrix: Floats, k: int, generator: np.random.Generator) -> list[int]:
    """Each next slot is drawn in proportion to its distance from those already drawn, as in k-means++."""
    chosen = [int(generator.integers(len(matrix)))]
    while len(chosen) < k:
        nearest = matrix[chosen].min(axis=0).astype(float)
        chosen.append(int(generator.choice(len(matrix), p=nearest / nearest.sum())))
    return chosen


def _alternate(slots: Floats, centres: Floats, to_centres: Floats, check: Check) -> _Run:
    """Average and reassign until the labels hold under fully refined centres.

    While slots still change cluster, a centre gets one round per reassignment: more would fit members that leave.
    """
    run = _assign(centres, to_centres, slots, check)
    refined, settled = np.zeros(len(centres), dtype=bool), False
    for remaining in reversed(range(REASSIGNMENTS)):
        in_full = settled or not remaining
        stale = np.flatnonzero(~refined)
        for label in stale:
            members = slots[run.labels == label]
            centres[label] = dba.average(members, centres[label], dba.ROUNDS if in_full else 1, check=check)
        refined[stale] = in_full
        to_centres[stale] = distances(centres[stale], slots, check)
        before, run = run.labels, _assign(centres, to_centres, slots, check)
        moved = before != run.labels
        refined[before[moved]] = refined[run.labels[moved]] = False
        settled = not moved.any()
        if refined.all():
            break
    return run
