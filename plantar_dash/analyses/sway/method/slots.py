"""A trial filtered, resampled and cut into slots of equal length, and each slot's features."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.standing.gaps import filled
from plantar_dash.numerics.standing.trial import Trial

CUTOFF_HZ = 12.0


@dataclass(frozen=True, eq=False)
class Slots:
    """`values` is slots by samples by variables. `dropped` counts the slots that had a long gap."""

    starts_s: Floats
    values: Floats
    dropped: int


@lru_cache(maxsize=16)
def _butterworth(rate_hz: float) -> Floats:
    from scipy.signal import butter

    return np.asarray(butter(2, CUTOFF_HZ, fs=rate_hz, output="sos"))


def _low_passed(series: Floats, rate_hz: float) -> Floats:
    if rate_hz <= 2 * CUTOFF_HZ:  # Nothing above the cut-off was recorded.
        return series
    from scipy.signal import sosfiltfilt

    return np.asarray(sosfiltfilt(_butterworth(rate_hz), series, axis=0))


def cut(trial: Trial, slot_s: float, rate_hz: float) -> Slots:
    """What is left over at the end is not used."""
    samples = len(trial.series)
    starts_s = np.arange(int((samples + 0.5) / trial.rate_hz / slot_s)) * float(slot_s)
    lost = np.r_[0, np.cumsum(np.isnan(trial.series).any(axis=1))]
    first, end = (
        np.rint(edge_s * trial.rate_hz).astype(int).clip(max=samples) for edge_s in (starts_s, starts_s + slot_s)
    )
    whole = lost[end] == lost[first]
    places = (starts_s[whole, None] + np.arange(round(slot_s * rate_hz)) / rate_hz) * trial.rate_hz
    smooth = _low_passed(filled(trial.series), trial.rate_hz)
    values = np.stack([np.interp(places, np.arange(samples), column) for column in smooth.T], axis=-1)
    return Slots(starts_s[whole], values, int((~whole).sum()))


def slot_features(values: Floats, rate_hz: float) -> Floats:
    """Slots by variables by amplitude (highest less lowest), SD, and the frequency in Hz with the most power."""
    amplitude = np.ptp(values, axis=1)
    strongest = np.abs(np.fft.rfft(values, axis=1))[:, 1:].argmax(axis=1) + 1
    dominant_hz = np.where(amplitude > 0, strongest * rate_hz / values.shape[1], 0.0)
    return np.stack([amplitude, values.std(axis=1, ddof=1, dtype=float), dominant_hz], axis=-1)
