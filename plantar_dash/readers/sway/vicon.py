"""The trajectories in a Vicon CSV export, from Nexus or the older Workstation."""

import re

from plantar_dash.model.errors import Refused
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway.marker_table import only_markers, read_triples
from plantar_dash.readers.table import TextGrid
from plantar_dash.readers.vendors.common import NUMBER, damaged, positive

_ALONE = r'"?[ \t,;"]*\n'
_SECTIONS = "trajectories|devices|model outputs|joints|segments|analog|force plates"
_RATE = r'[\s,;"]*\d+([.,]\d+)?[ \t,;"]*(hz)?'


def recognises(source: Source) -> bool:
    return source.starts_like(f"({_SECTIONS}){_ALONE}{_RATE}{_ALONE}")


def read(source: Source) -> Contents:
    text = source.flat_text
    if not (start := re.search(rf'(?im)^[ "]*trajectories{_ALONE}', text)):
        raise Refused("This Vicon export has no trajectories. Export it again with the markers' trajectories.")
    end = re.compile(rf'(?i)\n"?({_SECTIONS}|events){_ALONE}').search(text, start.end())
    # A section near the top keeps what stands above it, so that messages give the file's own line numbers.
    first = start.start() if text.count("\n", 0, start.start()) > 30 else 0
    grid = TextGrid(text[first : end.start() if end else None])
    title = text.count("\n", first, start.start())
    if not (found := only_markers(grid, title)):
        raise damaged("The line of X, Y and Z is missing.")
    rate = next((row[0] for row in grid.head[title + 1 :] if any(row)), "")
    return read_triples(source, found, positive(rate, f"^{NUMBER}", "the rate"), "mm")
