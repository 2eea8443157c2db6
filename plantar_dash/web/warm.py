"""Imported once by the fork server, so that a job starts with its libraries and compiled kernels in place."""

import numpy as np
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
