"""Whether a foot has lost part of its length, and how it lies on its partner by the heel."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import binary_erosion, distance_transform_edt, map_coordinates

from plantar_dash.analyses.thermal.method import regions
from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.thermal import AMPUTATIONS, ThermalFoot
from plantar_dash.numerics.soles.pose import stood_upright

# Length over greatest width. The database's feet have 2.4 at the median, and none is under 1.75.
_TYPICAL_ELONGATION = 2.4
_LEAST_ELONGATION = 1.7
_ALIKE_ELONGATION = 0.97
# Shares of the length by which whole feet of one person differ: in pixels, and when brought to one width.
_USUAL_SHORTFALL = 0.1
_USUAL_SHORTFALL_BY_WIDTH = 0.15
_CLEARLY_BETTER = 0.6
_REAR = 0.75  # The share of the shorter foot whose edge is fitted. In front of it lies the scar.
_TILTED_DEG = 10


@dataclass(frozen=True, eq=False)
class Alignment:
    """A pixel p of one foot lies at `matrix @ p + offset` on the other. `gap` is between their edges, in its pixels."""

    matrix: Floats
    offset: Floats
    gap: float = 0.0

    def moved(self, points: Floats) -> Floats:
        return points @ self.matrix.T + self.offset


def outline_of(foot: ThermalFoot) -> Mask:
    """Mirrored for a right foot."""
    return np.isfinite(regions.medial_first(foot))


def elongation(foot: ThermalFoot) -> float:
    widths = outline_of(foot).sum(axis=1)
    return float(np.count_nonzero(widths) / widths.max())


def stretched(outline: Mask, partner: Mask) -> Alignment:
    """Stretched and sheared to the partner's centre and spread, which suits two whole feet."""
    own_points = np.argwhere(outline)
    partner_points = np.argwhere(partner)
    own_spread = np.linalg.cholesky(np.cov(own_points.T) + np.eye(2) / 12)
    partner_spread = np.linalg.cholesky(np.cov(partner_points.T) + np.eye(2) / 12)
    matrix = partner_spread @ np.linalg.inv(own_spread)
    return Alignment(matrix, partner_points.mean(axis=0) - matrix @ own_points.mean(axis=0))


