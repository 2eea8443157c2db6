"""Tables with three columns per marker: `R.Knee_X` in one heading, or the name above `X`, `Y` and `Z`."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import product, takewhile

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.readers.headers import split_unit
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway import markers, sites
from plantar_dash.readers.sway.columns import FRAMES, TIMES, Columns, heading_rows
from plantar_dash.readers.sway.pressures import further_numbers, with_pressures
from plantar_dash.readers.table import Grid

_UNIT = r"(?:[ _,/]*(?:[\[(].*[\])]|(?<=[ _,/])(?:in )?(?:mm|cm|m)))?"
_ENDS_IN_AXIS = re.compile(
    rf"(?P<name>.+?)[ _.:-]*(?:pos(?:ition)?[ _.]?)?[\[(]?(?P<axis>[xyz])[\])]?{_UNIT}", re.IGNORECASE
)
_STARTS_WITH_AXIS = re.compile(rf"(?P<axis>[xyz])[ _.:-]+(?P<name>.+?){_UNIT}", re.IGNORECASE)
_BARE_AXIS = re.compile(rf"([xyz])\d*{_UNIT}", re.IGNORECASE)
_OTHER_SENSOR = re.compile(
    r"acc|gyr|mag|angul|quat|orient|euler|cop|shear|force|moment|grf|imu|^[afgm]$", re.IGNORECASE
)
_COLUMN_LOST = "A column is missing, so values may stand under the wrong marker. Export the file again."
Triples = list[tuple[str, list[int]]]


def _is_counter(heading: str) -> bool:
    return split_unit(heading)[0] in (*FRAMES, *TIMES)


def _names_above(above: list[str], starts: list[int]) -> list[str]:
    """Each name stands over its three columns, or else they follow each other without a gap."""
    places = [i for i, name in enumerate(above) if name and not _is_counter(name)]
    written = [above[i] for i in places]
    is_crowded = len(set(written)) > 1 and places[-1] - places[0] == len(places) - 1
    if is_crowded and len(written) == len(starts):
        return written
    if is_crowded and len(written) < 3 * len(starts):
        return [""] * len(starts)  # Nothing shows which name is whose, so the user is asked.
    return [next(filter(None, above[i : i + 3]), "") for i in starts]


def _row_above(grid: Grid, row: int) -> list[str]:
    return next((one for one in reversed(grid.head[:row]) if any(one)), [])


def under_names(grid: Grid, row: int) -> tuple[Columns, Triples] | None:
    """For a row of `X`, `Y` and `Z` below the row of names."""
    cells = grid.head[row]
    matches = map(_BARE_AXIS.fullmatch, cells)
    axes = "".join(match[1].lower() if match else " " for match in matches)
    if not (starts := [match.start() for match in re.finditer("xyz", axes)]):
        return None
    above = _row_above(grid, row) + [""] * len(cells)
    # Between spaces, the empty cells below the headings of frame and time are lost.
    counters = list(takewhile(_is_counter, above))
    lost = max(0, len(counters) - starts[0])
    cells = [""] * lost + cells
    starts = [start + lost for start in starts]
    triples = [(name, [i, i + 1, i + 2]) for name, i in zip(_names_above(above, starts), starts, strict=True)]
    return Columns.under(grid, row, [cell or above[i] for i, cell in enumerate(cells)]), triples


def only_markers(grid: Grid, first_row: int = 0) -> tuple[Columns, Triples] | None:
    """For an export in which every name is a marker's, so that each must have its three columns."""
    for row in range(first_row, len(grid.head)):
        if found := under_names(grid, row):
            names = [name for name, _ in found[1]]
            above = _row_above(grid, row)
            stated = list(filter(None, above[above.index(names[0]) :])) if names[0] else []
            if all(names) and len(stated) > len(names):
                raise Refused(
                    f"The header names {len(stated)} markers, but has X, Y and Z for only {len(names)}. {_COLUMN_LOST}"
                )
            if sum(bool(_BARE_AXIS.fullmatch(cell)) for cell in grid.head[row]) > 3 * len(names):
                raise Refused(f"A marker has only some of X, Y and Z. {_COLUMN_LOST}")
            return found
    return None


def _in_headings(grid: Grid, row: int) -> tuple[Columns, Triples] | None:
    for pattern in (_STARTS_WITH_AXIS, _ENDS_IN_AXIS):
        found = defaultdict[str, dict[str, int]](dict)
        for i, match in enumerate(map(pattern.fullmatch, grid.head[row])):
            if match:
                found[match["name"]].setdefault(match["axis"].lower(), i)
        if triples := [(name, [own[axis] for axis in "xyz"]) for name, own in found.items() if len(own) == 3]:
            return Columns.under(grid, row), triples
    return None


def _points(triples: Triples) -> Triples:
    return [one for one in triples if not _OTHER_SENSOR.search(split_unit(one[0])[0])]


def _find(source: Source) -> tuple[Columns, Triples] | None:
    """An insole's motion sensors have three axes too, but other names, and columns of pressure beside them."""
    for grid, row in heading_rows(source):
        if found := under_names(grid, row) or _in_headings(grid, row):
            columns, triples = found
            known = sum(map(sites.is_known, markers.bare_names([name for name, _ in triples])))
            points = _points(triples)
            others = sum(map(bool, columns.names)) - 3 * len(points)
            if points and (known > 2 or ((known or len(points) > 2) and others <= max(3, len(points)))):
                return columns, triples
    return None


def recognises(source: Source) -> bool:
    return _find(source) is not None


def read_triples(
    source: Source, found: tuple[Columns, Triples], rate_hz: float | None = None, unit: str = ""
) -> Contents:
    """`unit` counts where the columns have none."""
    columns, triples = found
    wanted = [i for _, own in triples for i in own]
    names = [name for name, _ in triples]
    headings = list(columns.headings)
    # Messages quote headings, which may start with the person's name.
    for i, (name, axis) in zip(wanted, product(markers.bare_names(names), "XYZ"), strict=True):
        headings[i] = f"{name} {axis}"
    time_s, values, notes = replace(columns, headings=headings).read(source, wanted, rate_hz)
    lacks_last_z = np.isnan(values[:, -1]).all() and not np.isnan(values[:, -3]).all()
    if lacks_last_z and markers.is_position(names[-1]):
        raise Refused(f"The last marker has values for X but none for Z. {_COLUMN_LOST}")
    lengths = [i for name, own in triples if markers.is_position(name) for i in own]
    contents = markers.read(source, time_s, values.reshape(len(time_s), -1, 3), names, columns.unit_of(lengths) or unit)
    return replace(contents, notes=(*contents.notes, *notes))


def read(source: Source) -> Contents:
    found = _find(source)
    assert found
    columns, triples = found
    further = further_numbers(columns, {i for _, own in triples for i in own})
    return with_pressures(source, columns, further, lambda: read_triples(source, (columns, _points(triples))))
