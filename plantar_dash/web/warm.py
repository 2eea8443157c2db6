"""Imported once by the fork server, so that a job starts with its libraries and compiled kernels in place."""

import kmedoids  # noqa: F401
import numpy as np
import scipy.signal
import scipy.stats  # noqa: F401
import skimage.draw
import skimage.filters
import skimage.segmentation  # noqa: F401
import sklearn.cluster
import sklearn.linear_model
import sklearn.svm  # noqa: F401
import statsmodels.duration.hazard_regression
import statsmodels.genmod.generalized_estimating_equations
import statsmodels.regression.linear_model  # noqa: F401

import plantar_dash.web.workers  # noqa: F401
from plantar_dash import analyses
from plantar_dash.analyses.sway.method import dtw
from plantar_dash.numerics.lowess import lowess

analyses.by_name()

# Numba loads a kernel at its first call. These start no thread, which a process that forks must not have.
lowess(np.arange(8.0), np.ones((1, 8)), window=4)
dtw.distances(np.ones((1, 4, 2)), np.ones((1, 4, 2)))
