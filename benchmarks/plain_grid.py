# /// script
# requires-python = ">=3.11,<3.12"
# dependencies = ["numpy<2", "scikit-learn-extra==0.3.0", "scipy", "setuptools"]
# ///
"""The comparison of methods on scikit-learn, SciPy and scikit-learn-extra, given the three distance matrices."""

import json
import sys
import time

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score
from sklearn_extra.cluster import KMedoids


def dbscan(distances: np.ndarray, least: int) -> np.ndarray:
    curve = np.sort(np.partition(distances, least - 1, axis=1)[:, least - 1])
    eps = max(curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)], 1e-12)
    return DBSCAN(eps, min_samples=least, metric="precomputed").fit_predict(distances)


def grid(distances: np.ndarray) -> dict[str, list[float | None]]:
    ks = range(2, 11)
    runs = {
        "kmedoids": [KMedoids(k, metric="precomputed", method="pam", init="build").fit(distances).labels_ for k in ks],
        "dbscan": [dbscan(distances, k) for k in ks],
    }
    for name in ("single", "complete", "average"):
        tree = linkage(squareform(distances, checks=False), name)
        runs[name] = [fcluster(tree, k, "maxclust") for k in ks]
    return {
        name: [silhouette_score(distances, one, metric="precomputed") if len(set(one)) > 1 else None for one in labels]
        for name, labels in runs.items()
    }


if __name__ == "__main__":
    matrices, started = dict(np.load(sys.argv[1])), time.perf_counter()
    silhouettes = {name: grid(distances) for name, distances in matrices.items()}
    print(json.dumps({"seconds": time.perf_counter() - started, "silhouettes": silhouettes}))
