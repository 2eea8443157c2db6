"""LOWESS: local lines with tricube weights and three robustness passes (Cleveland 1979).

Lines are fitted at anchors a fraction of the window apart and joined by straight segments. The tests hold the
result to statsmodels' fit at every sample.
"""

import numba
import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, row_slices

ROBUSTNESS_PASSES = 3
ANCHORS_PER_WINDOW = 24
_RESTING_ANCHORS = 240
_VECTOR_SAMPLES = 32  # What one turn of the compiled loop takes. A remainder would be summed one by one.

# Reordered sums let the inner loop use vector instructions; NaN and infinity keep their meaning.
_kernel = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp"}, error_model="numpy")


@_kernel
def _fit(x: Floats, ys: Floats, robustness: Floats, window: int, stride: int, fitted: Floats) -> None:
    """Kept to one function with unsigned indices: calls, slices and tests for negative indices slow it."""
    n = len(x)
    length = min(n, window + -window % _VECTOR_SAMPLES)  # The extra samples weigh nothing.
    padded = np.uint64(length)
    offsets = np.empty(padded)
    closeness = np.empty(padded)
    left = previous = anchor = 0
    while previous < n - 1:
        while left + window < n and x[anchor] > (x[left] + x[left + window]) / 2:
            left += 1
        at = x[anchor]
        first = np.uint64(min(left, n - length))
        radius = max(at - x[left], x[left + window - 1] - at)
        for j in range(padded):
            u = (x[first + j] - at) / radius
            near = max(1.0 - abs(u) * u * u, 0.0)
            offsets[j] = u
            closeness[j] = near * near * near
        for row in range(len(ys)):
            sum_w = sum_wu = sum_wuu = sum_wy = sum_wuy = 0.0
            for j in range(padded):
                w = closeness[j] * robustness[row, first + j]
                wu = w * offsets[j]
                y = ys[row, first + j]
                sum_w += w
                sum_wu += wu
                sum_wuu += wu * offsets[j]
                sum_wy += w * y
                sum_wuy += wu * y
            # A line needs two samples with weight, and no weight is above 1.
            if sum_w < 1.5 and np.sum(closeness * robustness[row, first : first + padded] > 1e-12) < 2:
                fitted[row, anchor] = ys[row, anchor]
            else:
                mean_u = sum_wu / sum_w
                mean_y = sum_wy / sum_w
                variance = max(sum_wuu / sum_w - mean_u * mean_u, 1e-14)
                covariance = sum_wuy / sum_w - mean_u * mean_y
                fitted[row, anchor] = mean_y - mean_u * covariance / variance
            slope = (fitted[row, anchor] - fitted[row, previous]) / (at - x[previous])
            for j in range(np.uint64(previous + 1), np.uint64(anchor)):
                fitted[row, j] = fitted[row, previous] + slope * (x[j] - x[previous])
        previous = anchor
        anchor = min(anchor + stride, n - 1)


@_kernel
def _ranked(values: Floats, rank: int, below: Floats, above: Floats) -> float:
    """Quickselect without a branch on the data, which makes numba's own slow. It overwrites all three arrays."""
    size = len(values)
    scatter = 1
    while True:
        scatter = scatter * 48271 % 2147483647  # A fixed place would be a poor pivot every time on some smooth shape.
        pivot = values[scatter % size]
        smaller = larger = 0
        for value in values[:size]:
            below[np.uint64(smaller)] = above[np.uint64(larger)] = value
            smaller += value < pivot
            larger += value > pivot
        if rank < smaller:
            values, below = below, values
            size = smaller
        elif rank >= size - larger:
            values, above = above, values
            rank -= size - larger
            size = larger
        else:
            return pivot


@_kernel
def _median(magnitudes: Floats) -> float:
    n = len(magnitudes)
    upper = _ranked(magnitudes.copy(), n // 2, np.empty(n), np.empty(n))
    lower = 0.0
    smaller = 0
    for value in magnitudes:
        smaller += value < upper
        lower = max(lower, value if value < upper else 0.0)
    return (lower + upper) / 2 if 2 * smaller == n else upper


@_kernel
def _reweigh(y: Floats, fitted: Floats, weights: Floats) -> bool:
    """Bisquare weights from the residuals. Returns whether most of those are nothing but rounding."""
    total = 0.0
    for j in range(len(y)):
        weights[j] = abs(y[j] - fitted[j])
        total += abs(y[j])
    spread = 6 * _median(weights)
    rounding = max(1e-10 * total / len(y), 1e-300)
    scale = max(spread, rounding)
    for j in range(len(y)):
        share = min(weights[j] / scale, 1.0)
        weights[j] = (1.0 - share * share) * (1.0 - share * share)
    return spread < rounding


@_kernel
def _robust_fit(x: Floats, ys: Floats, window: int, stride: int) -> tuple[Floats, Mask]:
    """Also which rows were fitted exactly at most of their samples, as a sensor that mostly rests is."""
    fitted = np.empty_like(ys)
    robustness = np.ones_like(ys)
    resting = np.zeros(len(ys), dtype=np.bool_)
    _fit(x, ys, robustness, window, stride, fitted)
    for _ in range(ROBUSTNESS_PASSES):
        for row in range(len(ys)):
            resting[row] |= _reweigh(ys[row], fitted[row], robustness[row])
        _fit(x, ys, robustness, window, stride, fitted)
    return fitted, resting


@_kernel
def _smooth(x: Floats, ys: Floats, parts: Ints, most: int, stride: int) -> None:
    """In place, and in one call, so that another thread has Python to itself meanwhile."""
    for start, end in parts:
        window = min(most, end - start)
        if window < 4:  # The outermost samples have no weight, so the line would pass through the rest.
            continue
        own = np.ascontiguousarray(ys[:, start:end])
        fitted, resting = _robust_fit(x[start:end], own, window, stride or max(1, window // ANCHORS_PER_WINDOW))
        for row in range(len(own)):
            line = fitted[row]
            least = -np.inf
            highest = np.inf
            if resting[row]:  # Few other samples keep any weight, so the fit is jagged and can run wild.
                least = own[row].min()
                highest = own[row].max()
                if least < highest:
                    fine = stride or max(1, window // _RESTING_ANCHORS)
                    refitted, _ = _robust_fit(x[start:end], own[row : row + 1], window, fine)
                    line = refitted[0]
            for j in range(end - start):
                ys[row, start + j] = min(max(line[j], least), highest)


def lowess(x: Floats, ys: Floats, window: int, stride: int = 0, parts: Ints | None = None) -> Floats:
    """Smooth each row of `ys` over strictly rising `x`, with `window` samples in each local fit.

    `parts` are the starts and ends of stretches to smooth apart. `stride` overrides the samples between anchors.
    The fit is made in double precision, and returned in single if `ys` are.
    """
    if parts is None:
        parts = np.array([[0, len(x)]])
    smoothed = np.array(ys, dtype=np.result_type(ys, np.float32), order="C")
    for rows in row_slices(smoothed):
        fitted = smoothed[rows].astype(float, copy=False)
        _smooth(np.require(x, float, ["C", "W"]), fitted, np.array(parts, dtype=np.int64), window, stride)
        smoothed[rows] = fitted
    return smoothed
