# /// script
# requires-python = ">=3.11,<3.12"
# dependencies = ["numpy<2", "pandas", "scikit-learn-extra==0.3.0", "setuptools", "statsmodels"]
# ///
"""The baseline: the paper's method as one would script it with pandas, statsmodels and scikit-learn-extra.

scikit-learn-extra needs NumPy 1, so this runs in an environment of its own: `uv run plain_script.py FOLDER`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score
from sklearn_extra.cluster import KMedoids
from statsmodels.nonparametric.smoothers_lowess import lowess


def mean_rpp(path: Path) -> np.ndarray:
    table = pd.read_csv(path)
    pressure = table.filter(like="[kPa]")
    total = pressure.sum(axis=1).rolling(91, center=True, min_periods=1).quantile(0.5)
    standing = total > (total.quantile(0.05) + total.quantile(0.95)) / 2
    q1, q3 = np.percentile(pressure, [25, 75])
    extreme = (pressure < q1 - 1.5 * (q3 - q1)) | (pressure > q3 + 1.5 * (q3 - q1))
    cleaned = pressure.mask(extreme, pressure.median(), axis=1)
    smooth = cleaned.apply(lambda column: lowess(column, table["time [s]"], frac=0.05, return_sorted=False))
    rpp = (smooth - smooth.min().min()) / (smooth.max().max() - smooth.min().min())
    return rpp[standing].mean().to_numpy()


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*_[LR].csv"))
    feet = np.array([mean_rpp(path) for path in paths])
    runs = [KMedoids(k, method="pam", init="build").fit(feet).labels_ for k in range(2, 11) if k < len(feet)]
    labels = max(runs, key=lambda run: silhouette_score(feet, run))
    print(json.dumps({path.name: [int(c), foot.tolist()] for path, c, foot in zip(paths, labels, feet, strict=True)}))
