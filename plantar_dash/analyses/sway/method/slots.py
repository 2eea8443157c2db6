"""A trial filtered, resampled and cut into slots of equal length, and each slot's features."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.standing.gaps import filled
from plantar_dash.numerics.standing.trial import PreparedTrial

CUTOFF_HZ = 12.0
# Places along the last axis of `slot_features`.
AMPLITUDE, SD, FREQUENCY = range(3)


@dataclass(frozen=True, eq=False)
class Slots:
    """`values` is slots by samples by variables. `dropped` counts the slots that had a long gap."""

    starts_s: Floats
    values: Floats
    dropped: int


@lru_cache(maxsize=16)
def _butterworth(rate_hz: float) -> Floats:
    from scipy.signal import butter  # It loads slowly.

    return np.asarray(butter(2, CUTOFF_HZ, fs=rate_hz, output="sos"))


def _low_passed(series: Floats, rate_hz: float) -> Floats:
    from scipy.signal import sosfiltfilt  # It loads slowly.

    if rate_hz <= 2 * CUTOFF_HZ:  # Nothing above the cut-off was recorded.
        return series
    return np.asarray(sosfiltfilt(_butterworth(rate_hz), series, axis=0))


def cut(trial: PreparedTrial, slot_s: float, rate_hz: float) -> Slots:
    """What is left over at the end is not used."""
    samples = len(trial.series)
    slots = int((samples + 0.5) / trial.rate_hz / slot_s)
    starts_s = np.arange(slots) * float(slot_s)

    def sample_at(times_s: Floats) -> Ints:
        return np.rint(times_s * trial.rate_hz).astype(int).clip(max=samples)

    is_lost = np.isnan(trial.series).any(axis=1)
    lost_before = np.r_[0, np.cumsum(is_lost)]
    whole = lost_before[sample_at(starts_s + slot_s)] == lost_before[sample_at(starts_s)]

    offsets_s = np.arange(round(slot_s * rate_hz)) / rate_hz
    places = (starts_s[whole, None] + offsets_s) * trial.rate_hz
    smooth = _low_passed(filled(trial.series), trial.rate_hz)
    resampled = [np.interp(places, np.arange(samples), column) for column in smooth.T]
    return Slots(starts_s=starts_s[whole], values=np.stack(resampled, axis=-1), dropped=int((~whole).sum()))


def slot_features(values: Floats, rate_hz: float) -> Floats:
    """Slots by variables by amplitude (highest less lowest), SD, and the frequency in Hz with the most power."""
    amplitude = np.ptp(values, axis=1)
    sd = values.std(axis=1, ddof=1, dtype=float)
    spectrum = np.abs(np.fft.rfft(values, axis=1))
    strongest = spectrum[:, 1:].argmax(axis=1) + 1
    dominant_hz = np.where(amplitude > 0, strongest * rate_hz / values.shape[1], 0.0)
    return np.stack([amplitude, sd, dominant_hz], axis=-1)
