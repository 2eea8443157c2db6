"""novel loadsol, text export: forces in a few zones, or one per foot. Each insole has a time column of its own."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import WHOLE_SOLE, Zone, one_sensor_each
from plantar_dash.model.recording import SIDES, Recording, Signal
from plantar_dash.model.wording import count
from plantar_dash.readers.gathering import Wanted
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import on_shared_clock, time_of_day
from plantar_dash.readers.vendors import common

_TOTAL = ""  # The total's heading names no zone.
_ZONES: dict[str, tuple[str, Zone, float, float]] = {
    "heel": ("Heel", "heel", 0.57, 0.14),
    "midfoot": ("Midfoot", "midfoot", 0.60, 0.42),
    "medial": ("Medial", "medial forefoot", 0.26, 0.70),
    "lateral": ("Lateral", "lateral forefoot", 0.74, 0.63),
    "forefoot": ("Forefoot", "central forefoot", 0.48, 0.70),
    _TOTAL: WHOLE_SOLE,
}
_UNITS_LINE = r'"?time ?\[secs\].*force ?\[N\]'
_CHANNEL = re.compile(r"\S.*?(?<![^-_ ])(?:l|r|left|right)(?:::\w+)?(?= |$)", re.IGNORECASE)
_LOST = -1


def recognises(source: Source) -> bool:
    return source.starts_like(_UNITS_LINE)


def _pattern(side: str) -> re.Pattern[str]:
    return re.compile(rf"(?:.*[-_ ])?(?:{side[0]}|{side})(?:::(\w+))?", re.IGNORECASE)


def _unplaced(channels: list[str], units: list[str]) -> tuple[str, ...]:
    forces = [name for name, unit in zip(channels, units, strict=True) if "force" in unit]
    unplaced = [name for name in forces if not any(_pattern(side).fullmatch(name) for side in SIDES)]
    if not unplaced:
        return ()
    return (f"Left out, as the insole's name does not end in -L or -R: {count(len(unplaced), 'column')} of forces.",)


def _channels(cells: list[str], units: list[str]) -> list[str]:
    """A name for each column. Between spaces they are one cell, and belong in turn to the columns that are no time."""
    if len(cells) != 1:
        return (cells + [""] * len(units))[: len(units)]
    names = _CHANNEL.findall(cells[0])
    measured = [index for index, unit in enumerate(units) if unit and not unit.startswith("time")]
    name_at = dict(zip(measured, names, strict=True)) if len(names) == len(measured) else {}
    return [name_at.get(index, "") for index in range(len(units))]


def read(source: Source) -> Contents:
    grid, units_row = common.table_below(source, _UNITS_LINE)
    units = [unit.casefold() for unit in grid.row(units_row)]
    channels = _channels(grid.row(max(0, units_row - 1)), units)
    # Headings are made up here, since the export's own carry the insole's serial number or a subject's name.
    headings = [unit and f"column {i + 1}" for i, unit in enumerate(units)]
    began = (common.optional(source.flat_start[:200], r"loadapp_([\d_]+)") or "").split("_")
    date = common.date_in("-".join(began[:3]), "(.+)")
    label = replace(label_from_path(source.path), date=date, time=time_of_day(":".join(began[3:6])))
    insoles = {}
    for side in SIDES:
        pattern = _pattern(side)
        zones = {
            (m[1] or _TOTAL).casefold(): i
            for i, name in enumerate(channels)
            if "force" in units[i] and (m := pattern.fullmatch(name))
        }
        if not zones:
            continue
        if not zones.keys() <= _ZONES.keys():
            known = ", ".join(name for name in _ZONES if name != _TOTAL)
            raise Refused(f"Line {units_row} names a zone that is not known. Known zones are {known}.")
        names = [name for name in _ZONES if name in zones and name != _TOTAL] or [_TOTAL]
        time = max(i for i in range(min(zones.values())) if units[i].startswith("time"))
        insoles[side] = names, [time, *(zones[name] for name in names)]
    if not insoles:
        raise Refused(
            f"Line {units_row + 1} lists forces as novel's software does, but no line above it says which foot each is "
            "of. From pedar, export the .asc file. From loadsol, export with insole names that end in -L and -R."
        )
    clocks = sorted({places[0] for _, places in insoles.values()})
    forces = sorted({column for _, places in insoles.values() for column in places[1:]})
    table = common.samples_below(source, grid, headings, units_row, Wanted(forces, exact=clocks))
    origin_s = np.fmin.reduce([np.fmin.reduce(clock_s) for clock_s in table.exact.values()])
    recordings = []
    for side, (names, places) in insoles.items():
        stamps_s = table.exact[places[0]]
        own = table.values[:, np.searchsorted(forces, places[1:])]
        own[own == _LOST] = np.nan
        sampled = ~(np.isnan(own).all(axis=1) & np.isnan(stamps_s))  # One insole's block may end before the other's.
        signal = Signal(on_shared_clock(stamps_s[sampled], table.lines[sampled], origin_s), own[sampled])
        device = "novel loadsol (whole foot)" if names == [_TOTAL] else "novel loadsol"
        layout = one_sensor_each(device, *(_ZONES[name] for name in names))
        recordings.append(Recording(replace(label, side=side), layout, "N", signal))
    return Contents(tuple(recordings), notes=_unplaced(channels, units))
