"""novel emed, .lst export: a page per frame, whose rows carry their number first and their force last."""

import re

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.vendors import common, starts

_PAGE = re.compile(r"\s*(\d+).*\n\s*?\n(.*)Force.*\n")


def recognises(source: Source) -> bool:
    return source.starts_like(r"[;,]?Pict-No\.", "[;,]?Sensor size:")


def read(source: Source) -> Contents:
    text = source.flat_text.replace('"', "") + "\n"
    if separator := common.optional(text[:8000], r"^([;,])Pict-No"):
        text = text.replace(separator, "\t")
    head, *pages = text.split("Pict-No.:")
    numbers = []
    blocks = []
    forces_n = []
    columns = 0
    for index, page in enumerate(pages, 1):
        top = _PAGE.match(page)
        end = page.find("\nForce")
        last_line, line_end, _ = page[end + 1 :].partition("\n")
        force = re.search(rf"[ \t]{common.NUMBER}[ \t]*\n", last_line + line_end)
        if not top or end < 0 or not force:
            raise common.damaged(f"Page {index} of {len(pages)} is not a whole frame.")
        numbers.append(top[1])
        blocks.append(page[top.end() : end])
        forces_n.append(float(force[1].replace(",", ".")))
        columns = columns or len(top[2].split())
    rows = sum(bool(line.strip()) for line in "".join(blocks[:1]).split("\n"))
    values = common.read_frames(blocks, rows, columns + 2, "\t").reshape(-1, rows, columns + 2)[:, :, 1:-1]
    values = values.reshape(len(values), -1)

    column_cm = common.positive(head, rf"Sensor size: *{common.NUMBER}", "the sensor size")
    row_cm = common.positive(head, rf"Sensor size: *[\d.,]+x{common.NUMBER} *cm", "the sensor size")
    # No unit is printed, but the forces give it away: 1 kPa on 1 cm² is 0.1 N.
    if not np.allclose(values.sum(axis=1) * row_cm * column_cm / 10, forces_n, rtol=0.01, atol=0.05):
        raise Refused("The values do not add up to the printed forces, so they are not kPa. Export them again in kPa.")
    frame_ms = common.positive(head, rf"Time/picture: *{common.NUMBER} *ms", "the rate")
    time_s = common.frame_numbers(numbers) * frame_ms / 1000
    matrix = Matrix(rows, columns, row_mm=10 * row_cm, column_mm=10 * column_cm, first_row_on_top=True)
    layout = matrix_layout("novel emed", matrix, in_shoe=False)
    label, notes = starts.started(label_from_path(source.path), common.optional(head, starts.NOVEL_START))
    return Contents((Recording(label, layout, "kPa", Signal(time_s, values)),), notes=notes)
