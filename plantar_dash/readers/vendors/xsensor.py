"""XSENSOR insoles, CSV export: per frame a clock time, then a block with a grid for each insole."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.readers.names import SIDE_NAMES, label_from_path
from plantar_dash.readers.pieces import cut_before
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


def _texts(source: Source) -> Iterator[str]:
    pieces = source.flat_pieces()
    if source.starts_like('(?<=")FRAME'):
        pieces = (piece.replace('"', "") for piece in pieces)
    return cut_before(pieces, lambda text: text.rfind("\nFRAME"))


def _count_frames(source: Source) -> int:
    return sum(text.count("\nFRAME") for text in _texts(source))


class _Insole:
    """`about` is what its first block says of it. `numbers` are the frames that it is in."""

    def __init__(self, about: str, separator: str, source: Source) -> None:
        rows, columns = (int(common.positive(about, rf"^{key}{_GAP}(\d+)", key)) for key in ("Rows", "Columns"))
        decimal = common.NUMBER if separator != "," else r"(\d+(?:\.\d+)?)"
        row_cm, column_cm = (
            common.positive(about, rf"^Sensel {key} \(cm\){_GAP}{decimal}", key) for key in ("Height", "Width")
        )
        self.matrix = Matrix(rows, columns, row_mm=10 * row_cm, column_mm=10 * column_cm, first_row_on_top=True)
        self.reader = common.FrameReader(source, rows, columns, separator, partial(_count_frames, source))
        self.numbers: list[int] = []


def _blocks_by_insole(frames: list[str], first_number: int) -> dict[str, list[tuple[int, str, str]]]:
    """For each frame that has the insole: its number, the block's details, and its grid."""
    blocks = defaultdict(list)
    for number, frame in enumerate(frames, first_number):
        for block in frame.partition("\nGROUP")[0].split("\nSENSOR")[1:]:  # Groups have lists of sensels too.
            about, _, grid = block.partition("\nSENSELS")
            if not (side := re.match(r".*-(LF|RF)\b", about)):
                raise Refused(f"Frame {number} has a sensor that is not a left or right insole. Export insoles only.")
            blocks[side[1]].append((number, about, grid))
    return blocks


def _require_whole_end(first: str, last: str, frames: int, insoles: Iterable[str]) -> None:
    in_last = _blocks_by_insole([last], frames).keys()
    if not in_last or not in_last >= set(insoles):
        raise common.damaged(f"Frame {frames} lacks an insole.")
    if last.count("\nSENSELS") < first.count("\nSENSELS"):
        raise common.damaged(f"Frame {frames} ends early.")


def _insoles(source: Source, first: str, factor: float) -> tuple[dict[str, _Insole], Floats]:
    """And each frame's time on the clock. `first` is the text of the first frame."""
    insoles: dict[str, _Insole] = {}
    clock_s: list[float] = []
    for text, following in pairwise(chain(_texts(source), [""])):
        _, *frames = _FRAME.split(text)
        first_number = len(clock_s) + 1
        blocks = _blocks_by_insole(frames, first_number)
        if not following:
            _require_whole_end(first, "".join(frames[-1:]), len(clock_s) + len(frames), [*insoles, *blocks])
        clock_s += [_clock_s(frame, number) for number, frame in enumerate(frames, first_number)]
        for name, own in blocks.items():
            numbers, abouts, grids = zip(*own, strict=True)
            if name not in insoles:
                insoles[name] = _Insole(abouts[0], separator=first[0], source=source)
            insole = insoles[name]
            insole.reader.add(insole.reader.read(grids) * factor)
            insole.numbers += numbers
    return insoles, past_midnight(np.array(clock_s))


def read(source: Source) -> Contents:
    if xsensor_rows.recognises(source):
        return xsensor_rows.read(source)
    start = next(_texts(source))
    head, *first_frames = _FRAME.split(start, maxsplit=2)
    unit, factor = common.unit_and_factor(common.stated(head, rf'^Units:{_GAP}([^\s,;"]+)', "the unit"))
    if len(first_frames) > 1 and "SENSELS" not in start:
        raise Refused("This XSENSOR export has each frame's statistics only. Export it again with the sensels' values.")
    first = "".join(first_frames[:1])
    insoles, stamps_s = _insoles(source, first, factor)
    back = np.diff(stamps_s) < 0
    if back.any():
        raise common.damaged(f"Time runs backwards at frame {np.argmax(back) + 2} of {len(stamps_s)}.")
    top = first.partition("\nSENSOR")[0]
    label, notes = starts.started(label_from_path(source.path), common.optional(top, r"^Date\b(.*)"))
    label, _ = starts.started(label, common.optional(top, r"^Time\b(.*)"))
    origin_s = stamps_s[min(insole.numbers[0] for insole in insoles.values()) - 1]
    recordings = []
    for name, insole in insoles.items():
        values = insole.reader.values()
        own = np.array(insole.numbers)
        layout = matrix_layout("XSENSOR", insole.matrix, in_shoe=True)
        signal = Signal(on_shared_clock(stamps_s[own - 1], own, origin_s), values)
        recordings.append(Recording(replace(label, side=SIDE_NAMES[name.casefold()]), layout, unit, signal))
    return Contents(tuple(recordings), notes=notes)
