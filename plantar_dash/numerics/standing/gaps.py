"""An even time base, and what becomes of missing samples."""

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.recording import Flag, SwayTrial
from plantar_dash.model.wording import count
from plantar_dash.numerics.episodes import true_runs

# Sway is mostly slower than 1 Hz, so a straight line across this much loses little.
LONGEST_BRIDGE_S = 0.2
_MOST_SPANS = 200


def evenly_timed(trial: SwayTrial) -> tuple[float, Floats]:
    """The rate, and the samples at that rate with NaN for skipped rows. Times that were only rounded move nothing."""
    time_s = trial.time_s
    values = np.asarray(trial.positions_cm, dtype=float)
    steps_s = np.diff(time_s)
    usual_s = steps_s[steps_s < 1.75 * np.median(steps_s)].mean()
    samples_per_step = np.maximum(1, np.rint(steps_s / usual_s))
    index = np.r_[0, np.cumsum(samples_per_step)].astype(int)
    rate_hz = float(index[-1] / time_s[-1])
    if abs(round(rate_hz) * time_s[-1] - index[-1]) < 0.4:
        rate_hz = float(round(rate_hz))
    if np.abs(time_s * rate_hz - index).max() < 0.75:
        even = np.full((index[-1] + 1, values.shape[1]), np.nan)
        even[index] = values
        return rate_hz, even
    grid_s = np.arange(int(time_s[-1] * rate_hz) + 1) / rate_hz
    even = np.column_stack([np.interp(grid_s, time_s, column) for column in values.T])
    before = np.minimum(np.searchsorted(time_s, grid_s, side="right"), len(steps_s)) - 1
    even[steps_s[before] > max(LONGEST_BRIDGE_S, 2 / rate_hz)] = np.nan
    return rate_hz, even


def filled(values: Floats) -> Floats:
    """With straight lines across every gap, and the nearest value at either end."""
    whole = values.copy()
    index = np.arange(len(values))
    for column in whole.T:
        lost = np.isnan(column)
        if lost.any() and not lost.all():
            column[lost] = np.interp(index[lost], index[~lost], column[~lost])
    return whole


def _gap_flag(kind: str, lost: Mask, rate_hz: float, words: str) -> Flag:
    """`words` follow the number of gaps, and have places for `limit_s` and `total_s`."""
    spans_s = true_runs(np.asarray(lost.any(axis=1))) / rate_hz
    sentence = f"{count(len(spans_s), 'gap')} {words.format(limit_s=LONGEST_BRIDGE_S, total_s=np.diff(spans_s).sum())}"
    listed_s = tuple((start, end) for start, end in spans_s[:_MOST_SPANS].tolist())
    return Flag(kind, sentence, spans_s=listed_s)


def bridged(values: Floats, rate_hz: float) -> tuple[Floats, tuple[Flag, ...]]:
    """Short gaps filled and long ones left, with a flag for each kind that occurs."""
    lost = np.isnan(values)
    if not lost.any():
        return values, ()
    long = np.zeros_like(lost)
    for channel in np.flatnonzero(lost.any(axis=0)):
        for start, end in true_runs(lost[:, channel]):
            long[start:end, channel] = (end - start) / rate_hz > LONGEST_BRIDGE_S
    short = lost & ~long
    flags = []
    if short.any():
        words = "of up to {limit_s} s ({total_s:.2f} s in all) bridged by straight lines."
        flags.append(_gap_flag("bridged gaps", short, rate_hz, words))
    if long.any():
        words = "of over {limit_s} s ({total_s:.1f} s in all) left empty; slots with one are dropped."
        flags.append(_gap_flag("long gaps", long, rate_hz, words))
    return np.where(long, np.nan, filled(values)), tuple(flags)
