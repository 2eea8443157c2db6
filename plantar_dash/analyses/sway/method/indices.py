"""Cluster validity indices as dtwclust computes them, on unsquared DTW distances."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.sway.method.dtw import distances
from plantar_dash.model.arrays import Floats, Ints

ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Indices:
    """Higher is better, except for Davies-Bouldin. None where the definition divides by zero."""

    calinski_harabasz: float | None
    davies_bouldin: float | None
    dunn: float | None

    @property
    def higher_is_better(self) -> tuple[float, float, float]:
        """For ranking. An index that is not defined ranks last."""
        return self.calinski_harabasz or 0, -(self.davies_bouldin or np.inf), self.dunn or 0


def validity(matrix: Floats, labels: Ints, to_centre: Floats, centres: Floats, overall: Floats) -> Indices:
    """`to_centre` is each slot's distance to its own centre, and `overall` the centre of all slots."""
    if len(centres) < 2:
        return Indices(calinski_harabasz=None, davies_bouldin=None, dunn=None)
    return Indices(
        calinski_harabasz=_calinski_harabasz(labels, to_centre, centres, overall),
        davies_bouldin=_davies_bouldin(labels, to_centre, centres),
        dunn=_dunn(matrix, labels),
    )


def _calinski_harabasz(labels: Ints, to_centre: Floats, centres: Floats, overall: Floats) -> float | None:
    k = len(centres)
    between = np.bincount(labels) @ distances(overall[None], centres)[0]
    within = to_centre.sum()
    return _ratio((len(labels) - k) * between, (k - 1) * within)


def _davies_bouldin(labels: Ints, to_centre: Floats, centres: Floats) -> float | None:
    separation = distances(centres, centres)
    np.fill_diagonal(separation, np.inf)
    if not separation.all():
        return None
    scatter = np.bincount(labels, weights=to_centre) / np.bincount(labels)
    similarity = (scatter[:, None] + scatter) / separation
    return float(similarity.max(axis=1).mean())


def _dunn(matrix: Floats, labels: Ints) -> float | None:
    nearest = np.inf
    widest = 0.0
    for label in np.unique(labels):
        inside = labels == label
        members = np.flatnonzero(inside)
        for at in range(0, len(members), ROWS_AT_ONCE):
            rows = matrix[members[at : at + ROWS_AT_ONCE]]
            nearest = min(nearest, rows.min(axis=0)[~inside].min())
            widest = max(widest, rows.max(axis=0)[inside].max())
    return _ratio(nearest, widest)


def _ratio(numerator: float, denominator: float) -> float | None:
    # The average of identical slots differs from them by rounding, which still counts as zero.
    return float(numerator / denominator) if denominator > 1e-12 * numerator else None
