"""How an insole's temperature channels change while the foot stands."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Marks, Signal
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing

CURVE_POINTS = 96
_EDGE_S = 60.0
_PLAUSIBLE_C = (0, 50)  # Outside this a sensor has dropped out: digital ones then send -127 or 85.
_EPISODES_ONLY = Preprocessing(fence_iqr=0.0, span=0.0)


@dataclass(frozen=True, eq=False)
class Warming:
    """Per region, NaN where it has no channel. `curves_c` is regions by the times in `time_s`.

    `warming_c` is from the first minute of standing to the last, and `episode_warming_c` the same within each episode.
    """

    mean_c: Floats
    warming_c: Floats
    episode_warming_c: Floats
    episodes_s: Floats
    time_s: Floats
    curves_c: Floats


def _medians(temperature_c: Floats, taken: Mask | slice) -> Floats:
    """Medians, so that a spike does not pass for warming."""
    own = np.sort(temperature_c[taken], axis=0)  # NaN sorts last.
    known = (~np.isnan(own)).sum(axis=0)
    if not len(own):
        return np.full(own.shape[1], np.nan)
    return np.take_along_axis(own, np.array([(known - 1) // 2, known // 2]), axis=0).mean(axis=0)


def _rise(time_s: Floats, temperature_c: Floats, start_s: float, end_s: float) -> Floats:
    edge_s = min(_EDGE_S, (end_s - start_s) / 4)

    def level_c(from_s: float) -> Floats:
        return _medians(temperature_c, (time_s >= from_s) & (time_s <= from_s + edge_s))

    return level_c(end_s - edge_s) - level_c(start_s)


def warming(signal: Signal, layout: Layout, marks: Marks) -> Warming:
    if signal.temperature_c is None:
        raise Refused("It has no temperature channels.")
    sound = (signal.temperature_c > _PLAUSIBLE_C[0]) & (signal.temperature_c < _PLAUSIBLE_C[1])
    amputated = [number for number, region in enumerate(layout.regions) if region.name in marks.amputated]
    sound[:, amputated] = False
    if not sound.any():
        raise Refused("Its temperatures are not between 0 and 50 °C. Check their unit.")
    time_s = signal.time_s
    temperature_c = np.where(sound, signal.temperature_c, np.nan)
    episodes_s = preprocess(signal, layout, "standing", _EPISODES_ONLY, marks).episodes_s
    standing = ((time_s[:, None] >= episodes_s[:, 0]) & (time_s[:, None] <= episodes_s[:, 1])).any(axis=1)
    counted = sound[standing].sum(axis=0)
    bins = np.array_split(np.arange(len(time_s)), min(CURVE_POINTS, len(time_s)))
    return Warming(
        mean_c=(np.nansum(temperature_c[standing], axis=0) / np.where(counted, counted, np.nan)).round(3),
        warming_c=_rise(time_s, temperature_c, episodes_s[0, 0], episodes_s[-1, 1]).round(3),
        episode_warming_c=np.round([_rise(time_s, temperature_c, *episode) for episode in episodes_s], 3),
        episodes_s=episodes_s,
        time_s=np.round([time_s[own].mean() for own in bins], 2),
        curves_c=np.round([_medians(temperature_c, slice(own[0], own[-1] + 1)) for own in bins], 2).T,
    )
