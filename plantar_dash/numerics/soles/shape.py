"""Whether an outline can be a sole, whole or after a forefoot amputation. See docs/segmentation.md."""

from collections.abc import Collection

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.sole import SOLE_EDGES
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.soles.pose import stood_upright

_SLICES = SOLE_EDGES.shape[1]
_PLACES = (np.arange(_SLICES) + 0.5) / _SLICES
_LOST_SHARES = np.linspace(0, 0.5, 11)  # Of the length, from the toes.
# Slenderness is length over mean width. The database's feet have 2.2 to 3.9, and a disc has 1.27.
_LEAST_SLENDER = np.maximum(2.1 * (1 - _LOST_SHARES), 1.3)
_MOST_SLENDER = 4.2 - 3.2 * _LOST_SHARES
_MOST_MISFIT = 0.09  # The database's feet have up to 0.08.
_LEAST_FILLED = 0.85
_MOST_OF_ITS_BOX = 0.95  # The database's feet, whole or cut, fill up to 0.90.
_BLUNTEST_HEEL = 0.85  # The last row's width, as a share of the heel's.
_MOST_MISFIT_UPSIDE_DOWN = 0.05  # Turned round, a foot with its leg is not unlike a stump.
_SURE_AXIS_SLENDERNESS = 2.5
_TILTS = np.radians(sorted(range(-90, 90, 6), key=abs))
_MOST_SLENDERNESS_RATIO = 1.16  # Between one person's whole feet.
_LEAST_EXTRA_LENGTH = 1.08
_LIVING_C = (15, 42)


def _row_edges(mask: Mask) -> Floats:
    """Where each row that has any pixel starts and ends."""
    rows = mask[mask.any(axis=1)]
    starts = rows.argmax(axis=1)
    ends = rows.shape[1] - rows[:, ::-1].argmax(axis=1)
    return np.array([starts, ends], dtype=float)


def _widths(mask: Mask) -> Floats:
    starts, ends = _row_edges(mask)
    return np.asarray(ends - starts)


def _sampled(edges: Floats, places: Floats) -> Floats:
    own_places = (np.arange(edges.shape[1]) + 0.5) / edges.shape[1]
    return np.array([np.interp(places, own_places, edge) for edge in edges])


def _normalised(edges: Floats) -> Floats:
    """In mean widths from a straight midline, so that size and lean do not count."""
    midline = np.polyval(np.polyfit(_PLACES, edges.mean(axis=0), 1), _PLACES)
    return np.asarray((edges - midline) / np.mean(edges[1] - edges[0]))


_TYPICAL = np.array([_normalised(_sampled(SOLE_EDGES, lost + (1 - lost) * _PLACES)) for lost in _LOST_SHARES])


def _slenderness(widths: Floats) -> float:
    return float(len(widths) / widths.mean())


def _misfit(mask: Mask) -> float:
    """The edges' mean distance, in widths, from the likeliest left or right sole or stump with its heel down."""
    widths = _widths(mask)
    slenderness = _slenderness(widths)
    possible = (slenderness > _LEAST_SLENDER) & (slenderness < _MOST_SLENDER)
    has_round_heel = widths[-1] < _BLUNTEST_HEEL * widths[-len(widths) // 8 :].max()
    if not possible.any() or not has_round_heel or mask.sum() < _LEAST_FILLED * widths.sum():
        return np.inf
    edges = _normalised(_sampled(_row_edges(mask), _PLACES))
    mirrored = -edges[::-1]
    misfits = [np.abs(_TYPICAL[possible] - view).mean(axis=(1, 2)) for view in (edges, mirrored)]
    return float(np.min(misfits))


def is_sole(mask: Mask) -> bool:
    """Of a mask that has been stood upright. A short stump's axis is unsure, so it is tried at every angle."""
    box_pixels = mask.any(axis=0).sum() * mask.any(axis=1).sum()
    if mask.sum() > _MOST_OF_ITS_BOX * box_pixels:
        return False  # A box, whose corner would pass for a heel once it is tilted.
    if _misfit(mask) < _MOST_MISFIT or _misfit(mask[::-1]) < _MOST_MISFIT_UPSIDE_DOWN:
        return True
    if _slenderness(_widths(mask)) > _SURE_AXIS_SLENDERNESS or mask.sum() < 5 * _SLICES:
        return False
    for tilt in _TILTS:
        to_heel = np.array([np.cos(tilt), np.sin(tilt)])
        tilted = ~np.isnan(stood_upright(mask.astype(float), mask, to_heel))
        if min(_misfit(tilted), _misfit(tilted[::-1])) < _MOST_MISFIT:
            return True
    return False


def _runs_past_heel(longer_mask: Mask, shorter_mask: Mask) -> bool:
    """Whether two feet's widths agree best from the toes, and not from the heel or when scaled."""
    longer = _widths(longer_mask)
    shorter = _widths(min(shorter_mask, shorter_mask[::-1], key=_misfit))
    rows = len(shorter)
    is_plainly_a_stump = _slenderness(shorter) < _LEAST_SLENDER[0]
    if len(longer) < _LEAST_EXTRA_LENGTH * rows or is_plainly_a_stump:
        return False

    def misfit(widths: Floats) -> float:
        return float(np.abs(widths / widths.mean() - shorter / shorter.mean()).mean())

    other_ways = [longer[-rows:]]
    if _slenderness(longer) < _MOST_SLENDERNESS_RATIO * _slenderness(shorter):
        other_ways.append(np.interp(np.linspace(0, 1, rows), np.linspace(0, 1, len(longer)), longer))
    # A leg may also have made the foot seem to point the other way.
    from_toes = min(misfit(longer[:rows]), misfit(longer[::-1][:rows]))
    return from_toes < min(map(misfit, other_ways))


def doubt_about(feet: Collection[ThermalFoot]) -> str | None:
    """Why one person's upright feet may not be their soles alone, as a sentence."""
    masks = {foot.side: ~np.isnan(foot.temperature_c) for foot in feet}
    for foot in feet:
        if not is_sole(masks[foot.side]):
            return f"The {foot.side} outline is not shaped like a sole."
        median_c = np.nanmedian(foot.temperature_c)
        if not _LIVING_C[0] <= median_c <= _LIVING_C[1]:
            return f"At {median_c:.0f} °C, the {foot.side} outline does not have the temperature of a living foot."
    if len(masks) == 2:
        shorter, longer = sorted(masks, key=lambda side: masks[side].any(axis=1).sum())
        if _runs_past_heel(masks[longer], masks[shorter]):
            return f"The {longer} outline reaches further behind the heel than the {shorter}, as if it took in the leg."
    return None
