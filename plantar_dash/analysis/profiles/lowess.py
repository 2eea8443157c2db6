"""LOWESS: local lines with tricube weights and three robustness passes (Cleveland 1979).

Lines are fitted at anchors a fraction of the window apart and joined by straight segments. The tests hold the
result to statsmodels' fit at every sample.
"""

import numba
import numpy as np

from plantar_dash.model.arrays import Floats

ROBUSTNESS_PASSES = 3
ANCHORS_PER_WINDOW = 24

# Reordered sums let the inner loop use vector instructions; NaN and infinity keep their meaning.
_kernel = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp"}, error_model="numpy")


@_kernel
def _local_line(x: Floats, y: Floats, robustness: Floats, at: float, fallback: float) -> float:
    """The weighted line through one window, evaluated at `at`."""
    per_radius = 1.0 / max(at - x[0], x[-1] - at)
    sum_w = sum_wu = sum_wuu = sum_wy = sum_wuy = 0.0
    weighted = 0
    for j in range(len(x)):
        u = (x[j] - at) * per_radius
        closeness = 1.0 - abs(u) * u * u
        w = closeness * closeness * closeness * robustness[j]
        weighted += w > 1e-12
        sum_w += w
        sum_wu += w * u
        sum_wuu += w * u * u
        sum_wy += w * y[j]
        sum_wuy += w * u * y[j]
    if weighted < 2:
        return fallback
    mean_u, mean_y = sum_wu / sum_w, sum_wy / sum_w
    variance = max(sum_wuu / sum_w - mean_u * mean_u, 1e-14)
    return mean_y - mean_u * (sum_wuy / sum_w - mean_u * mean_y) / variance


@_kernel
def _fit(x: Floats, ys: Floats, robustness: Floats, window: int, stride: int, fitted: Floats) -> None:
    n = len(x)
    for row in range(len(ys)):
        y, weights, out = ys[row], robustness[row], fitted[row]
        left = previous = anchor = 0
        while True:
            while left + window < n and x[anchor] > (x[left] + x[left + window]) / 2:
                left += 1
            right = left + window
            out[anchor] = _local_line(x[left:right], y[left:right], weights[left:right], x[anchor], y[anchor])
            if anchor > previous + 1:
                slope = (out[anchor] - out[previous]) / (x[anchor] - x[previous])
                for j in range(previous + 1, anchor):
                    out[j] = out[previous] + slope * (x[j] - x[previous])
            if anchor == n - 1:
                break
            previous, anchor = anchor, min(anchor + stride, n - 1)


@_kernel
def _bisquare(residuals: Floats, scales: Floats, robustness: Floats) -> None:
    for row in range(len(residuals)):
        for j in range(residuals.shape[1]):
            u = min(residuals[row, j] / scales[row], 1.0)
            robustness[row, j] = (1.0 - u * u) ** 2


def lowess(x: Floats, ys: Floats, window: int, stride: int | None = None) -> Floats:
    """Smooth each row of `ys` over strictly rising `x`, with `window` samples in each local fit."""
    window = min(window, len(x))
    if window < 4:  # The outermost samples have no weight, so the line would pass through the rest.
        return ys.copy()
    x, ys = np.array(x, dtype=float), np.array(ys, dtype=float, order="C")
    stride = stride or max(1, window // ANCHORS_PER_WINDOW)
    fitted, robustness = np.empty_like(ys), np.ones_like(ys)
    # Where most samples are fitted exactly, residuals are rounding noise and must not set the scale.
    least_scale = np.maximum(1e-10 * np.abs(ys).max(axis=1), 1e-300)
    _fit(x, ys, robustness, window, stride, fitted)
    for _ in range(ROBUSTNESS_PASSES):
        residuals = np.abs(ys - fitted)
        _bisquare(residuals, np.maximum(6 * _row_medians(residuals), least_scale), robustness)
        _fit(x, ys, robustness, window, stride, fitted)
    return fitted


def _row_medians(values: Floats) -> Floats:
    """Four times quicker than np.median, whose two-point partition has no vector implementation."""
    upper = values.shape[1] // 2
    split = np.partition(values, upper, axis=1)
    return split[:, upper] if values.shape[1] % 2 else (split[:, upper] + split[:, :upper].max(axis=1)) / 2
