"""A matrix of temperatures, as FLIR Tools exports it: one line per row of the image, below any header lines."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.readers.numbers import MISSING, read_numbers
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Grid, TextGrid
from plantar_dash.readers.thermal import common, settings

_LEAST_SIDE = 20
_MOST_ELONGATED = 6
_NUMBER = re.compile(r"[-+−]?\d*[.,]?\d+(e[-+]?\d+)?( ?°C)?", re.IGNORECASE)
_COLUMN_NUMBER = re.compile(r"(?:v|x|col|column)? ?(\d+)", re.IGNORECASE)
_SKIN_C = (5, 50)
_COLDEST_SOLE_C = 12


@dataclass(frozen=True)
class _Block:
    """Where the numbers stand, and the text above them."""

    grid: Grid
    first_row: int
    columns: range
    heading: str

    @property
    def is_thermal_export(self) -> bool:
        return bool(re.search(r"emissivit|emissionsgrad|refl\. temp", self.heading, re.IGNORECASE))


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(match[1]) for cell in cells if (match := _COLUMN_NUMBER.fullmatch(cell))]
    return len(numbers) >= max(2, len(cells) - 1) and set(np.diff(numbers)) == {1}


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or cell.casefold() in MISSING


def _find_block(source: Source) -> _Block | None:
    if not source.grids:
        return None
    grid = source.grids[0]
    heading = []
    for index, row in enumerate(grid.head):
        if len(row) < _LEAST_SIDE or sum(map(bool, row[1:])) < 3:
            heading += row
        elif not _counts_up(row):
            if sum(not _is_value(cell) for cell in row[1:]) > 2:
                if sum(map(bool, row)) >= _LEAST_SIDE:
                    return None  # Named columns make it a table of sensors.
                heading += row
                continue
            rows = [row for row in grid.head[index:] if any(row)]
            firsts = [row[0] for row in rows]
            labelled = _counts_up(firsts) or (not any(map(_NUMBER.fullmatch, firsts[:3])) and not _is_value(firsts[0]))
            width = len(row) - (not any(row[-1] for row in rows))
            return _Block(grid, index, range(int(labelled or not any(firsts)), width), " ".join(heading))
    return None


def _numbers(block: _Block, source: Source) -> Floats:
    grid = block.grid
    width = block.columns.stop
    values = grid.plain_numbers(width, block.first_row, block.columns) if isinstance(grid, TextGrid) else None
    if values is None:
        table = grid.table([str(number + 1) for number in range(width)], block.first_row)
        table.require_whole_rows()
        # No temperature has thousands, so a comma is always the decimal mark.
        columns = [replace(one, cells=pc.replace_substring(one.cells, ",", ".")) for one in table.columns]
        values = np.array(read_numbers(columns[block.columns.start :], source, ["°c"] * len(block.columns)))
    return np.ascontiguousarray(values.T)


def segmented(image: Floats) -> Floats | None:
    """With NaN for a background of zeros or empty cells, if there is one and all else could be skin."""
    on_foot = (image != 0) & ~np.isnan(image)
    skin_c = image[on_foot]
    if not 0 < skin_c.size < 0.97 * image.size or not _SKIN_C[0] < skin_c.min() <= skin_c.max() < _SKIN_C[1]:
        return None
    return np.where(on_foot, image, np.nan)


def _is_scene(image: Floats) -> bool:
    """Neighbouring pixels are alike, and as much so across as down. Neighbouring sensors of an insole are not."""
    if min(image.shape) < _LEAST_SIDE or max(image.shape) > _MOST_ELONGATED * min(image.shape):
        return False
    known = image[~np.isnan(image)]
    down, across = (steps[~np.isnan(steps)] for steps in (np.abs(np.diff(image, axis=axis)) for axis in (0, 1)))
    if not down.size or not across.size or ((np.diff(image[:, 0]) > 0).all() and image[0, 0] < 1):
        return False
    is_smooth = max(np.median(down), np.median(across)) < 1.5 and across.mean() < 4 * down.mean() < 16 * across.mean()
    return bool(is_smooth and -45 < np.median(known) < 45 and np.mean(known == 0) < 0.05 and known.max() < 700)


def _image(block: _Block, source: Source) -> Floats:
    image = _numbers(block, source)
    if "°F" in block.heading:
        image = (image - 32) / 1.8
    foot = segmented(image)
    return image if foot is None else foot


def recognises(source: Source) -> bool:
    if len(source.content) > 12 * common.MAX_PIXELS or not (block := _find_block(source)):
        return False
    if block.is_thermal_export or common.is_database_name(source.path):
        return True
    try:
        return _is_scene(_image(block, source))
    except Refused:
        # A damaged matrix is told from other tables by its start, so that `read` can name the damage.
        rows = [row[block.columns.start : block.columns.stop] for row in block.grid.head[block.first_row :]]
        whole = [row for row in rows if len(row) == len(block.columns) and all(map(_is_plain, row))]
        start = np.array([[float(cell.replace(",", ".")) for cell in row] for row in whole], ndmin=2)
        foot = segmented(start)
        return _is_scene(start if foot is None else foot)


def _is_plain(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d+([.,]\d+)?", cell))


def read(source: Source) -> Contents:
    """A matrix lacks the calibration with which wrong settings could be undone."""
    contents = read_as_exported(source)
    block = _find_block(source)
    may_show_a_sole = np.nanmax(contents.recordings[0].samples.as_array()) > _COLDEST_SOLE_C
    if block and block.is_thermal_export and may_show_a_sole:
        stated = settings.stated_in(block.heading)
        if wrong := settings.wrong(stated, source):
            fitting = settings.described(settings.for_skin(stated, wrong), wrong)
            raise Refused(
                f"These temperatures were calculated with {settings.described(stated, wrong)}, which cannot fit skin "
                f"in a room. Upload the camera's own JPEG, or export them again with {fitting}."
            )
    return contents


def read_as_exported(source: Source) -> Contents:
    if not (block := _find_block(source)):
        raise Refused("No matrix of temperatures was found in the first 60 lines. Export the image again.")
    image = _image(block, source)
    label = common.label_of(source.path)
    common.check_size(*image.shape)
    lost = ~np.isfinite(image)
    if lost.all() or not image[~lost].any():
        raise Refused("The matrix holds no temperatures. Export the image again.")
    if label.identity == "published" and (image == 0).mean() > 0.03:
        raise Refused("The foot has values outside 5 to 50 °C, so they are not skin temperatures. Export it in °C.")
    if not 0 < lost.mean() <= 0.03:
        return common.contents(label, image)
    image[lost] = np.interp(np.flatnonzero(lost), np.flatnonzero(~lost), image[~lost])
    return common.contents(label, image, f"Empty cells filled from their neighbours: {lost.sum():,}.")
