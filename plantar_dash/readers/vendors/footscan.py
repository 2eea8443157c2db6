"""footscan's "Entire Plate Roll Off" and "Dynamic Roll off": frames of newtons per cell, as text or a workbook."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Label, Recording, Signal
from plantar_dash.readers.names import SIDE_NAMES, label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_ROW_MM = 7.62
_COLUMN_MM = 5.08
_KPA_PER_N = 1000 / (_ROW_MM * _COLUMN_MM)
_NOTE = "footscan states no unit or cell size: values were taken as newtons on cells of 7.62 by 5.08 mm."
# The first word is in the language of the software: Frame, Beeld, ...
_FRAME = r"[^\W\d]+ (\d+) \((\d+[.,]?\d*) ms\)"


def recognises(source: Source) -> bool:
    return source.starts_like(_FRAME)


def _recording(text: str, label: Label, *, whole_plate: bool) -> Recording:
    # Splitting at a fixed string is many times quicker than searching every line for the pattern.
    pieces = text.split(" ms)")
    titles: list[re.Match[str]] = []
    blocks = []
    for piece in pieces[:-1]:
        block, _, title = piece.rpartition("\n")
        if not (match := re.fullmatch(_FRAME, title.strip(' \t"') + " ms)")):
            raise common.damaged(f"The title of frame {len(titles) + 1} cannot be read.")
        titles.append(match)
        blocks.append(block)
    blocks = [*blocks[1:], pieces[-1]] if titles else []
    lines = [line for line in "".join(blocks[:1]).split("\n")[1:] if line.strip()]
    rows = len(lines)
    columns = len("".join(lines[:1]).split())
    values = common.read_frames(blocks, rows, columns, "\t")
    values *= _KPA_PER_N
    frames = common.frame_numbers([title[1] for title in titles])
    # Each time is rounded, so the rate comes from the first and the last.
    first_ms, last_ms = (float(title[2].replace(",", ".")) for title in (titles[0], titles[-1]))
    if last_ms <= first_ms:
        raise common.damaged("Time does not advance from the first frame to the last.")
    matrix = Matrix(rows, columns, _ROW_MM, _COLUMN_MM, first_row_on_top=False, whole_plate=whole_plate)
    time_s = frames * np.float64(last_ms - first_ms) / frames[-1] / 1000
    return Recording(label, matrix_layout("footscan", matrix, in_shoe=False), "kPa", Signal(time_s, values))


def _with_tabs(text: str) -> str:
    """Saved again, the cells may be parted by semicolons, or by commas that are then no decimal marks."""
    top = text[:20_000]
    if ";" in top and top.count(";") > top.count("\t"):
        return text.replace(";", "\t")
    return text.replace(",", "\t") if re.search(r"\d,[\d.]+,\d", top) else text


def read(source: Source) -> Contents:
    text = _with_tabs(source.flat_text)
    label = label_from_path(source.path)
    if title := re.fullmatch(
        r"(.+?)(?: - \d+-\d+-\d{4})? - (?:Entire Plate|Dynamic) Roll ?off.*", label.participant, re.I
    ):
        date = common.date_in(label.participant, r" - (\d+-\d+-\d{4}) - ")
        label = replace(label, participant=title[1], date=date)
    if not source.starts_like("(Left|Right) foot data"):
        return Contents((_recording(text, label, whole_plate=True),), notes=(_NOTE,))
    head, *parts = re.split(r"\n(Left|Right) foot data", "\n" + text)
    label, notes = starts.started(label, common.optional(head, r"done on (.*)"))
    feet = [
        _recording(part, replace(label, side=SIDE_NAMES[side.casefold()]), whole_plate=False)
        for side, part in zip(parts[::2], parts[1::2], strict=True)
        if " ms)" in part
    ]
    return Contents(tuple(feet), notes=(_NOTE, *notes))
