"""DBSCAN, with eps at the elbow of the sorted neighbour distances."""

import numpy as np

from plantar_dash.model.arrays import Floats, Ints

NOISE = -1


def neighbour_curve(distances: Floats, min_points: int) -> Floats:
    """Ascending: each point's radius that holds `min_points` points, itself included."""
    return np.sort([np.partition(row, min_points - 1)[min_points - 1] for row in distances])


def elbow(curve: Floats) -> float:
    """The value where an ascending curve lies furthest below the line between its ends."""
    chord = np.linspace(curve[0], curve[-1], len(curve))
    return float(curve[np.argmax(chord - curve)])


def eps_for(distances: Floats, min_points: int) -> float:
    return max(elbow(neighbour_curve(distances, min_points)), 1e-12)


def dbscan(distances: Floats, min_points: int, eps: float | None = None) -> Ints:
    """Each point's cluster, or `NOISE`. Without `eps`, the elbow is taken."""
    from sklearn.cluster import DBSCAN  # It loads slowly.

    model = DBSCAN(eps=eps or eps_for(distances, min_points), min_samples=min_points, metric="precomputed")
    return np.asarray(model.fit_predict(distances))
