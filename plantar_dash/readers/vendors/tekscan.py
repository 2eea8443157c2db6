"""Tekscan ASCII movie: keyed header lines, then frames in which B marks a cell outside the sensor."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.model.units import CM_PER
from plantar_dash.readers.names import label_from_path, stem
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_LENGTH_UNITS = {"mm": "mm", "mi": "mm", "cm": "cm", "ce": "cm", "in": "in"}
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


def read(source: Source) -> Contents:
    head, _, body = source.flat_text.replace('"', "").partition("ASCII_DATA @@")
    # The comments are free text, so a line in them can look like a key.
    head = re.sub(r"(?s)COMMENTS:.*(?=\nSTART_FRAME)", "", head)
    body, end, _ = body.rpartition("@@")
    if not end:
        raise common.damaged("The frames do not end with @@.")
    rows, columns = (int(common.positive(head, rf"^{key} +(\d+)", key)) for key in ("ROWS", "COLS"))
    unit, factor = common.unit_and_factor(common.stated(head, r"^UNITS +([^\s,;]+)", "UNITS"))
    _, *parts = _FRAME.split(body)
    if not parts and _PICTURE.match(body):
        raise common.only_pictures()
    separator = max("\t;,", key=body[:5000].count)
    frames = common.read_frames(parts[1::2], rows, columns, separator, outside="B") * factor
    time_s = common.frame_numbers(parts[::2]) * common.positive(
        head, rf"^SECONDS_PER_FRAME +{common.NUMBER}", "the rate"
    )

    cells = np.flatnonzero(~np.isnan(frames).all(axis=0))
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
    recording = Recording(label, layout, unit, Signal(time_s, frames[:, cells]))
    return Contents((recording,), notes=_shortfall(head, len(frames)) + notes)
