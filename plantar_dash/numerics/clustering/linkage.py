"""Agglomerative clustering."""

import numpy as np

from plantar_dash.model.arrays import Floats, Ints


def merge_tree(distances: Floats, linkage: str) -> Floats:
    """SciPy's linkage matrix."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    return np.asarray(hierarchy.linkage(squareform(distances, checks=False), linkage))


def cut(tree: Floats, k: int) -> Ints:
    """Exactly k clusters, by undoing the last merges; cutting by height gives fewer where heights tie."""
    from scipy.cluster import hierarchy

    ranked = tree.copy()
    ranked[:, 2] = np.arange(len(tree))
    return np.asarray(hierarchy.fcluster(ranked, k, "maxclust"), dtype=int) - 1
