"""Force over 0 to 100 % of the contact."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures.method.frames import CONTACT_PERCENT, Frames
from plantar_dash.model.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class ForceCurve:
    """The mean over `steps` at each of `CONTACT_PERCENT`, and their standard deviation, which is 0 for one step."""

    steps: int
    mean: Floats
    sd: Floats

    def scaled(self, factor: float) -> "ForceCurve":
        return ForceCurve(self.steps, self.mean * factor, self.sd * factor)


@dataclass(frozen=True, eq=False)
class ForceCurves:
    """`unit` is N. Where force is not known it is %: the sum of the readings, against the whole foot's highest."""

    unit: str
    whole: ForceCurve
    regions: dict[str, ForceCurve]

    @property
    def percent(self) -> Floats:
        return CONTACT_PERCENT


def curve_of(frames: Frames, load: Floats, is_whole: Mask) -> ForceCurve | None:
    """`load` is per frame. Steps that are cut, or lack a value, are left out."""
    is_known = ~np.isnan(frames.highest(load))
    curves = np.interp(frames.percent_times_s[is_whole & is_known], frames.time_s, load)
    if not len(curves):
        return None
    sd = curves.std(axis=0, ddof=min(1, len(curves) - 1))
    return ForceCurve(len(curves), curves.mean(axis=0).round(3), sd.round(3))


def pooled_curve(curves: Sequence[ForceCurve]) -> ForceCurve:
    """As if all their steps had been one trial's."""
    steps = sum(curve.steps for curve in curves)
    mean = np.average([curve.mean for curve in curves], axis=0, weights=[curve.steps for curve in curves])
    squares = sum((curve.steps - 1) * curve.sd**2 + curve.steps * (curve.mean - mean) ** 2 for curve in curves)
    return ForceCurve(steps, mean, np.sqrt(squares / max(steps - 1, 1)))
