"""A shared table with one person's rows cut out."""

import csv
import io
import re
from collections.abc import Sequence

from plantar_dash.model.recording import Rows
from plantar_dash.readers.source import Source


def without_rows(source: Source, cut: Sequence[Rows], mention: re.Pattern[str] | None = None, blank: str = "") -> bytes:
    """As tab-separated text, sheet after sheet, with every other cell as it was except where `mention` matches."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for grid in source.grids:
        lines = {line for rows in cut if rows.sheet == grid.name for line in rows.lines.tolist()}
        writer.writerows(row for line, row in grid.numbered_rows() if line not in lines)
    return (mention.sub(blank, text.getvalue()) if mention else text.getvalue()).encode()