def _turn(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _edge(outline: Mask) -> Floats:
    return np.argwhere(outline & ~binary_erosion(outline)).astype(float)


def _rear(points: Floats) -> Mask:
    return points[:, 0] >= points[:, 0].max() - _REAR * np.ptp(points[:, 0])


def _heel(points: Floats) -> tuple[Floats, float]:
    """The back of the heel, and the heel's width over a depth equal to that width."""
    back = points[:, 0].max()
    heel = points
    for _ in range(3):
        heel = points[points[:, 0] >= back - np.ptp(heel[:, 1])]
    return np.array([back, heel[:, 1].mean()]), max(float(np.ptp(heel[:, 1])), 1.0)


class _Partner:
    """An outline on which another is laid."""

    def __init__(self, outline: Mask) -> None:
        self._edge = _edge(outline)
        self._margin = len(outline) // 4
        padded = np.pad(outline, self._margin)
        # Zero along the outermost pixels, negative inside them and positive outside.
        self._distance = np.where(padded, 1 - distance_transform_edt(padded), distance_transform_edt(~padded))

    def gaps(self, points: Floats, alignment: Alignment) -> Floats:
        """In the pixels of the foot that is laid, so that shrinking it gains nothing."""

        distances = map_coordinates(self._distance, alignment.moved(points).T + self._margin, order=1, mode="nearest")
        return distances / np.sqrt(np.linalg.det(alignment.matrix))

    def fitted(self, edge: Floats, start_angle: float, *, one_scale: bool) -> Alignment:
        from scipy.optimize import least_squares  # It loads slowly.

        turned = edge @ _turn(start_angle).T
        rear = edge[_rear(turned)]
        own_heel, own_width = _heel(turned)
        heel, width = _heel(self._edge)

        def alignment(values: Floats) -> Alignment:
            down, sideways, angle, growth = values
            scale = 1.0 if one_scale else width / own_width * np.exp(growth)
            about_heel = scale * _turn(angle)
            offset = heel + width * np.array([down, sideways]) - about_heel @ own_heel
            return Alignment(about_heel @ _turn(start_angle), offset)

        fit = least_squares(
            lambda values: self.gaps(rear, alignment(values)),
            np.zeros(4),
            bounds=(-0.6, 0.6),
            loss="soft_l1",
            ftol=1e-3,
        )
        return replace(alignment(fit.x), gap=float(np.abs(fit.fun).mean()))


def by_heel(foot: ThermalFoot, partner: ThermalFoot, *, one_scale: bool) -> Alignment:
    """Turned and shifted until the rear edges meet. Without `one_scale`, their widths tell the camera's distance."""
    edge = _edge(outline_of(foot))
    target = _Partner(outline_of(partner))
    # A stump's own outline tells poorly which way it points, and the less the shorter it is.
    step_deg = 45 if elongation(foot) < _LEAST_ELONGATION else 180
    angles = np.radians(range(0, 360, step_deg))
    as_it_stands, *turned = (target.fitted(edge, angle, one_scale=one_scale) for angle in angles)
    best = min(turned, key=lambda alignment: alignment.gap)
    return best if best.gap < _CLEARLY_BETTER * as_it_stands.gap else as_it_stands


def alone(foot: ThermalFoot) -> ThermalFoot:
    """Cropped, with the share that is missing by the record, or else by an outline too short for a whole foot."""
    foot = regions.cropped(foot)
    share = _recorded_share(foot)
    if not share and elongation(foot) < _LEAST_ELONGATION:
        share = 1 - elongation(foot) / _TYPICAL_ELONGATION
    return replace(foot, missing_share=max(share, foot.missing_share))


def _recorded_share(foot: ThermalFoot) -> float:
    return max((AMPUTATIONS[name] for name in foot.amputated), default=0.0)


def shorter_first(one: ThermalFoot, other: ThermalFoot) -> list[ThermalFoot]:
    return sorted((one, other), key=lambda foot: (-foot.missing_share, elongation(foot)))


def _shortfall(foot: ThermalFoot, partner: ThermalFoot, alignment: Alignment) -> float:
    """The share of the partner's length that the foot does not reach."""
    front = alignment.moved(_edge(outline_of(foot)))[:, 0].min()
    return max(0.0, float(front) / len(partner.temperature_c))


def _is_cut_short(foot: ThermalFoot, partner: ThermalFoot, alignment: Alignment) -> bool:
    by_width = _shortfall(foot, partner, alignment)
    in_pixels = 1 - len(foot.temperature_c) / len(partner.temperature_c)
    by_elongation = 1 - elongation(foot) / elongation(partner)
    if min(by_width, by_elongation) > _USUAL_SHORTFALL_BY_WIDTH or min(by_width, in_pixels) > _USUAL_SHORTFALL:
        return True
    # A smaller loss shows in edges that meet as they are, and part when the foot is stretched.
    edge = _edge(outline_of(foot))
    stretching = stretched(outline_of(foot), outline_of(partner))
    stretched_gap = np.abs(_Partner(outline_of(partner)).gaps(edge[_rear(edge)], stretching)).mean()
    return bool(by_width > 1 - _ALIKE_ELONGATION and alignment.gap < _CLEARLY_BETTER**2 * stretched_gap)


def _straightened(foot: ThermalFoot, alignment: Alignment) -> ThermalFoot:
    """Pointing as its partner does. A foot that came with a picture or angiosomes was stood upright by its maker."""
    to_heel = alignment.matrix[0] / np.linalg.norm(alignment.matrix[0])
    if to_heel[0] > np.cos(np.radians(_TILTED_DEG)) or foot.angiosomes or foot.picture is not None:
        return foot
    if foot.side == "right":
        to_heel = to_heel * [1, -1]
    image = foot.temperature_c
    return replace(foot, temperature_c=stood_upright(image, np.isfinite(image), to_heel))


def paired(left: ThermalFoot, right: ThermalFoot, *, one_scale: bool = False) -> tuple[ThermalFoot, ThermalFoot]:
    """Both cropped, and the shorter with the share that its partner shows to be missing."""
    left = alone(left)
    right = alone(right)
    short, long = shorter_first(left, right)
    known = bool(short.missing_share or short.amputated or long.amputated)
    if not known and elongation(short) > _ALIKE_ELONGATION * elongation(long):
        return left, right
    alignment = by_heel(short, long, one_scale=one_scale)
    if not known and not _is_cut_short(short, long, alignment):
        return left, right
    remaining = (1 - long.missing_share) * (1 - _shortfall(short, long, alignment))
    short = replace(_straightened(short, alignment), missing_share=round(1 - remaining, 3))
    return (short, long) if short.side == left.side else (long, short)
