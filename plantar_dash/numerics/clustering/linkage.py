"""Agglomerative clustering."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from plantar_dash.model.arrays import Floats, Ints


def merge_tree(distances: Floats, linkage: str) -> Floats:
    """SciPy's linkage matrix."""
    condensed = squareform(distances, checks=False)
    return np.asarray(hierarchy.linkage(condensed, method=linkage))


def cut(tree: Floats, k: int) -> Ints:
    """Exactly k clusters, by undoing the last merges; cutting by height gives fewer where heights tie."""
    ranked = tree.copy()
    ranked[:, 2] = np.arange(len(tree))
    return np.asarray(hierarchy.fcluster(ranked, k, criterion="maxclust"), dtype=int) - 1
