"""A foot's regions and angiosomes, and the Thermal Change Index."""

from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.thermal import ANGIOSOMES, ThermalFoot

REGIONS = ("whole foot", "toes", "metatarsals", "arch", "heel")
LIMITS = (0.0, 0.2, 0.4, 0.7, 1.0)
# The heel's angiosomes start at this share of the length; the medial ones take these shares of the width.
CALCANEAL_FROM = 0.6
MEDIAL_PLANTAR = 0.35
MEDIAL_CALCANEAL = 0.43
_REFERENCES_C = {"LCA": 26.1, "LPA": 25.7, "MCA": 26.4, "MPA": 25.8}
_LEAST_ROWS = 20
_LEAST_COLUMNS = 6


def cropped(foot: ThermalFoot) -> ThermalFoot:
    """Without empty margins."""
    rows, columns = (np.flatnonzero(np.isfinite(foot.temperature_c).any(axis=axis)) for axis in (1, 0))
    if len(rows) < _LEAST_ROWS or len(columns) < _LEAST_COLUMNS:
        raise Refused(f"The foot is only {len(rows)} by {len(columns)} pixels, too few for regions. Move closer.")
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return replace(
        foot,
        temperature_c=foot.temperature_c[box],
        picture=None if foot.picture is None else foot.picture[box],
        angiosomes={name: mask[box] for name, mask in foot.angiosomes.items()},
    )


def missing_rows(foot: ThermalFoot) -> int:
    """Of a cropped foot."""
    return round(len(foot.temperature_c) * foot.missing_share / (1 - foot.missing_share))


def at_full_length(foot: ThermalFoot) -> ThermalFoot:
    """Cropped, but with empty rows for what was amputated, so that a share of the rows is one of a whole foot."""
    foot = cropped(foot)
    in_front = ((missing_rows(foot), 0), (0, 0))
    return replace(
        foot,
        temperature_c=np.pad(foot.temperature_c, in_front, constant_values=np.nan),
        picture=None if foot.picture is None else np.pad(foot.picture, (*in_front, (0, 0))),
        angiosomes={name: np.pad(mask, in_front) for name, mask in foot.angiosomes.items()},
    )


def medial_first(foot: ThermalFoot) -> Floats:
    """The temperatures, mirrored for a right foot."""
    return foot.temperature_c[:, ::-1] if foot.side == "right" else foot.temperature_c


def region_rows(rows: int) -> list[slice]:
    """Of a foot at full length, in the order of `REGIONS`."""
    ends = [round(share * rows) for share in LIMITS]
    return [slice(0, rows), *map(slice, ends, ends[1:])]


def across(on_foot: Mask) -> Floats:
    """Each pixel's place in its row, from 0 at the foot's first edge to 1 at its last."""
    columns = on_foot.shape[1]
    start = on_foot.argmax(axis=1)[:, None]
    end = columns - on_foot[:, ::-1].argmax(axis=1)[:, None]
    return (np.arange(columns) + 0.5 - start) / (end - start)


def own_angiosomes(foot: ThermalFoot) -> dict[str, Mask]:
    """Of a foot at full length: four parts that do not overlap."""
    on_foot = np.isfinite(foot.temperature_c)
    rows, columns = on_foot.shape
    heel = np.arange(rows)[:, None] >= round(CALCANEAL_FROM * rows)
    places = np.where(heel, across(on_foot), (np.arange(columns) + 0.5) / columns)
    if foot.side == "right":
        places = 1 - places
    medial = places < np.where(heel, MEDIAL_CALCANEAL, MEDIAL_PLANTAR)
    parts = {"LCA": heel & ~medial, "LPA": ~heel & ~medial, "MCA": heel & medial, "MPA": ~heel & medial}
    return {name: part & on_foot for name, part in parts.items()}


def supplied_angiosomes(foot: ThermalFoot) -> dict[str, Mask]:
    """All four, or none."""
    masks = {name: mask & np.isfinite(foot.temperature_c) for name, mask in foot.angiosomes.items()}
    return masks if all(name in masks and masks[name].any() for name in ANGIOSOMES) else {}


def angiosome_means_c(foot: ThermalFoot) -> dict[str, float]:
    """A stump has only those that remain."""
    masks = supplied_angiosomes(foot) or own_angiosomes(foot)
    if not foot.missing_share and not all(mask.any() for mask in masks.values()):
        raise Refused("This outline is not that of an upright foot. Check it under Temperature, Outlines.")
    return {name: float(foot.temperature_c[masks[name]].mean()) for name in ANGIOSOMES if masks[name].any()}


def thermal_change_index(means_c: dict[str, float]) -> float:
    return sum(abs(mean_c - _REFERENCES_C[name]) for name, mean_c in means_c.items()) / len(means_c)
