"""Standardised differences between two groups, as a manuscript's Table 1 gives them."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

_TINY = 1e-9


def numbers_difference(reference: Sequence[float], other: Sequence[float]) -> float:
    """The difference in means over the root of the mean variance. It is infinite if two constant groups differ."""
    gap = float(np.mean(other) - np.mean(reference))
    if np.ptp(reference) == np.ptp(other) == 0:
        return 0.0 if reference[0] == other[0] else math.copysign(math.inf, gap)
    return gap / math.sqrt((np.var(reference, ddof=1) + np.var(other, ddof=1)) / 2)


def categories_difference(reference: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """The Mahalanobis distance between the groups' shares. It has no sign, and is infinite if no category is shared."""
    if not set(reference) & set(other):
        return math.inf
    categories = list(dict.fromkeys([*reference, *other]))
    shares = np.array([[group.count(one) / len(group) for one in categories] for group in (reference, other)])
    covariance = np.mean([np.diag(own) - np.outer(own, own) for own in shares], axis=0)
    gap = shares[1] - shares[0]
    return math.sqrt(max(0.0, gap @ np.linalg.pinv(covariance, _TINY) @ gap))
