"""Moticon OpenGo, text export: 16 pressures per foot among motion channels, named in a comment line."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import has_any_value, taken_rows
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, Layout
from plantar_dash.model.moticon import DEVICE
from plantar_dash.model.recording import SIDES, Recording, Signal
from plantar_dash.readers.gathering import Wanted
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import on_shared_clock
from plantar_dash.readers.vendors import common, starts

_POSITIONS = (
    *[(0.42, 0.10), (0.70, 0.09), (0.42, 0.24), (0.73, 0.22), (0.44, 0.38), (0.77, 0.35), (0.26, 0.57), (0.82, 0.49)],
    *[(0.16, 0.74), (0.36, 0.74), (0.54, 0.73), (0.70, 0.70), (0.86, 0.66), (0.20, 0.90), (0.45, 0.90), (0.65, 0.85)],
)
LAYOUT = Layout(DEVICE, STANDARD.regions, _POSITIONS).with_sensors(
    [n - 1 for n in numbers] for numbers in ((14,), (9,), (10,), (11,), (12,), (13,), (6, 8), (1, 2))
)


def recognises(source: Source) -> bool:
    return source.starts_like(r".*(left|right) pressure 1 ?\[")


def size_of(source: Source) -> str:
    """The insole's size, or "" for none."""
    return common.optional(source.flat_start[:2000], r'^"?#? *size:[ \t";,]*(\d{1,2})\b') or ""


def _stated_s(head: str) -> float:
    """The duration, which is written like 00:17.496, or 0 for none."""
    written = common.optional(head, r'duration:[ \t";,]*((?:\d{1,4}:){1,2}\d\d(?:[.,]\d+)?)') or "0"
    return float(np.polyval([float(part) for part in written.replace(",", ".").split(":")], 60))


def read(source: Source) -> Contents:
    grid, header_row = common.table_below(source, r".*pressure 1 ?\[")
    names = grid.row(header_row)
    time = next((i for i, name in enumerate(names) if name.casefold().strip("# ") == "time"), None)
    if time is None:
        raise common.damaged(f"Line {header_row + 1} has no column for time.")
    pattern = re.compile(r"(left|right) pressure (\d+) ?\[(.*)\]", re.IGNORECASE)
    found = {(m[1].casefold(), int(m[2])): (i, m[3]) for i, name in enumerate(names) if (m := pattern.search(name))}
    head = source.flat_start[:2000]
    label, notes = starts.started(label_from_path(source.path), common.optional(head, r"start time:(.*)"))
    sides = [side for side in SIDES if any(key[0] == side for key in found)]
    sensors = [(side, n) for side in sides for n in range(1, 17)]
    if missing := [sensor for sensor in sensors if sensor not in found]:
        side, number = missing[0]
        raise Refused(f"Line {header_row + 1} has no column for {side} pressure {number}. Export all 16 pressures.")
    units = {side: common.unit_and_factor(found[side, 1][1]) for side in sides}
    wanted = Wanted([found[sensor][0] for sensor in sensors], [units[side][1] for side, _ in sensors], exact=[time])
    table = common.samples_below(source, grid, names, header_row, wanted)
    stamps_s = table.exact[time]
    layout = replace(LAYOUT, size=size_of(source))
    origin_s = stamps_s[np.argmax(has_any_value(table.values))]
    recordings = []
    for side, pressures in zip(sides, np.hsplit(table.values, len(sides)), strict=True):
        # A foot without a sample has empty fields on that line, which are not zeros.
        sampled = has_any_value(pressures)
        if sampled.any():
            time_s = on_shared_clock(stamps_s[sampled], table.lines[sampled], origin_s)
            signal = Signal(time_s, taken_rows(pressures, np.flatnonzero(sampled), overwrite=True))
            recordings.append(Recording(replace(label, side=side), layout, units[side][0], signal))
    return Contents(tuple(recordings), notes=notes + common.shortfall(stamps_s, _stated_s(head)))
