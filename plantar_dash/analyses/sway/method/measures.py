"""Area, velocity and mean frequency of the sway path, as Santos and Duarte (2016) define them."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.episodes import true_runs
from plantar_dash.numerics.standing.trial import PreparedTrial

_COVERAGE = 0.95


@dataclass(frozen=True)
class Measures:
    area_cm2: float
    velocity_cm_s: float
    mean_frequency_hz: float


def _prediction_matrix(trial: PreparedTrial) -> Floats:
    """The covariance, scaled so that its ellipse holds a new sample with 95% probability."""
    seen = trial.path_cm[~np.isnan(trial.path_cm[:, 0])]
    n = len(seen)
    # With two degrees of freedom in the numerator, the F distribution's quantile has a closed form.
    quantile = (n - 2) / 2 * np.expm1(-2 / (n - 2) * np.log(1 - _COVERAGE))
    return np.asarray(np.cov(seen.T) * quantile * 2 * (n - 1) * (n + 1) / (n * (n - 2)))


def _mean_frequency_hz(path_cm: Floats, rate_hz: float) -> float:
    """From Welch's spectrum with Hann windows of half the length. Each axis counts by its power."""
    from scipy.signal import welch  # It loads slowly.

    length = len(path_cm) // 2
    if length < 2:
        return 0.0
    frequencies_hz, power = welch(path_cm.T, fs=rate_hz, nperseg=length, noverlap=len(path_cm) // 4)
    power = power[power.any(axis=1)]
    if not len(power):
        return 0.0
    per_axis_hz = np.trapezoid(power * frequencies_hz) / np.trapezoid(power)
    return float(np.average(per_axis_hz, weights=power.sum(axis=1)))


def sway_measures(trial: PreparedTrial) -> Measures:
    """Long gaps count for neither distance nor time, and the frequency is that of the longest stretch without one."""
    seen = ~np.isnan(trial.path_cm[:, 0])
    start, end = max(true_runs(seen), key=lambda run: run[1] - run[0])
    determinant = max(np.linalg.det(_prediction_matrix(trial)), 0)
    moves_cm = np.diff(trial.path_cm, axis=0)
    length_cm = np.nansum(np.hypot(moves_cm[:, 0], moves_cm[:, 1]))
    return Measures(
        area_cm2=float(np.pi * np.sqrt(determinant)),
        velocity_cm_s=float(length_cm * trial.rate_hz / seen.sum()),
        mean_frequency_hz=_mean_frequency_hz(trial.path_cm[start:end], trial.rate_hz),
    )


def ellipse_cm(trial: PreparedTrial, points: int = 73) -> Floats:
    """The closed outline of the 95% prediction ellipse, as ML and AP."""
    squared_radii, directions = np.linalg.eigh(_prediction_matrix(trial))
    angles = np.linspace(0, 2 * np.pi, points)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle * np.sqrt(squared_radii.clip(min=0))
    return np.asarray(ellipse @ directions.T)
