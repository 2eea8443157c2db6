"""novel emed, .lst export: a page per frame, whose rows carry their number first and their force last."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from plantar_dash.model.arrays import per_row
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.pieces import cut_before
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_PAGE = re.compile(r"\s*(\d+).*\n\s*?\n(.*)Force.*\n")
_TITLE = "Pict-No.:"


class _Page(NamedTuple):
    number: str
    headings: str
    cells: str
    force_n: float


def recognises(source: Source) -> bool:
    return source.starts_like(r"[;,]?Pict-No\.", "[;,]?Sensor size:")


def _page_texts(source: Source) -> Iterator[list[str]]:
    """The header, as a list of its own, and then some pages at a time."""
    separator = common.optional(source.flat_start[:16_000].replace('"', "")[:8000], r"^([;,])Pict-No") or "\t"
    pieces = (piece.replace('"', "").replace(separator, "\t") for piece in source.flat_pieces())
    for index, text in enumerate(cut_before(pieces, lambda text: text.rfind(_TITLE))):
        head, *pages = (text + "\n").split(_TITLE)
        if index == 0:
            yield [head]
        yield pages


def _pages(texts: list[str], pages_before: int, source: Source) -> list[_Page]:
    pages = []
    for index, page in enumerate(texts, pages_before + 1):
        top = _PAGE.match(page)
        end = page.find("\nForce")
        last_line, line_end, _ = page[end + 1 :].partition("\n")
        force = re.search(rf"[ \t]{common.NUMBER}[ \t]*\n", last_line + line_end)
        if not top or end < 0 or not force:
            raise common.damaged(f"Page {index} of {source.count(_TITLE)} is not a whole frame.")
        pages.append(_Page(top[1], top[2], page[top.end() : end], float(force[1].replace(",", "."))))
    if not pages:
        raise common.damaged("There are no frames.")
    return pages


def read(source: Source) -> Contents:
    texts = _page_texts(source)
    (head,) = next(texts)
    first_texts = next(texts)
    (first,) = _pages(first_texts[:1], 0, source)
    rows = sum(bool(line.strip()) for line in first.cells.split("\n"))
    columns = len(first.headings.split())
    reader = common.FrameReader(source, rows, columns + 2, "\t", partial(source.count, _TITLE))
    numbers: list[str] = []
    forces_n = []
    for some in chain([first_texts], texts):
        pages = _pages(some, len(numbers), source)
        frames = reader.read([page.cells for page in pages]).reshape(-1, rows, columns + 2)
        reader.add(frames[:, :, 1:-1].reshape(len(frames), -1))
        numbers += [page.number for page in pages]
        forces_n += [page.force_n for page in pages]
    values = reader.values()

    column_cm = common.positive(head, rf"Sensor size: *{common.NUMBER}", "the sensor size")
    row_cm = common.positive(head, rf"Sensor size: *[\d.,]+x{common.NUMBER} *cm", "the sensor size")
    # No unit is printed, but the forces give it away: 1 kPa on 1 cm² is 0.1 N.
    totals_kpa = per_row(partial(np.sum, axis=1), values)
    if not np.allclose(totals_kpa * row_cm * column_cm / 10, forces_n, rtol=0.01, atol=0.05):
        raise Refused("The values do not add up to the printed forces, so they are not kPa. Export them again in kPa.")
    frame_ms = common.positive(head, rf"Time/picture: *{common.NUMBER} *ms", "the rate")
    time_s = common.frame_numbers(numbers) * frame_ms / 1000
    matrix = Matrix(rows, columns, row_mm=10 * row_cm, column_mm=10 * column_cm, first_row_on_top=True)
    layout = matrix_layout("novel emed", matrix, in_shoe=False)
    label, notes = starts.started(label_from_path(source.path), common.optional(head, starts.NOVEL_START))
    return Contents((Recording(label, layout, "kPa", Signal(time_s, values)),), notes=notes)
