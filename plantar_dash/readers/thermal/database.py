"""The Plantar Thermogram Database's own matrices. There are over a thousand, so they skip the search for a header."""

import re

import numpy as np

from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import TextGrid
from plantar_dash.readers.thermal import common, matrix

_FIRST_LINE = re.compile(rb"0(,[\d.]+){19,}\r?\n")


def recognises(source: Source) -> bool:
    return (
        bool(_FIRST_LINE.match(source.first_bytes)) and common.is_database_name(source.path) and source.data.isascii()
    )


def read(source: Source) -> Contents:
    lines = source.data.split()
    if len({line.count(b",") for line in lines}) == 1:
        # Arrow reads one long column several times quicker than many short ones.
        cells = TextGrid(b"\n".join(lines).replace(b",", b"\n").decode() + "\n", ",").plain_numbers(1, 0, [0])
        if cells is not None and cells.size == len(lines) * (lines[0].count(b",") + 1):
            image = np.reshape(cells, (len(lines), -1))
            common.check_size(*image.shape)
            foot = matrix.segmented(image)
            if foot is not None:
                return common.contents(common.label_of(source.path), foot)
    return matrix.read(source)
