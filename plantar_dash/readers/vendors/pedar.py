"""novel pedar, ASCII export: time, then the left insole's sensors, then the right's."""

import re
from dataclasses import replace
from functools import lru_cache

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, Layout, pedar_positions
from plantar_dash.model.pedar import DEVICE, SENSORS, mean_area_cm2
from plantar_dash.model.recording import SIDES, Recording, Signal
from plantar_dash.readers.gathering import Wanted
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import elapsed_s
from plantar_dash.readers.vendors import common, starts

# Sensors count from medial to lateral and from heel to toe. Masks follow the R package pressuRe,
# except that it does not tell the second metatarsal from the third, nor the fourth from the fifth.
_REGIONS = (
    (83, 84, 90, 91, 96),
    (62, 63, 69, 70, 76, 77),
    (64, 71, 78),
    (65, 66, 72, 73, 79, 80),
    (60, 67, 74),
    (61, 68, 75),
    (*range(30, 34), *range(37, 41), *range(44, 48), *range(51, 55), 58, 59),
    tuple(range(1, 27)),
)


def size_of(source: Source) -> str:
    """The insole's size code, or "" for none. A longer word is no code, and may be a name."""
    code = common.optional(source.flat_start[:2000], r'^"?sensor type:[ \t";,]*([a-z]{1,3})(?![a-z])')
    return (code or "").casefold()


@lru_cache(maxsize=32)
def _layout(numbers: tuple[int, ...], size: str) -> Layout:
    positions = tuple(pedar_positions()[number - 1] for number in numbers)
    area_cm2 = mean_area_cm2(size) if len(numbers) == SENSORS else None
    layout = Layout(DEVICE, STANDARD.regions, positions, sensor_cm2=area_cm2, size=size)
    return layout.with_sensors([i for i, number in enumerate(numbers) if number in region] for region in _REGIONS)


def recognises(source: Source) -> bool:
    return source.starts_like("sensor type:", r"time ?\[secs\]")


def read(source: Source) -> Contents:
    if source.starts_like(r"time ?\[secs\].*(force|pressure)"):
        raise Refused(
            "This is a summary from novel's pedar software, such as an .mva file with values per mask. "
            "Export the recording as .asc, which has every sensor."
        )
    grid, header_row = common.table_below(source, r'[\s"]*time ?\[secs\]', one_word_headings=True)
    head = common.lines_from(source.flat_start, 0, header_row + 1).replace('"', "")
    names = [name for name in grid.row(header_row) if name]
    unit, factor = common.unit_and_factor(common.stated(head, r"^pressure values in +([^\s;,]+)", "the unit"))
    listed = {side: re.findall(r"\d+", common.optional(head, rf"^{side} insole:(.*)") or "") for side in SIDES}
    if names[1:] != [*listed["left"], *listed["right"]] or not all(1 <= int(name) <= SENSORS for name in names[1:]):
        raise common.damaged(f"The columns on line {header_row + 1} are not the sensors that the header lists.")
    table = common.samples_below(source, grid, names, header_row, Wanted(range(1, len(names)), factor, exact=[0]))
    time_s = elapsed_s(table.exact[0], table.lines)
    label, notes = starts.started(label_from_path(source.path), common.optional(head, starts.NOVEL_START))
    size = size_of(source)
    recordings = []
    first = 0
    for side, numbers in listed.items():
        if numbers:
            signal = Signal(time_s, table.values[:, first : first + len(numbers)])
            recordings.append(
                Recording(replace(label, side=side), _layout(tuple(map(int, numbers)), size), unit, signal)
            )
        first += len(numbers)
    stated_s = common.optional(head, rf"^total time \[secs\]:[ \t;,]*{common.NUMBER}") or "0"
    return Contents(tuple(recordings), notes=notes + common.shortfall(time_s, float(stated_s.replace(",", "."))))
