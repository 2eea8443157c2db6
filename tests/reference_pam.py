# /// script
# requires-python = ">=3.11,<3.12"
# dependencies = ["numpy<2", "scikit-learn-extra==0.3.0", "setuptools"]
# ///
"""Prints the cost of scikit-learn-extra's PAM for k = 2..10 on each distance matrix in an .npz file."""

import json
import sys

import numpy as np
from sklearn_extra.cluster import KMedoids

if __name__ == "__main__":
    costs = {
        name: [KMedoids(k, metric="precomputed", method="pam", init="build").fit(matrix).inertia_ for k in range(2, 11)]
        for name, matrix in np.load(sys.argv[1]).items()
    }
    print(json.dumps(costs))
