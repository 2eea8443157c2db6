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


def validity(matrix: Floats, labels: Ints, to_centre: Floats, centres: Floats, overall: Floats) -> Indices:
    """`to_centre` is each slot's distance to its own centre, and `overall` the centre of all slots."""
    k, sizes = len(centres), np.bincount(labels)
    if k < 2:
        return Indices(None, None, None)
    between = sizes @ distances(overall[None], centres)[0]
    scatter = np.bincount(labels, to_centre) / sizes
    apart = distances(centres, centres)
    np.fill_diagonal(apart, np.inf)
    return Indices(
        _ratio((len(labels) - k) * between, (k - 1) * to_centre.sum()),
        float(((scatter[:, None] + scatter) / apart).max(axis=1).mean()) if apart.all() else None,
        _dunn(matrix, labels),
    )


def _dunn(matrix: Floats, labels: Ints) -> float | None:
    nearest, widest = np.inf, 0.0
    for label in np.unique(labels):
        inside = labels == label
        members = np.flatnonzero(inside)
        for at in range(0, len(members), ROWS_AT_ONCE):
            rows = matrix[members[at : at + ROWS_AT_ONCE]]
            nearest = min(nearest, rows.min(axis=0)[~inside].min())
            widest = max(widest, rows.max(axis=0)[inside].max())
    return _ratio(nearest, widest)


def _ratio(above: float, below: float) -> float | None:
    # The average of identical slots differs from them by rounding, which still counts as zero.
    return float(above / below) if below > 1e-12 * above else None
