"""The mask that divides a footprint into the ten regions.

By default it is fitted to the heel and the ball of the foot alone, since clawed or amputated toes bear no load.
"""

from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.recording import MaskLimits, Side
from plantar_dash.model.regions import NUMBERED_REGIONS
from plantar_dash.numerics.aligning import Motion

_USUAL = MaskLimits()
_TOE_LINE = _USUAL.lengthwise[2]
_SLANT = 0.09  # The fifth metatarsal head lies this share of the foot's length behind the first.
_SLOPE = 0.25  # The same slant, in mm backwards for each mm to the side.
_LEVEL_AT = 0.25  # Lengthwise limits are measured this far across the forefoot.
_PROFILE_BLUR_MM = 4.0
_BALL_ENDS_UNDER = 0.6  # of the load across its most loaded line
_BEYOND_BALL = 1.03  # The toe line lies in the gap in front of the ball.
_FURTHEST_FROM_BALL = 1.14  # In a shoe there may be no gap, and the toes then seem part of the ball.
_TOES_REACH_MM = 60.0
_FIRST_RAY_WEIGHT = 0.25  # The big toe often follows its metatarsal head without a gap.
_ROUNDS = 3


@dataclass(frozen=True)
class FootMask:
    """`to_upright` takes points of the matrix to where the toes are up, the heel at y = 0 and the ball round x = 0.

    `limits` are as staff set them or as they were fitted, in shares of the loaded footprint's length.
    `heel_across` is where the middle of the heel lies, as a share of the forefoot's width from the medial edge.
    """

    limits: MaskLimits
    side: Side
    to_upright: Motion
    footprint_mm: float
    width_mm: float
    heel_across: float

    @property
    def length_mm(self) -> float:
        """Of the whole foot, with toes of the usual length."""
        return max(self.limits.lengthwise[2], 0.5) * self.footprint_mm / _TOE_LINE

    def region_at(self, upright_mm: Floats) -> Ints:
        """Each point's place in `NUMBERED_REGIONS`. One beyond the footprint belongs to the region that it adjoins."""
        heel_end_mm, midfoot_end_mm, forefoot_end_mm = np.multiply(self.limits.lengthwise, self.footprint_mm)
        lateral_mm, y_mm = _as_right_foot(upright_mm, self.side).T
        across = 0.5 + lateral_mm / self.width_mm
        along_mm = y_mm + _SLANT * self.length_mm * (np.clip(across, 0, 1) - _LEVEL_AT)
        # The midfoot's lateral part lies outside the line from the heel's middle to the second metatarsal.
        divide = np.interp(y_mm, [heel_end_mm / 2, forefoot_end_mm], [self.heel_across, self.limits.across[1]])
        # The toe line is furthest forward at the second toe, and falls back towards the big toe too.
        to_toes_mm = y_mm + _SLANT * self.length_mm * np.abs(np.clip(across, 0, 1) - _LEVEL_AT)
        number = NUMBERED_REGIONS.index
        # The first rule that holds for a point gives its region.
        rules = [
            (y_mm < heel_end_mm, number("Heel")),
            ((along_mm < midfoot_end_mm) & (across >= divide), number("Lateral midfoot")),
            (along_mm < midfoot_end_mm, number("Medial midfoot")),
            (to_toes_mm < forefoot_end_mm, number("MTH1") + np.searchsorted(self.limits.across, across)),
            (across < np.mean(self.limits.across[:2]), number("Hallux")),
        ]
        conditions, regions = zip(*rules, strict=True)
        return np.select(conditions, regions, default=number("Lesser toes"))


def _as_right_foot(upright_mm: Floats, side: Side) -> Floats:
    return upright_mm * [1 if side == "right" else -1, 1]


def _stood_up(points_mm: Floats, towards_toes: tuple[float, float], turn_deg: float) -> Motion:
    turn_rad = float(np.arctan2(*towards_toes) - np.radians(turn_deg))
    heel_mm = Motion(turn_rad)(points_mm)[:, 1].min()
    return Motion(turn_rad, y_mm=-float(heel_mm))


def _between(upright_mm: Floats, start_mm: float, end_mm: float) -> Floats:
    """The points of a band across the foot, or all of them if it is empty."""
    band = (upright_mm[:, 1] >= start_mm) & (upright_mm[:, 1] < end_mm)
    return upright_mm[band] if band.any() else upright_mm


def _ball_edges_mm(upright_mm: Floats, midfoot_end_mm: float, forefoot_end_mm: float) -> tuple[float, float]:
    """The least and the greatest x, behind where the fifth toe can lie."""
    slant_mm = _SLANT * forefoot_end_mm / _TOE_LINE
    x_mm = _between(upright_mm, midfoot_end_mm - slant_mm, forefoot_end_mm - slant_mm)[:, 0]
    return float(x_mm.min()), float(x_mm.max())


