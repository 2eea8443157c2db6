"""Synthetic later visits: repeat sessions, and a walk in old and in new footwear."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from plantar_dash.demo.cohort import PATTERNS, SyntheticFoot, protocol, simulate
from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import Label

_MONTHS_LATER = (4, 8)
# Per region: peak in kPa before and after, and when in the stance it comes. The insert relieves the central
# forefoot and moves load to the midfoot.
_WALK_KPA = {
    "own shoes": np.array([150, 170, 255, 310, 190, 120, 45, 185.0]),
    "custom insoles": np.array([140, 150, 165, 190, 150, 115, 85, 175.0]),
}
_PEAK_AT = np.array([0.85, 0.74, 0.74, 0.73, 0.70, 0.66, 0.45, 0.17])


def _later(label: Label, session: int, months: int) -> Label:
    return replace(label, session=str(session), date=str(date.fromisoformat(str(label.date)) + timedelta(30 * months)))


def repeat_sessions(random: np.random.Generator, foot: SyntheticFoot, *, changes: bool) -> Iterator[SyntheticFoot]:
    """The same foot twice more. One that `changes` has another pattern at the last visit."""
    usual_kpa = np.median(foot.pressure_kpa[foot.standing], axis=0)
    for session, months in enumerate(_MONTHS_LATER, 2):
        pattern = foot.pattern
        load_kpa = usual_kpa
        if changes and months == _MONTHS_LATER[-1]:
            pattern = 1 if pattern != 1 else 2
            load_kpa = PATTERNS[pattern] / PATTERNS[pattern].sum() * usual_kpa.sum()
        standing = protocol(random)
        time_s, pressure, released = simulate(
            random, load_kpa * random.normal(1, 0.04, 8), standing, foot.released[foot.standing].mean()
        )
        yield SyntheticFoot(_later(foot.label, session, months), pattern, time_s, pressure, standing, released)


def footwear_pair(random: np.random.Generator, label: Label) -> Iterator[tuple[Label, Floats, Floats]]:
    """Half a minute of walking at 50 Hz in each footwear: label, time and pressures."""
    time_s = np.arange(1500) / 50
    strides, share = np.divmod(time_s / 1.15 + (0.75 if label.side == "left" else 0.25), 1)
    stance = share[:, None] / 0.62
    for session, (footwear, peak_kpa) in enumerate(_WALK_KPA.items(), 2 + len(_MONTHS_LATER)):
        per_step = random.normal(1, 0.05, (int(strides.max()) + 1, 8))[strides.astype(int)]
        roll = np.exp(-(((stance - _PEAK_AT) / 0.2) ** 2)) * np.clip(12 * np.minimum(stance, 1 - stance), 0, 1)
        pressure = peak_kpa * (1 if label.side == "right" else 0.85) * per_step * roll + random.normal(0, 1, roll.shape)
        yield (
            replace(_later(label, session, _MONTHS_LATER[-1] + session - 3), footwear=footwear),
            time_s,
            np.maximum(pressure, 0),
        )
