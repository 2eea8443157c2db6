"""Area, velocity and mean frequency of the sway path, as Santos and Duarte (2016) define them."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.standing.gaps import runs
from plantar_dash.numerics.standing.trial import Trial

_COVERAGE = 0.95


@dataclass(frozen=True)
class Measures:
    area_cm2: float
    velocity_cm_s: float
    mean_frequency_hz: float


def _prediction_matrix(trial: Trial) -> Floats:
    """The covariance, scaled so that its ellipse holds a new sample with 95% probability."""
    seen = trial.path_cm[~np.isnan(trial.path_cm[:, 0])]
    n = len(seen)
    # With two degrees of freedom in the numerator, the F distribution's quantile has a closed form.
    quantile = (n - 2) / 2 * np.expm1(-2 / (n - 2) * np.log(1 - _COVERAGE))
    return np.asarray(np.cov(seen.T) * quantile * 2 * (n - 1) * (n + 1) / (n * (n - 2)))


def _mean_frequency_hz(path_cm: Floats, rate_hz: float) -> float:
    """Welch's spectrum with Hann windows of half the length, written out as scipy.signal takes a second to load."""
    length = len(path_cm) // 2
    if length < 2:
        return 0.0
    segments = np.lib.stride_tricks.sliding_window_view(path_cm, length, axis=0)[:: length - len(path_cm) // 4]
    windowed = (segments - segments.mean(axis=2, keepdims=True)) * np.hanning(length + 1)[:-1]
    power = (np.abs(np.fft.rfft(windowed)) ** 2).mean(axis=0)
    power[:, 1 : (length + 1) // 2] *= 2
    if not len(power := power[power.any(axis=1)]):
        return 0.0
    per_axis_hz = np.trapezoid(power * np.fft.rfftfreq(length, 1 / rate_hz)) / np.trapezoid(power)
    return float(np.average(per_axis_hz, weights=power.sum(axis=1)))


def sway_measures(trial: Trial) -> Measures:
    """Long gaps count for neither distance nor time, and the frequency is that of the longest stretch without one."""
    seen = ~np.isnan(trial.path_cm[:, 0])
    start, end = max(runs(seen), key=lambda run: run[1] - run[0])
    return Measures(
        float(np.pi * np.sqrt(max(np.linalg.det(_prediction_matrix(trial)), 0))),
        float(np.nansum(np.hypot(*np.diff(trial.path_cm, axis=0).T)) * trial.rate_hz / seen.sum()),
        _mean_frequency_hz(trial.path_cm[start:end], trial.rate_hz),
    )


def ellipse_cm(trial: Trial, points: int = 73) -> Floats:
    """The closed outline of the 95% prediction ellipse, as ML and AP."""
    squares, directions = np.linalg.eigh(_prediction_matrix(trial))
    turn = np.linspace(0, 2 * np.pi, points)
    return np.asarray(np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(squares.clip(0)) @ directions.T)
