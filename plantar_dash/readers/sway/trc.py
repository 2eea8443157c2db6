"""Track Row Column files, as Motion Analysis and OpenSim write them."""

from plantar_dash.model.recording import SwayTrial
from plantar_dash.readers.headers import spelling, unit_spelling
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway.marker_table import only_markers, read_triples
from plantar_dash.readers.vendors.common import NUMBER, damaged, positive


def recognises(source: Source) -> bool:
    return source.starts_like("PathFileType", "DataRate")


def read(source: Source) -> Contents:
    grid = source.grids[0]
    rows = [row for row in grid.head if any(row)]
    keys = next((i for i, row in enumerate(rows[:-1]) if spelling(row[0]) == "datarate"), None)
    found = only_markers(grid)
    if keys is None or found is None:
        raise damaged("The header lacks the rate or the line of X, Y and Z.")
    stated = dict(zip(map(spelling, rows[keys]), rows[keys + 1], strict=False))
    rate_hz = positive(stated["datarate"], NUMBER, "the rate")
    contents = read_triples(source, found, rate_hz, unit_spelling(stated.get("units", "")))
    frames = len(contents.recordings[0].samples.require(SwayTrial).time_s)
    promised = stated.get("numframes", "")
    if promised.isdecimal() and frames < int(promised[:12]) - 1:
        raise damaged(f"The file holds {frames:,} of the {int(promised[:12]):,} frames that its header states.")
    return contents
