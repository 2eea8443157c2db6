"""The fastest peer for profiles: the paper's method scripted from pyarrow, fastlowess and kmedoids."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import fastlowess
import kmedoids
import numpy as np
import pyarrow.csv

FEW_FITS = 3  # In each window. The clusters hardly change with more.


def smoothed(time_s: np.ndarray, values: np.ndarray, span: float, fits: int = FEW_FITS) -> np.ndarray:
    delta = span * np.ptp(time_s) / fits
    model = fastlowess.Lowess(span, delta=delta, scaling_method="mar", boundary_policy="noboundary", parallel=False)
    return np.array([model.fit(time_s, row).y for row in values])


def mean_rpp(path: Path, span: float, fits: int) -> np.ndarray:
    table = pyarrow.csv.read_csv(path, pyarrow.csv.ReadOptions(use_threads=False))
    pressure = np.array([table[name].to_numpy() for name in table.column_names if name.endswith("[kPa]")])
    total = pressure.sum(axis=0)
    standing = np.convolve(total > np.percentile(total, [25, 75]).mean(), np.ones(91) / 91, "same") > 0.5
    q1, q3 = np.percentile(pressure, [25, 75])
    extreme = (pressure < q1 - 1.5 * (q3 - q1)) | (pressure > q3 + 1.5 * (q3 - q1))
    cleaned = np.where(extreme, np.median(pressure, axis=1, keepdims=True), pressure)
    smooth = smoothed(table["time [s]"].to_numpy().astype(float), cleaned, span, fits)
    return ((smooth - smooth.min()) / np.ptp(smooth))[:, standing].mean(axis=1)


def profiles(folder: Path, span: float, fits: int, pool: Executor) -> dict[str, tuple[int, np.ndarray]]:
    """Each file's cluster and mean RPP."""
    paths = sorted(folder.glob("*_[LR].csv"))
    feet = np.array(list(pool.map(partial(mean_rpp, span=span, fits=fits), paths, chunksize=8)))
    distances = np.linalg.norm(feet[:, None] - feet, axis=2)
    runs = [
        min((kmedoids.fasterpam(distances, k, random_state=s, n_cpu=1) for s in range(20)), key=lambda run: run.loss)
        for k in range(2, min(11, len(feet)))
    ]
    labels = max((run.labels for run in runs), key=lambda labels: kmedoids.silhouette(distances, labels)[0])
    return {path.name: (int(cluster), foot) for path, cluster, foot in zip(paths, labels, feet, strict=True)}
