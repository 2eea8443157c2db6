"""Pairing the clusters of two clusterings."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from plantar_dash.model.arrays import Floats, Mask


def best_pairs(costs: Floats, allowed: Mask) -> dict[int, int]:
    """Row to column, one to one: as many allowed pairs as possible, at the least cost."""
    prohibitive = np.abs(costs).sum() + 1
    rows, columns = linear_sum_assignment(np.where(allowed, costs, prohibitive))
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if allowed[row, column]}
