"""Tekscan ASCII movie: keyed header lines, then frames in which B marks a cell outside the sensor."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.model.units import CM_PER
from plantar_dash.readers.names import label_from_path, stem
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import CLOCK_IN_TEXT
from plantar_dash.readers.vendors import common

_LENGTH_UNITS = {"mm": "mm", "mi": "mm", "cm": "cm", "ce": "cm", "in": "in"}
_FRAME = re.compile(r"\nFrame (\d+).*")
_PICTURE = re.compile(r".*\n[\s,;]*(?:Phase|Peak|Stance|Average|[\dB][\d.]*[,;\t])", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return source.starts_like(r"DATA_TYPE\s", r"(ROWS|SENSOR_TYPE)\s")


def _spacing_mm(head: str, key: str) -> float:
    unit = common.stated(head, rf"^{key} +[\d.,]+ *(mm|mi|cm|ce|in)", f"the unit of {key}").casefold()
    return common.positive(head, rf"^{key} +{common.NUMBER}", key) * CM_PER[_LENGTH_UNITS[unit]] * 10


def _date(head: str) -> str | None:
    """In the computer's own format. One such as 12/2/2019 could be either way round, and stays unknown."""
    head = re.sub(r"[,;\t ]+", " ", head)  # Saved again, the date's commas become the file's separator.
    if named := common.date_in(head, r"^TIME (?:\w+ )?(\d+ [a-z]+ \d{4}|[a-z]+ \d+ \d{4})"):
        return named
    numbers = re.search(r"^TIME \D*(\d\d?)/(\d\d?)/\d\d", head, re.MULTILINE)
    if numbers and numbers[1] != numbers[2] and max(map(int, numbers.groups())) <= 12:
        return None
    return common.date_in(head, r"^TIME [^\d\n]*(\d+[./-]\d+[./-]\d+)")


def _notes(head: str, frames: int, date: str | None) -> tuple[str, ...]:
    notes = []
    first, last = (common.optional(head, rf"^{key}_FRAME +(\d{{1,9}})") for key in ("START", "END"))
    if first and last and (stated := int(last) - int(first) + 1) > frames:
        notes.append(f"The header states {stated:,} frames, but the file holds {frames:,}. {common.ONLY_A_PART}")
    if date is None and common.optional(head, r"^TIME (.*\d)"):
        notes.append(
            "The header's date cannot be read for certain, so none is stored. Correct the recording to add it."
        )
    return tuple(notes)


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
    label = replace(label, date=_date(head), time=common.time_in(head, rf"^TIME .*?{CLOCK_IN_TEXT}"))
    recording = Recording(label, layout, unit, Signal(time_s, frames[:, cells]))
    return Contents((recording,), notes=_notes(head, len(frames), label.date))
