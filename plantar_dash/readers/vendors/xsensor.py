"""XSENSOR insoles, CSV export: per frame a clock time, then a block with a grid for each insole."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.readers.names import SIDE_NAMES, label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import on_shared_clock, past_midnight
from plantar_dash.readers.vendors import common, starts, xsensor_rows

_CLOCK = re.compile(r'\nTime[,;\t "]+(\d+):(\d\d):(\d\d(?:[.,]\d{1,9})?)(?: ?([AP])M)?')
_FRAME = re.compile(r"FRAME(?<=\nFRAME)")  # Looking for the rare letter first is quickest.
_GAP = r'[,;\t "]+'


def recognises(source: Source) -> bool:
    return source.starts_like("Units:", f"FRAME{_GAP}", f"SENSOR{_GAP}") or xsensor_rows.recognises(source)


def _clock_s(frame: str, number: int) -> float:
    if not (clock := _CLOCK.search(frame)):
        raise Refused(
            f"Frame {number} has no time such as 08:21:17.982. A spreadsheet shortens these when it saves the file, so "
            "use the file as it was exported."
        )
    hours = int(clock[1])
    if clock[4]:
        hours %= 12
    if clock[4] == "P":
        hours += 12
    return hours * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))


def read(source: Source) -> Contents:
    if xsensor_rows.recognises(source):
        return xsensor_rows.read(source)
    text = source.flat_text.replace('"', "") if source.starts_like('(?<=")FRAME') else source.flat_text
    head, *frames = _FRAME.split(text)
    unit, factor = common.unit_and_factor(common.stated(head, rf'^Units:{_GAP}([^\s,;"]+)', "the unit"))
    if len(frames) > 1 and "SENSELS" not in text:
        raise Refused("This XSENSOR export has each frame's statistics only. Export it again with the sensels' values.")
    # Per insole: what its first block says of it, its grids, and the frames that they are in.
    abouts = dict[str, str]()
    grids = defaultdict(list)
    numbers = defaultdict(list)
    for number, frame in enumerate(frames, 1):
        for block in frame.partition("\nGROUP")[0].split("\nSENSOR")[1:]:  # Groups have lists of sensels too.
            about, _, grid = block.partition("\nSENSELS")
            if not (side := re.match(r".*-(LF|RF)\b", about)):
                raise Refused(f"Frame {number} has a sensor that is not a left or right insole. Export insoles only.")
            abouts.setdefault(side[1], about)
            grids[side[1]].append(grid)
            numbers[side[1]].append(number)
    if not abouts or any(own[-1] != len(frames) for own in numbers.values()):
        raise common.damaged(f"Frame {len(frames)} lacks an insole.")
    if frames[-1].count("\nSENSELS") < frames[0].count("\nSENSELS"):
        raise common.damaged(f"Frame {len(frames)} ends early.")

    stamps_s = past_midnight(np.array([_clock_s(frame, number) for number, frame in enumerate(frames, 1)]))
    back = np.diff(stamps_s) < 0
    if back.any():
        raise common.damaged(f"Time runs backwards at frame {np.argmax(back) + 2} of {len(frames)}.")
    top = frames[0].partition("\nSENSOR")[0]
    label, notes = starts.started(label_from_path(source.path), common.optional(top, r"^Date\b(.*)"))
    label, _ = starts.started(label, common.optional(top, r"^Time\b(.*)"))
    separator = frames[0][0]
    origin_s = stamps_s[min(own[0] for own in numbers.values()) - 1]
    recordings = []
    decimal = common.NUMBER if separator != "," else r"(\d+(?:\.\d+)?)"
    for name, about in abouts.items():
        rows, columns = (int(common.positive(about, rf"^{key}{_GAP}(\d+)", key)) for key in ("Rows", "Columns"))
        row_cm, column_cm = (
            common.positive(about, rf"^Sensel {key} \(cm\){_GAP}{decimal}", key) for key in ("Height", "Width")
        )
        values = common.read_frames(grids[name], rows, columns, separator) * factor
        own = np.array(numbers[name])
        matrix = Matrix(rows, columns, row_mm=10 * row_cm, column_mm=10 * column_cm, first_row_on_top=True)
        layout = matrix_layout("XSENSOR", matrix, in_shoe=True)
        signal = Signal(on_shared_clock(stamps_s[own - 1], own, origin_s), values)
        recordings.append(Recording(replace(label, side=SIDE_NAMES[name.casefold()]), layout, unit, signal))
    return Contents(tuple(recordings), notes=notes)
