# /// script
# requires-python = ">=3.11,<3.12"
# dependencies = ["ckmeans", "numpy<2", "scikit-learn-extra==0.3.0", "scipy", "setuptools"]
# ///
"""The comparison of methods on scikit-learn, SciPy and scikit-learn-extra, from each foot's features.

uv run plain_grid.py FEATURES.npz RANDOM_STARTS
"""

import json
import sys
import time

import ckmeans
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import silhouette_score
from sklearn_extra.cluster import KMedoids


def pairs(slopes: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    total = np.zeros((len(slopes), len(slopes)))
    for angle, weight in zip(np.arctan(slopes.T), np.abs(correlations.T), strict=True):
        between = np.abs(angle[:, None] - angle)
        total += np.minimum(between, np.pi - between) * (weight[:, None] + weight) / 2
    return total / slopes.shape[1]


def centers(mean_rpp: np.ndarray) -> np.ndarray:
    snapped, weights = [], []
    for values in mean_rpp.T.copy():
        gaps = np.abs(values[:, None] - values)
        levels = [np.array([group.mean() for group in ckmeans.ckmeans(values, k)]) for k in range(2, 11)]
        splits = [(one, np.abs(values[:, None] - one).argmin(axis=1)) for one in levels]
        centres, labels = max(splits, key=lambda split: silhouette_score(gaps, split[1], metric="precomputed"))
        weights.append(np.log(len(centres)))
        snapped.append(centres[labels] * weights[-1])
    return squareform(pdist(np.transpose(snapped) / sum(weights), "cityblock"))


def k_medoids(distances: np.ndarray, k: int, starts: int) -> np.ndarray:
    inits = [{"init": "build"}, *({"init": "random", "random_state": seed} for seed in range(starts))]
    runs = (KMedoids(k, metric="precomputed", method="pam", **init).fit(distances) for init in inits)
    return min(runs, key=lambda run: run.inertia_).labels_


def dbscan(distances: np.ndarray, least: int) -> np.ndarray:
    curve = np.sort(np.partition(distances, least - 1, axis=1)[:, least - 1])
    eps = max(curve[np.argmax(np.linspace(curve[0], curve[-1], len(curve)) - curve)], 1e-12)
    return DBSCAN(eps, min_samples=least, metric="precomputed").fit_predict(distances)


def grid(distances: np.ndarray, starts: int) -> dict[str, list[float | None]]:
    ks = range(2, 11)
    runs = {
        "kmedoids": [k_medoids(distances, k, starts) for k in ks],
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
    feet, started = dict(np.load(sys.argv[1])), time.perf_counter()
    matrices = {
        "rpp": squareform(pdist(feet["mean_rpp"])),
        "pairs": pairs(feet["slopes"], feet["correlations"]),
        "centers": centers(feet["mean_rpp"]),
    }
    silhouettes = {name: grid(distances, int(sys.argv[2])) for name, distances in matrices.items()}
    print(json.dumps({"seconds": time.perf_counter() - started, "silhouettes": silhouettes}))