def _ball_among(loads: Floats, lines_mm: Floats) -> int:
    """The most loaded line, unless a gap parts it from one nearly as loaded close behind: then it is the toes."""
    most = int(np.argmax(loads))
    behind = loads[: most + 1]
    gap_ahead = np.minimum.accumulate(behind[::-1])[::-1]
    is_close = lines_mm[most] - lines_mm[: most + 1] < _TOES_REACH_MM
    rivals = np.flatnonzero(is_close & (behind > 0.6 * loads[most]) & (gap_ahead < 0.7 * behind))
    return int(rivals[np.argmax(behind[rivals])]) if len(rivals) else most


def _toe_line_mm(right_foot_mm: Floats, peaks: Floats, guess_mm: float) -> float:
    """Where the load across the foot falls away in front of the metatarsal heads."""
    medial_mm, lateral_mm = _ball_edges_mm(right_foot_mm, _USUAL.lengthwise[1] / _TOE_LINE * guess_mm, guess_mm)
    level_mm = medial_mm + _LEVEL_AT * (lateral_mm - medial_mm)
    along_mm = right_foot_mm[:, 1] + _SLOPE * (right_foot_mm[:, 0] - level_mm)
    footprint_mm = right_foot_mm[:, 1].max()
    # With a ceiling, the broad ball outweighs a narrow toe however hard that presses.
    ceiling = np.percentile(peaks[along_mm <= max(guess_mm, along_mm.min())], 90)
    lines_mm = np.arange(0.6 * footprint_mm, 1.1 * footprint_mm + 1, 0.5)
    nearness = np.exp(-0.5 * ((lines_mm[:, None] - along_mm) / _PROFILE_BLUR_MM) ** 2)
    weights = np.where(right_foot_mm[:, 0] < level_mm, _FIRST_RAY_WEIGHT, 1.0)
    loads = nearness @ (weights * np.minimum(peaks, ceiling))
    ball = _ball_among(loads, lines_mm)
    ahead = loads[ball:]
    has_fallen = ahead < _BALL_ENDS_UNDER * ahead[0]
    rises_to_toes = (np.diff(ahead, append=np.inf) > 0) & (ahead < 0.85 * ahead[0])
    front_mm = lines_mm[ball + np.argmax(has_fallen | rises_to_toes)]
    toe_line_mm = min(_BEYOND_BALL * front_mm, _FURTHEST_FROM_BALL * lines_mm[ball])
    return float(max(toe_line_mm, 0.75 * footprint_mm))


def _fitted_limits(
    points_mm: Floats, peaks: Floats, towards_toes: tuple[float, float], side: Side, *, may_turn: bool
) -> MaskLimits:
    """The toes sway the first guess at the axis and the length. Each round leaves less of that."""
    turn_deg = 0.0
    upright_mm = _stood_up(points_mm, towards_toes, turn_deg)(points_mm)
    toe_line_mm = 0.9 * upright_mm[:, 1].max()
    for _ in range(_ROUNDS):
        toe_line_mm = _toe_line_mm(_as_right_foot(upright_mm, side), peaks, toe_line_mm)
        if may_turn:
            heel_mm = _between(upright_mm, 0, 0.3 * toe_line_mm).mean(axis=0)
            ball_mm = _between(upright_mm, 0.75 * toe_line_mm, 0.9 * toe_line_mm).mean(axis=0)
            turn_deg -= float(np.degrees(np.arctan2(*(ball_mm - heel_mm))))
            upright_mm = _stood_up(points_mm, towards_toes, turn_deg)(points_mm)
    stretch = toe_line_mm / _TOE_LINE / max(upright_mm[:, 1].max(), 1.0)
    heel_end, midfoot_end, forefoot_end = (float(stretch * share) for share in _USUAL.lengthwise)
    return MaskLimits((heel_end, midfoot_end, forefoot_end), turn_deg=turn_deg)


def fit_mask(
    points_mm: Floats,
    peaks: Floats,
    towards_toes: tuple[float, float],
    side: Side,
    limits: MaskLimits,
    *,
    on_plate: bool,
) -> FootMask:
    """On the loaded points of a footprint that lies roughly `towards_toes`. Limits that staff have set are kept."""
    if limits == _USUAL:
        limits = _fitted_limits(points_mm, peaks, towards_toes, side, may_turn=on_plate)
    stood_up = _stood_up(points_mm, towards_toes, limits.turn_deg)
    upright_mm = stood_up(points_mm)
    footprint_mm = max(float(upright_mm[:, 1].max()), 1.0)
    heel_end_mm, midfoot_end_mm, forefoot_end_mm = np.multiply(limits.lengthwise, footprint_mm)
    left_mm, right_mm = _ball_edges_mm(upright_mm, midfoot_end_mm, forefoot_end_mm)
    width_mm = max(right_mm - left_mm, 1.0)
    to_upright = replace(stood_up, x_mm=-(left_mm + right_mm) / 2)
    heel_mm = _between(_as_right_foot(to_upright(points_mm), side), 0, heel_end_mm)
    heel_across = 0.5 + float(heel_mm[:, 0].mean()) / width_mm
    return FootMask(limits, side, to_upright, footprint_mm, width_mm, heel_across)
