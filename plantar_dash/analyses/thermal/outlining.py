"""Staff's corrections to the outlines in a thermogram: a seed to grow from, or a loop round a sole."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from plantar_dash.analyses.thermal.thermograms import image_of
from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, Loop, Side
from plantar_dash.numerics.soles.growing import Scene
from plantar_dash.numerics.soles.pose import FOOT_MISFIT, pose_of
from plantar_dash.numerics.soles.segmentation import Outline, outlines
from plantar_dash.pipeline import correcting
from plantar_dash.study.store import Study

_MOST_CORNERS = 2000
_SAME_FOOT_SHARE = 0.5
_MOST_BACKGROUND_SHARE = 0.1  # Of a drawn outline. A line one pixel too wide adds about half of this.
_LEAST_SOLE_SHARE = 0.25  # Anything smaller that stands out in a loop is a spot on the sole.


def _is_same_foot(one: Mask, other: Mask) -> bool:
    return bool((one & other).sum() > _SAME_FOOT_SHARE * min(one.sum(), other.sum()))


def _others_loops(entry: Entry, found: list[Outline], new: Outline) -> list[Loop]:
    """Naming a foot anew takes its earlier loop away."""
    renamed = {one.side for one in found if _is_same_foot(one.mask, new.mask)}
    return [loop for loop in entry.loops if loop.side not in {new.side, *renamed}]


def set_seed(study: Study, entry_id: int, side: Side, point: tuple[int, int], seen: str | None = None) -> None:
    """`point` is a row and a column."""
    entry = correcting.require_entry(study, entry_id)
    image = image_of(study, entry)
    if np.isnan(image).any():
        raise Refused("This image came cut out, so nothing can grow in it. Draw a loop round the sole instead.")
    seed = (side, *point)
    clicked = next((one for one in outlines(image, side, [seed]) if (one.side, one.seed) == (side, point)), None)
    if not clicked:
        raise Refused("Nothing stands out from the background there. Click in the middle of a sole.")
    seeds = [old for old in entry.seeds if old[0] != side]
    # Naming a foot anew takes its earlier seed away. Two feet that have grown together keep one each.
    if pose_of(clicked.mask).misfit < FOOT_MISFIT:
        seeds = [old for old in seeds if not clicked.mask[old[1:]]]
    renamed = {one.side for one in outlines(image, side=None, seeds=(), loops=entry.loops) if one.mask[point]}
    loops = [loop for loop in entry.loops if loop.side not in {side, *renamed}]
    changes = {"seeds": tuple(sorted([*seeds, seed])), "loops": tuple(loops)}
    correcting.correct_recording(study, entry_id, changes, seen=seen)


def _corners(points: Sequence[tuple[float, float]], shape: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    if not 2 <= len(points) <= _MOST_CORNERS or not np.isfinite(points).all():
        raise Refused(f"A loop needs two opposite corners of a box, or from 3 to {_MOST_CORNERS:,} corners in order.")
    if len(points) == 2:
        (top, left), (bottom, right) = points
        points = [(top, left), (top, right), (bottom, right), (bottom, left)]
    inside = np.clip(np.round(points), 0, np.subtract(shape, 1))
    return tuple((int(row), int(column)) for row, column in inside)


def _background_share(image: Floats, drawn: Mask) -> float:
    """How much of a drawn outline is plainly background: it lies beside the sole, beyond an abrupt edge.

    Skin as warm as the background is not counted. It fades into the rest, or lies in front of it, as cold toes do.
    """
    if np.isnan(image).any():
        return 0.0
    sole = ndimage.binary_fill_holes(Scene(image).within(drawn))
    if sole.sum() < _LEAST_SOLE_SHARE * drawn.sum():
        return 0.0
    along = np.tensordot(pose_of(drawn).axis, np.indices(image.shape), axes=1)
    beside = drawn & ~sole & (along >= along[sole].min()) & (along <= along[sole].max())
    edge = sole & ndimage.binary_dilation(beside)
    if not edge.any():
        return 0.0
    window_px = max(5, round(np.sqrt(sole.sum()) / 20))
    step_c = np.median(ndimage.morphological_gradient(image, window_px)[edge])
    contrast_c = abs(np.median(image[sole]) - np.median(image[beside]))
    if step_c < contrast_c / 2:
        return 0.0
    return float(beside.sum() / drawn.sum())


def _require_tight(image: Floats, drawn: Mask) -> None:
    share = _background_share(image, drawn)
    if share > _MOST_BACKGROUND_SHARE:
        raise Refused(
            f"About {share:.0%} of that loop is background, which Draw would take for skin. "
            "Choose Trim, or draw along the sole's edge."
        )


def set_loop(
    study: Study,
    entry_id: int,
    side: Side,
    points: Sequence[tuple[float, float]],
    *,
    trims: bool,
    seen: str | None = None,
) -> None:
    """`points` are rows and columns: a polygon's corners, or two opposite corners of a box."""
    entry = correcting.require_entry(study, entry_id)
    image = image_of(study, entry)
    loop = Loop(side, _corners(points, image.shape), trims)
    drawn = next(
        (one for one in outlines(image, side=None, seeds=(), loops=[loop]) if one.side == side and one.is_drawn), None
    )
    if not drawn:
        lacking = "Too little stands out from the background in that loop" if trims else "That loop is too small"
        raise Refused(f"{lacking}. Draw it round the whole sole.")
    if not trims:
        _require_tight(image, drawn.mask)
    loops = [*_others_loops(entry, outlines(image, side=None, seeds=(), loops=entry.loops), drawn), loop]
    seeds = [old for old in entry.seeds if old[0] != side and not drawn.mask[old[1:]]]
    changes = {"seeds": tuple(seeds), "loops": tuple(sorted(loops, key=lambda one: one.side))}
    correcting.correct_recording(study, entry_id, changes, seen=seen)


def reset(study: Study, entry_id: int, seen: str | None = None) -> None:
    correcting.correct_recording(study, entry_id, {"seeds": (), "loops": ()}, seen=seen)
