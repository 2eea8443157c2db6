"""The geometry of insoles whose sensors lie at fixed places: their shapes, areas and regions."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from plantar_dash.model import moticon, pedar
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import OUTLINE, WIDTH, Layout, pedar_positions
from plantar_dash.model.recording import Side
from plantar_dash.model.regions import NO_REGION, NUMBERED_REGIONS, Sole

_USUAL_LENGTH_MM = 260.0
_USUAL_PEDAR_SIZE = "w"
_HEEL_END = 0.28
_MIDFOOT_END = 0.62
_GAP_MM = 1.5


def designed_regions(layout: Layout) -> Ints:
    """Each channel's place in `layout.sole_names`. A sensor outside the paper's eight goes by where it lies."""
    region_of = np.full(layout.channels, NO_REGION)
    if tuple(layout.sole_names.values()) == NUMBERED_REGIONS:
        along = np.array(layout.positions)[:, 1]
        by_band = [NUMBERED_REGIONS.index(name) for name in ("Heel", "Medial midfoot", "Lesser toes")]
        region_of = np.take(by_band, np.searchsorted([_HEEL_END, _MIDFOOT_END], along))
    for place, region in enumerate(layout.regions):
        region_of[list(region.sensors)] = place
    return region_of


def _drawn_mm(positions: Floats) -> Floats:
    return (positions - [0.5, 0]) * [WIDTH, 1] * _USUAL_LENGTH_MM


def _polygon_areas(corners: Floats) -> Floats:
    following = np.roll(corners, -1, axis=1)
    crossed = corners[..., 0] * following[..., 1] - corners[..., 1] * following[..., 0]
    return np.abs(crossed.sum(axis=1)) / 2


def _pedar(layout: Layout) -> Sole:
    """The drawing is enlarged to the insole's area. A wide insole, such as VW, is as long as V."""
    index_at = {position: index for index, position in enumerate(pedar_positions())}
    exported = [index_at[position] for position in layout.positions]
    by_size = pedar.areas_cm2()
    size = layout.size if layout.size in by_size else _USUAL_PEDAR_SIZE
    drawn_area = _polygon_areas(pedar.corners()).sum()
    narrow_cm2 = by_size[size[0]].sum()
    length_mm = float(np.sqrt(100 * narrow_cm2 / drawn_area))
    widening = by_size[size].sum() / narrow_cm2
    corners_mm = pedar.corners() * [length_mm * widening, length_mm]
    why_no_areas = pedar.why_no_areas(layout.size)
    return Sole(
        regions={},
        centres_mm=corners_mm[exported].mean(axis=1),
        areas_cm2=None if why_no_areas else by_size[size][exported],
        shapes_mm=list(corners_mm[exported]),
        covers_sole=len(exported) == pedar.SENSORS,
        is_to_scale=False,
        length_mm=length_mm,
        width_mm=float(np.ptp(corners_mm[..., 0])),
        why_no_areas=why_no_areas,
    )


def _nearer_to(polygon_mm: Floats, own_mm: Floats, other_mm: Floats) -> Floats:
    """The part of a polygon on one sensor's side of the gap between it and another."""
    direction = (other_mm - own_mm) / np.linalg.norm(other_mm - own_mm)
    beyond_mm = (polygon_mm - (own_mm + other_mm) / 2) @ direction + _GAP_MM / 2
    kept = []
    for end in range(len(polygon_mm)):
        start = end - 1
        if (beyond_mm[start] > 0) != (beyond_mm[end] > 0):
            share = beyond_mm[start] / (beyond_mm[start] - beyond_mm[end])
            kept.append(polygon_mm[start] + share * (polygon_mm[end] - polygon_mm[start]))
        if beyond_mm[end] <= 0:
            kept.append(polygon_mm[end])
    return np.array(kept)


def _tiles_mm(centres_mm: Floats) -> list[Floats]:
    """For each sensor, the part of the insole that is nearest to it."""
    tiles = []
    for index, own_mm in enumerate(centres_mm):
        tile_mm = _drawn_mm(OUTLINE)
        for other_mm in np.delete(centres_mm, index, axis=0):
            tile_mm = _nearer_to(tile_mm, own_mm, other_mm)
        tiles.append(tile_mm)
    return tiles


def _points(layout: Layout) -> Sole:
    areas_cm2 = np.full(layout.channels, layout.sensor_cm2) if layout.sensor_cm2 else None
    return Sole(
        regions={},
        centres_mm=_drawn_mm(np.array(layout.positions)),
        areas_cm2=areas_cm2,
        shapes_mm=None,
        covers_sole=areas_cm2 is not None,
        is_to_scale=False,
        length_mm=_USUAL_LENGTH_MM,
        width_mm=WIDTH * _USUAL_LENGTH_MM,
        why_no_areas="The areas of this device's sensors are not known." if areas_cm2 is None else None,
    )


def _moticon(layout: Layout) -> Sole:
    sole = _points(layout)
    return replace(
        sole,
        areas_cm2=moticon.areas_cm2().get(layout.size or ""),
        shapes_mm=_tiles_mm(sole.centres_mm),
        why_no_areas=moticon.why_no_areas(layout.size),
    )


def right_insole(layout: Layout) -> Sole:
    """Without its regions. A mapped table may borrow a device's name, but not its sensors."""
    if layout.device == pedar.DEVICE and set(layout.positions) <= set(pedar_positions()):
        return _pedar(layout)
    if layout.device == moticon.DEVICE and layout.channels == moticon.SENSORS:
        return _moticon(layout)
    return _points(layout)


@lru_cache(maxsize=32)  # A study has few layouts, and each trial asks for its own.
def insole(layout: Layout, side: Side | None) -> Sole:
    right = right_insole(layout)
    return mirrored(right) if side == "left" else right


def mirrored(sole: Sole) -> Sole:
    """The other foot's."""
    shapes_mm = sole.shapes_mm and [shape * [-1, 1] for shape in sole.shapes_mm]
    return replace(sole, centres_mm=sole.centres_mm * [-1, 1], shapes_mm=shapes_mm)
