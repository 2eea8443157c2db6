"""Imported once by the fork server, so that a job starts with its libraries and compiled kernel in place."""

import numpy as np
import scipy.cluster.hierarchy
import scipy.signal
import scipy.sparse.linalg  # noqa: F401

import plantar_dash.web.workers  # noqa: F401
from plantar_dash.numerics.lowess import lowess

lowess(np.arange(8.0), np.ones((1, 8)), 4)
