"""The distances between feet. See docs/methods.md."""

from collections.abc import Iterator, Sequence

import ckmeans
import numpy as np

from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.settings import LOADS, Distance
from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.clustering.medoids import MANY_POINTS

_BLOCK_VALUES = 1 << 17  # Rows are taken in blocks that stay in the processor's cache.


def _square(feet: int) -> Floats:
    """Thousands of feet get single precision, which halves the memory and the time of every pass over it."""
    return np.zeros((feet, feet), dtype=np.float32 if feet > MANY_POINTS else np.float64)


def _row_blocks(feet: int) -> list[slice]:
    rows = max(1, _BLOCK_VALUES // feet)
    return [slice(start, start + rows) for start in range(0, feet, rows)]


def euclidean_blocks(points: Floats) -> Iterator[Floats]:
    """The distance matrix, some rows at a time."""
    columns = np.ascontiguousarray(points.T)
    for rows in _row_blocks(len(points)):
        block = np.zeros((len(points[rows]), len(points)))
        for values in columns:
            block += (values[rows, None] - values) ** 2
        yield np.sqrt(block, out=block)


def euclidean(points: Floats) -> Floats:
    result = _square(len(points))
    for rows, block in zip(_row_blocks(len(points)), euclidean_blocks(points), strict=True):
        result[rows] = block
    return result


def pairs(slopes: Floats, correlations: Floats) -> Floats:
    """The acute angle between two feet's lines, weighted by their mean |r| and averaged over region pairs."""
    angles = np.arctan(slopes.T.copy())
    weights = np.abs(correlations.T.copy()) / (2 * slopes.shape[1])
    result = _square(len(slopes))
    angles = angles.astype(result.dtype)
    weights = weights.astype(result.dtype)
    for rows in _row_blocks(len(slopes)):
        for angle, weight in zip(angles, weights, strict=True):
            between = np.abs(angle[rows, None] - angle)
            result[rows] += np.minimum(between, np.pi - between) * (weight[rows, None] + weight)
    return result


def _silhouette_on_a_line(groups: Sequence[Floats]) -> float:
    """Mean silhouette of sorted, consecutive groups, without a distance matrix."""
    means = np.array([-np.inf, *(group.mean() for group in groups), np.inf])
    total = 0.0
    for i, group in enumerate(groups):
        if (size := len(group)) > 1:
            rank = np.arange(1, size + 1)
            running = np.cumsum(group)
            within = (group * (2 * rank - size) + running[-1] - 2 * running) / (size - 1)
            nearest = np.minimum(group - means[i], means[i + 2] - group)
            total += ((nearest - within) / np.maximum(nearest, within)).sum()
    return total / sum(map(len, groups))


def region_centres(values: Floats) -> Floats:
    """The centres of the optimal one-dimensional k-means, with k = 2..10 by silhouette."""
    values = values.round(9)  # Rounding noise is not a second distinct value.
    most = min(10, len(np.unique(values)), len(values) - 1)
    if most < 2:
        return np.array([values.mean()])
    best = max((ckmeans.ckmeans(values, k) for k in range(2, most + 1)), key=_silhouette_on_a_line)
    return np.array([group.mean() for group in best])


def all_centres(mean_rpp: Floats) -> list[Floats]:
    return [region_centres(values) for values in mean_rpp.T]


def centers(mean_rpp: Floats, centres: list[Floats] | None = None) -> Floats:
    """Equation 7.5: differences between the feet's regional centres, weighted by log(number of centres)."""
    centres = centres or all_centres(mean_rpp)
    weights = np.log([len(region) for region in centres])
    snapped = [
        region[np.abs(values[:, None] - region).argmin(axis=1)] * weight / (weights.sum() or 1)
        for values, region, weight in zip(mean_rpp.T, centres, weights, strict=True)
    ]
    result = _square(len(mean_rpp))
    # Many feet share a place. On a binary grid sums are exact, so k-medoids does not swap equals until its limit.
    on_grid = np.round(np.array(snapped) * 2.0**36) / 2.0**36
    for rows in _row_blocks(len(mean_rpp)):
        for values in on_grid:
            result[rows] += np.abs(values[rows, None] - values)
    return result


def distance_matrix(feet: Sequence[FootFeatures], distance: Distance, centres: list[Floats] | None = None) -> Floats:
    """`centres` are frozen levels for `centers`; without them, the levels are found among these feet."""
    if distance in LOADS:
        return euclidean(np.array([foot.loads for foot in feet]))
    if distance == "pairs":
        return pairs(np.array([foot.slopes for foot in feet]), np.array([foot.correlations for foot in feet]))
    mean_rpp = np.array([foot.mean_rpp for foot in feet])
    return euclidean(mean_rpp) if distance == "rpp" else centers(mean_rpp, centres)
