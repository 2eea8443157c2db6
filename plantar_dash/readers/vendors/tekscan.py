"""Tekscan ASCII movie: keyed header lines, then frames in which B marks a cell outside the sensor."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.model.units import CM_PER
from plantar_dash.readers.names import label_from_path, stem
from plantar_dash.readers.pieces import cut_before
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_LENGTH_UNITS = {"mm": "mm", "mi": "mm", "cm": "cm", "ce": "cm", "in": "in"}
_START = "ASCII_DATA @@"
_FRAME = re.compile(r"\nFrame (\d+).*")
_PICTURE = re.compile(r".*\n[\s,;]*(?:Phase|Peak|Stance|Average|[\dB][\d.]*[,;\t])", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return source.starts_like(r"DATA_TYPE\s", r"(ROWS|SENSOR_TYPE)\s")


def _spacing_mm(head: str, key: str) -> float:
    unit = common.stated(head, rf"^{key} +[\d.,]+ *(mm|mi|cm|ce|in)", f"the unit of {key}").casefold()
    return common.positive(head, rf"^{key} +{common.NUMBER}", key) * CM_PER[_LENGTH_UNITS[unit]] * 10


def _shortfall(head: str, frames: int) -> tuple[str, ...]:
    first, last = (common.optional(head, rf"^{key}_FRAME +(\d{{1,9}})") for key in ("START", "END"))
    if first and last and (stated := int(last) - int(first) + 1) > frames:
        return (f"The header states {stated:,} frames, but the file holds {frames:,}. {common.ONLY_A_PART}",)
    return ()


def _frame_texts(source: Source) -> Iterator[str]:
    """The text between the two marks @@, in pieces of whole frames."""
    unquoted = (piece.replace('"', "") for piece in source.flat_pieces())
    pieces = cut_before(unquoted, lambda text: text.rfind("\nFrame "))
    held = next(pieces).partition(_START)[2]
    for piece in pieces:
        yield held
        held = piece
    body, end, _ = held.rpartition("@@")
    if not end:
        raise common.damaged("The frames do not end with @@.")
    yield body


def _movie(source: Source, head: str, factor: float, on_sensor: Mask) -> tuple[list[str], Floats, Ints]:
    """The frames' numbers, their values, and the cells that these are of: those that any frame has on the sensor."""
    rows, columns = _shape(head)
    separator = max("\t;,", key=source.flat_start.partition(_START)[2][:5000].count)
    reader = common.FrameReader(source, rows, columns, separator, partial(_count_frames, source), outside="B")
    numbers: list[str] = []
    for text in _frame_texts(source):
        _, *parts = _FRAME.split(text)
        if not parts and _PICTURE.match(text):
            raise common.only_pictures()
        frames = reader.read(parts[1::2])
        seen = on_sensor | ~np.isnan(frames).all(axis=0)
        if numbers and (seen != on_sensor).any():  # The earlier frames were gathered without these cells.
            del reader
            return _movie(source, head, factor, seen)
        on_sensor = seen
        reader.add(frames[:, on_sensor] * factor)
        numbers += parts[::2]
    return numbers, reader.values(), np.flatnonzero(on_sensor)


def _count_frames(source: Source) -> int:
    return sum(text.count("\nFrame ") for text in _frame_texts(source))


def _shape(head: str) -> tuple[int, int]:
    rows, columns = (int(common.positive(head, rf"^{key} +(\d+)", key)) for key in ("ROWS", "COLS"))
    return rows, columns


def read(source: Source) -> Contents:
    head, start, _ = source.flat_start.partition(_START)
    if not start:
        raise common.damaged("The frames do not end with @@.")
    # The comments are free text, so a line in them can look like a key.
    head = re.sub(r"(?s)COMMENTS:.*(?=\nSTART_FRAME)", "", head.replace('"', ""))
    rows, columns = _shape(head)
    unit, factor = common.unit_and_factor(common.stated(head, r"^UNITS +([^\s,;]+)", "UNITS"))
    numbers, values, cells = _movie(source, head, factor, on_sensor=np.array([False]))
    time_s = common.frame_numbers(numbers) * common.positive(head, rf"^SECONDS_PER_FRAME +{common.NUMBER}", "the rate")

    sensor = (common.optional(head, r"^SENSOR_TYPE +(\w{1,12})") or "").upper()
    in_shoe = sensor.startswith(("FSCAN", "300"))
    spacing_mm = [_spacing_mm(head, key) for key in ("ROW_SPACING", "COL_SPACING")]
    matrix = Matrix(
        rows,
        columns,
        row_mm=spacing_mm[0],
        column_mm=spacing_mm[1],
        first_row_on_top=True,
        cells=tuple(cells.tolist()),
        whole_plate=not in_shoe,
    )
    saturation = common.optional(head, rf"^SATURATION_PRESSURE +{common.NUMBER} *kpa")
    layout = matrix_layout(
        "Tekscan F-Scan" if in_shoe else f"Tekscan {sensor}",
        matrix,
        in_shoe=in_shoe,
        saturation_kpa=float(saturation.replace(",", ".")) if saturation and unit == "kPa" else None,
    )

    label = label_from_path(source.path)
    # The software ends each foot's file name in L or R, with nothing before it.
    if in_shoe and not label.side and (ending := re.fullmatch(r"(.*[^A-Z])([LR])", stem(source.path))):
        spaced = label_from_path(f"{source.path.rpartition('/')[0]}/{ending[1]}_{ending[2]}")
        label = replace(spaced, identity=label.identity)
    label, notes = starts.started(label, common.optional(head, r"^TIME\b(.*)"))
    recording = Recording(label, layout, unit, Signal(time_s, values))
    return Contents((recording,), notes=_shortfall(head, len(values)) + notes)
