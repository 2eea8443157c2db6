"""A force plate's centre of pressure: the BDS, PDS and Motive layouts, and plain tables."""

import re

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.sway import COP, FORCE_PLATE
from plantar_dash.model.units import CM_PER
from plantar_dash.readers.feet import LABEL_ROLES
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway import common
from plantar_dash.readers.sway.columns import FRAMES, TIMES, Columns, heading_rows, name_and_unit
from plantar_dash.readers.vendors.common import damaged

_COP = "(?:(?:net|total)?cop(?:net|total)?|cent(?:re|er)ofpressure|cp|c|sway|)"
_SPELLINGS = {
    "x": "x",
    "y": "y",
    "z": "z",
    "ml": "ml|medi[oa]l?lateral|sidetoside",
    "ap": "ap|anteropost(?:erior)?|anteriorposterior|fronttoback|frontback",
}
_AXIS = {axis: re.compile(f"{_COP}(?:{words})|(?:{words}){_COP}") for axis, words in _SPELLINGS.items()}
_NAMED_AXIS = {axis: re.compile(f"{_COP}[xyz]{axis}|{_COP}{axis}[xyz]") for axis in ("ml", "ap")}
_LOAD = re.compile(
    r"(f|m|t|force|moment|grf|grfnet|[rl](grf|cop|freemoment))[xyz]|(total|vertical)?(force|weight|load)"
)
_BDS = ["time", "fx", "fy", "fz", "mx", "my", "mz", "copx", "copy"]
_BDS_COP = ["ftime", "copx", "copy"]
_WALKED_CM = 30
_ROUNDING_S = 0.001


def _axes(names: list[str]) -> dict[str, int]:
    patterns = [*_AXIS.items(), *_NAMED_AXIS.items()]
    return {axis: i for i, name in enumerate(names) for axis, pattern in patterns if pattern.fullmatch(name)}


def _columns(source: Source) -> Columns | None:
    """An insole's export can have a centre of pressure too, but beside the columns of its sensors."""
    for grid, row in heading_rows(source):
        if len(grid.head[row]) > 40:
            continue
        names = [name_and_unit(heading)[0] for heading in grid.head[row]]
        axes = _axes(names)
        if {"ml", "ap"} <= axes.keys() or len(axes.keys() & set("xyz")) > 1 or {"fz", "mx", "my"} <= set(names):
            known = {"", *TIMES, *FRAMES, *LABEL_ROLES, *(names[i] for i in axes.values())}
            others = sum(name not in known and not _LOAD.fullmatch(name) for name in names)
            bare = set(names) & set("xyz")
            if others <= (not bare) and len(bare) < 3:
                return Columns.under(grid, row)
    return None


def recognises(source: Source) -> bool:
    return _columns(source) is not None


def _as_stated(time_s: Floats, columns: Columns) -> Floats:
    """The times without their rounding, where they fit the stated rate. A stated count of samples must be met."""
    promised = int(columns.stated_above(r"\d{1,12}", "count") or 0)
    if len(time_s) < promised:
        raise damaged(f"The file holds {len(time_s):,} of the {promised:,} samples that its header states.")
    if not columns.stated_rate_hz:
        return time_s
    even_s = np.arange(len(time_s)) / columns.stated_rate_hz
    return even_s if np.abs(even_s - time_s).max() < _ROUNDING_S else time_s


def _positions(
    source: Source, columns: Columns
) -> tuple[Floats, Floats, Floats | None, list[str], str, tuple[str, ...]]:
    """Time, the two horizontal coordinates, any vertical force, the coordinates' axes, any unit, and notes."""
    axes = _axes(columns.names)
    force = columns.find("grfnety", "fz", "forcez", "verticalforce")
    names = ["ml", "ap"] if {"ml", "ap"} <= axes.keys() else [axis for axis in "xyz" if axis in axes]
    wanted = [axes[name] for name in names] if len(names) > 1 else [columns.names.index(m) for m in ("my", "mx")]
    time_s, values, notes = columns.read(source, [*wanted, *([] if force is None else [force])])
    time_s = _as_stated(time_s, columns)
    positions = values[:, : len(wanted)]
    force_n = None if force is None else values[:, -1]
    unit = columns.unit_of(wanted)
    if not unit and len(names) > 1:
        unit = columns.stated_above("mm|cm|m", "unit", "units").casefold()
    if len(names) == 3:
        flat = 2 - int(np.nan_to_num(np.fmax.reduce(positions) - np.fmin.reduce(positions))[::-1].argmin())
        positions = np.delete(positions, flat, axis=1)
        del names[flat]
    if names == ["x", "z"] and "grfnety" not in columns.names:
        force_n = None  # Y is up, so the force along Z is a shear.
    if len(names) < 2:
        positions = positions * [-1, 1] / np.where(values[:, -1:] == 0, np.nan, values[:, -1:])
        names = ["x", "y"]
        unit = unit.removeprefix("n").lstrip("·.*-")
    return time_s, positions, force_n, names, common.known_unit(unit), notes


def read(source: Source) -> Contents:
    columns = _columns(source)
    assert columns
    time_s, positions, force_n, axes, unit, notes = _positions(source, columns)
    names = [name for name in columns.names if name]
    is_bds = sorted(names) in (sorted(_BDS), sorted(_BDS_COP))
    is_pds = {"copnetx", "grfnety"} <= set(names)
    if not unit and is_bds and "ftime" in names:
        unit = "cm"
    elif not unit and (is_pds or "mocaptime" in names):
        unit = "m"
    if force_n is not None:
        force_n = np.abs(np.nan_to_num(force_n))
        positions[force_n <= 0.1 * np.percentile(force_n, 90)] = np.nan
    positions = common.without_placeholders(positions)
    if source.as_filed:
        return common.as_filed(source, time_s, positions, [COP], unit)

    if force_n is not None:
        low, usual, high = np.percentile(force_n[~np.isnan(positions[:, 0])], [25, 50, 75])
        if high - low > 0.2 * usual:
            raise common.not_standing("the load on the plate keeps changing")
    positions_cm = positions * CM_PER[unit or common.ask_unit(source, names)]
    travel_cm = common.travel(positions_cm)
    if travel_cm > _WALKED_CM:
        raise common.not_standing(f"the centre of pressure travels {travel_cm:,.0f} cm (if the unit is right)")
    forward = None
    if "ap" in axes:
        forward = "ap"
    elif is_pds or (is_bds and unit == "cm"):
        forward = "x"
    forward = forward or source.ask(
        "The file does not say which of the plate's axes runs from front to back. Say which.",
        common.question_key("sway-axes-", names),
        {f"{axis}-forward": f"{axis.upper()} is front to back" for axis in axes},
    ).removesuffix("-forward")
    turned_cm = positions_cm[:, ::-1] if forward == axes[0] else positions_cm
    return common.contents(source, time_s, turned_cm, FORCE_PLATE, *notes)
