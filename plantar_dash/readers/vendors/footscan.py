"""footscan's "Entire Plate Roll Off" and "Dynamic Roll off": frames of newtons per cell, as text or a workbook."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, dropwhile, groupby

import numpy as np

from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Label, Recording, Side, Signal
from plantar_dash.readers.names import SIDE_NAMES, label_from_path
from plantar_dash.readers.pieces import cut_before
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_ROW_MM = 7.62
_COLUMN_MM = 5.08
_KPA_PER_N = 1000 / (_ROW_MM * _COLUMN_MM)
_NOTE = "footscan states no unit or cell size: values were taken as newtons on cells of 7.62 by 5.08 mm."
_TITLE_END = " ms)"
# The first word is in the language of the software: Frame, Beeld, ...
_FRAME = r"[^\W\d]+ (\d+) \((\d+[.,]?\d*) ms\)"
_WORDS_OR_EMPTY = rf'(?![ \t"]*{_FRAME})(?:.*[^\W\d]{{2}}.*|[ \t"]*)\n'
_FIRST_TITLE = re.compile(rf'^[ \t"]*({_FRAME}).*\n(?:{_WORDS_OR_EMPTY})*', re.MULTILINE)


def recognises(source: Source) -> bool:
    return source.starts_like(_FRAME)


def _titled_frames(text: str, frames_before: int) -> tuple[list[tuple[str, str]], list[str]]:
    """Each frame's number and time, and each frame's text."""
    # Splitting at a fixed string is many times quicker than searching every line for the pattern.
    pieces = text.split(_TITLE_END)
    titles: list[tuple[str, str]] = []
    blocks = []
    for piece in pieces[:-1]:
        block, _, title = piece.rpartition("\n")
        if not (match := re.fullmatch(_FRAME, title.strip(' \t"') + _TITLE_END)):
            raise common.damaged(f"The title of frame {frames_before + len(titles) + 1} cannot be read.")
        titles.append((match[1], match[2]))
        blocks.append(block)
    return titles, [*blocks[1:], pieces[-1]] if titles else []


def _from_first_frame(text: str) -> str:
    """Without title rows, which people add above the first frame's title or just below it."""
    first = _FIRST_TITLE.search(text)
    return f"{first[1]}\n{text[first.end() :]}" if first else ""


def _last_title(text: str) -> int:
    return text.rfind("\n", 0, max(0, text.rfind(_TITLE_END)))


def _recording(
    source: Source, pieces: Iterable[str], count_frames: Callable[[], int], label: Label, *, whole_plate: bool
) -> Recording:
    texts = cut_before(pieces, _last_title)
    start = next(filter(_FIRST_TITLE.search, texts), "")
    titles, blocks = _titled_frames(_from_first_frame(start), 0)
    lines = [line for line in "".join(blocks[:1]).split("\n")[1:] if line.strip()]
    rows = len(lines)
    columns = len("".join(lines[:1]).split())
    reader = common.FrameReader(source, rows, columns, "\t", count_frames)
    while True:
        values = reader.read(blocks)
        values *= _KPA_PER_N
        reader.add(values)
        if (text := next(texts, None)) is None:
            break
        more_titles, blocks = _titled_frames(text, len(titles))
        titles += more_titles
    values = reader.values()
    frames = common.frame_numbers([number for number, _ in titles])
    # Each time is rounded, so the rate comes from the first and the last.
    first_ms, last_ms = (float(ms.replace(",", ".")) for _, ms in (titles[0], titles[-1]))
    if last_ms <= first_ms:
        raise common.damaged("Time does not advance from the first frame to the last.")
    matrix = Matrix(rows, columns, _ROW_MM, _COLUMN_MM, first_row_on_top=False, whole_plate=whole_plate)
    time_s = frames * np.float64(last_ms - first_ms) / frames[-1] / 1000
    return Recording(label, matrix_layout("footscan", matrix, in_shoe=False), "kPa", Signal(time_s, values))


def _with_tabs(source: Source) -> Iterator[str]:
    """Saved again, the cells may be parted by semicolons, or by commas that are then no decimal marks."""
    top = source.flat_start[:20_000]
    separator = "\t"
    if ";" in top and top.count(";") > top.count("\t"):
        separator = ";"
    elif re.search(r"\d,[\d.]+,\d", top) and top.count(",") > 2 * top.count("\t"):
        separator = ","
    return (piece.replace(separator, "\t") for piece in source.flat_pieces())


def _by_section(source: Source) -> Iterator[tuple[tuple[int, Side | None], str]]:
    """Pieces of an export of both feet, each with its section's number and side. The header has no side."""
    section: tuple[int, Side | None] = (0, None)
    for piece in _with_tabs(source):
        continued, *parts = re.split(r"\n(Left|Right) foot data", "\n" + piece)
        yield section, continued
        for side, text in zip(parts[::2], parts[1::2], strict=True):
            section = (section[0] + 1, SIDE_NAMES[side.casefold()])
            yield section, text


def _frames_in_section(source: Source, number: int) -> int:
    return sum(text.count(_TITLE_END) for (own, _), text in _by_section(source) if own == number)


def _both_feet(source: Source, label: Label) -> Contents:
    pieces = _by_section(source)
    _, head = next(pieces)
    label, notes = starts.started(label, common.optional(head, r"done on (.*)"))
    feet = []
    for (number, side), own in groupby(pieces, key=lambda piece: piece[0]):
        texts = dropwhile(lambda text: _TITLE_END not in text, (text for _, text in own))
        if side and (first := next(texts, None)):
            count_frames = partial(_frames_in_section, source, number)
            foot = replace(label, side=side)
            feet.append(_recording(source, chain([first], texts), count_frames, foot, whole_plate=False))
    return Contents(tuple(feet), notes=(_NOTE, *notes))


def read(source: Source) -> Contents:
    label = label_from_path(source.path)
    if title := re.fullmatch(
        r"(.+?)(?: - \d+-\d+-\d{4})? - (?:Entire Plate|Dynamic) Roll ?off.*", label.participant, re.I
    ):
        date = common.date_in(label.participant, r" - (\d+-\d+-\d{4}) - ")
        label = replace(label, participant=title[1], date=date)
    if source.starts_like("(Left|Right) foot data"):
        return _both_feet(source, label)
    plate = _recording(source, _with_tabs(source), partial(source.count, _TITLE_END), label, whole_plate=True)
    return Contents((plate,), notes=(_NOTE,))
