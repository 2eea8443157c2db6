"""The feet in a thermogram, told apart and stood upright. See docs/segmentation.md."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Entry, Loop, Side
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.soles.growing import LEAST_PIXELS, Scene, deepest, feet_in, large_pieces
from plantar_dash.numerics.soles.pose import FOOT_MISFIT, NO_FIT, Pose, pose_of, stood_upright

Seeds = Sequence[tuple[Side, int, int]]
_SOLE_C = (12, 42)
_UPRIGHT = np.cos(np.radians(20))


@dataclass(frozen=True, eq=False)
class Outline:
    """Where a foot lies in its image. `seed` is a row and a column."""

    side: Side
    mask: Mask
    seed: tuple[int, int]
    is_drawn: bool = False


def _with_sides(masks: list[Mask], free: Sequence[Side]) -> list[tuple[Side, Mask]]:
    """Of two feet, the one that is more like a left foot is the left."""
    if not free:
        return []
    if len(masks) == 1:
        (mask,) = masks
        side = free[0] if len(free) == 1 else pose_of(mask).side
        return [(side, mask)]
    ranked = sorted(masks, key=lambda mask: -pose_of(mask).leftness)
    return [(side, mask) for side, mask in zip(SIDES, ranked, strict=False) if side in free]


def _drawn(image: Floats, scene: Scene, loops: Sequence[Loop]) -> list[Outline]:
    from skimage.draw import polygon2mask  # It loads slowly.

    measured = ~np.isnan(image)
    drawn: list[Outline] = []
    for loop in loops:
        mask = polygon2mask(image.shape, loop.corners) & measured
        if loop.trims and measured.all():
            mask = scene.within(mask)
        if mask.sum() >= LEAST_PIXELS:
            drawn.append(Outline(loop.side, mask, deepest(mask), is_drawn=True))
    return drawn


def _runs_off_image(mask: Mask) -> bool:
    return bool(mask[[0, -1]].any() or mask[:, [0, -1]].any())


def _found(image: Floats, scene: Scene) -> list[Mask]:
    """The two largest, unless one is much the smaller."""
    found = [mask for mask in scene.found_feet() if _SOLE_C[0] < np.median(image[mask]) < _SOLE_C[1]]
    found = sorted(found, key=lambda mask: -mask.sum())[:2]
    return [mask for mask in found if mask.sum() > 0.5 * found[0].sum()]


def _grown(scene: Scene, found: list[Mask], seeds: Seeds, drawn: list[Outline]) -> list[Outline]:
    rows, columns = scene.image.shape
    points = {own: (row, column) for own, row, column in seeds if 0 <= row < rows and 0 <= column < columns}
    points |= {one.side: one.seed for one in drawn}
    grown: list[Outline] = []
    for own, point in points.items():
        if any(one.side == own or one.mask[point] for one in (*drawn, *grown)):
            continue
        others = [other for other in points.values() if other != point]
        fitting = [mask for mask in found if mask[point] and not any(mask[other] for other in others)]
        mask = fitting[0] if fitting else scene.grown_from(point, others)
        if mask.any():
            grown.append(Outline(own, mask, point))
    return grown


def outlines(image: Floats, side: Side | None, seeds: Seeds, loops: Sequence[Loop] = ()) -> list[Outline]:
    """The feet in an image: one for each loop or seed that lies on something, and any other found automatically.

    `side` is what the file's name or staff have said. It names a lone foot, and never hides a whole second one.
    """
    scene = Scene(image)
    chosen = _drawn(image, scene, loops)
    if np.isnan(image).any():
        found = _cut_out(~np.isnan(image))
    else:
        found = _found(image, scene)
        chosen += _grown(scene, found, seeds, chosen)
        if side:  # A picture of one foot may show a part of the other at its edge.
            found = [mask for mask in found if not _runs_off_image(mask)] or found
    left_over = [mask for mask in found if not any((mask & one.mask).any() for one in chosen)]
    taken = {one.side for one in chosen}
    free = [own for own in SIDES if own not in taken]
    if side and not chosen and len(left_over) == 1:
        free = [side]
    chosen += [Outline(own, mask, deepest(mask)) for own, mask in _with_sides(left_over, free)]
    return sorted(chosen, key=lambda one: one.side)


def _is_upright(pose: Pose) -> bool:
    """In doubt, whoever segmented the foot is trusted."""
    toes_up, toes_down = pose.misfits.min(axis=1)
    return bool(pose.axis[0] > _UPRIGHT and (toes_down > 0.6 * toes_up or toes_down > FOOT_MISFIT))


def _upright(image: Floats, side: Side, mask: Mask) -> ThermalFoot:
    return ThermalFoot(side, stood_upright(image, mask, pose_of(mask).to_heel))


def _cut_out(mask: Mask) -> list[Mask]:
    """The two feet of a segmented image, or else all of it."""
    if pose_of(mask).misfit > FOOT_MISFIT:
        labels, _ = ndimage.label(mask)
        pieces = large_pieces(labels)
        feet = [foot for piece in pieces for foot in feet_in(piece)]
        if len(feet) == 2:
            return feet
        if len(pieces) == 2 and len(feet) == 1:  # A foot beside a stump, or beside one with its leg.
            return pieces
    return [mask]


def _already_segmented(image: Floats, mask: Mask, side: Side | None) -> list[ThermalFoot]:
    feet = _cut_out(mask)
    if len(feet) == 2:
        return [_upright(image, own, foot) for own, foot in _with_sides(feet, SIDES)]
    pose = pose_of(mask)
    side = side or pose.side
    if _is_upright(pose) or pose.misfit == NO_FIT:
        return [ThermalFoot(side, image)]
    return [_upright(image, side, mask)]


def upright_feet(image: Floats, side: Side | None, seeds: Seeds, loops: Sequence[Loop] = ()) -> list[ThermalFoot]:
    """A segmented image has NaN off the foot. One that is upright already is returned as it is."""
    on_foot = ~np.isnan(image)
    if not on_foot.any():
        raise Refused("The image holds no temperatures. Export it again.")
    if not on_foot.all() and not loops:
        return _already_segmented(image, on_foot, side)
    found = outlines(image, side, seeds, loops)
    if not found:
        raise Refused(
            "No foot was found in this image. If it shows one, click on each foot under Temperature, Outlines."
        )
    return [_upright(image, one.side, one.mask) for one in found]


def corrected_feet(image: Floats, entry: Entry) -> list[ThermalFoot]:
    """The feet in a stored image, with the clicks and outlines that staff have added."""
    return upright_feet(image, entry.label.side, entry.seeds, entry.loops)
