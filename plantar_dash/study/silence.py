"""Sensors that have gone silent under a foot.

This rests on the foot's other recordings, so it is never stored. It is worked out whenever entries are read, and thus
follows the order of the visits, every correction and every erasure.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Flag
from plantar_dash.model.time_words import place_in_time
from plantar_dash.model.wording import count, listing

KIND = "gone silent"
_MOST_NAMED = 5


def _in_time_order(own: list[Entry]) -> Iterator[list[Entry]]:
    """In groups whose order is not known. Where a recording has no date, the sessions decide for all."""
    dated = all(entry.label.date for entry in own)
    days_without_time = {entry.label.date for entry in own if not entry.label.time}

    def moment(entry: Entry) -> tuple[object, ...]:
        label = entry.label
        day = label.date if dated else ""
        time = label.time if dated and day not in days_without_time else ""
        return day, time, *map(place_in_time, (label.session, label.footwear or "", label.trial))

    for _, together in groupby(sorted(own, key=moment), key=moment):
        yield list(together)


def _has_walking(entry: Entry) -> bool:
    return "walking" in (entry.set.activity, *(bout.kind for bout in entry.bouts))


def _places(layout: Layout, sensors: list[int]) -> list[str]:
    if layout.matrix:
        rows, columns = layout.matrix.row_and_column()
        return [f"row {rows[sensor] + 1}, column {columns[sensor] + 1}" for sensor in sensors]
    names = layout.sensor_names()
    return [names[sensor] for sensor in sensors]


def _flag(layout: Layout, sensors: list[int]) -> Flag:
    places = _places(layout, sensors)
    if len(places) > _MOST_NAMED or (layout.matrix and len(places) > 1):
        where = f"{count(len(places), 'sensor')}, from {places[0]} to {places[-1]}"
    else:
        where = listing(places)
    words = f"No load any more at {where}, unlike in this foot's other recordings: a dead sensor, or lost contact."
    regions = tuple(region.name for region in layout.regions if set(region.sensors).intersection(sensors))
    return Flag(KIND, words, regions=regions, sensors=tuple(sensors))


def _gone_silent(own: list[Entry]) -> Iterator[tuple[Entry, frozenset[int]]]:
    """Each recording with the sensors that it has lost. One that stays silent stays flagged."""
    expected: set[int] = set()
    for together in _in_time_order(own):
        sound = [entry.quality.sensor_use for entry in together if not (entry.marks.excluded or entry.quality.unusable)]
        bearing = set[int]().union(*(use.bearing for use in sound))
        for entry in together:
            yield entry, entry.quality.sensor_use.silent & (expected | bearing)
        still_silent = expected.intersection(*(use.silent for use in sound))
        expected = bearing | still_silent


def with_silence_flagged(entries: list[Entry], layout_of: Callable[[str], Layout]) -> list[Entry]:
    """`entries` must have all recordings of the feet in question."""
    with_silence = {entry.label.key for entry in entries if entry.quality.sensor_use.silent_bits}
    by_insole = defaultdict(list)
    for entry in entries:
        if entry.label.key in with_silence and entry.label.side and entry.kind == "pressure":
            layout = layout_of(entry.layout_key)
            sensors = (layout.device, entry.set.regions, layout.positions, layout.matrix)
            # Standing loads fewer sensors than walking, so each is compared with its like.
            foot = (entry.label.key, entry.label.side, entry.set.synthetic, _has_walking(entry))
            by_insole[foot, sensors].append(entry)

    flagged = {}
    for own in by_insole.values():
        if len(own) < 2:
            continue
        for entry, gone in _gone_silent(own):
            if gone:
                flags = (_flag(layout_of(entry.layout_key), sorted(gone)), *entry.quality.flags)
                flagged[entry.id] = replace(entry, quality=replace(entry.quality, flags=flags))
    return [flagged.get(entry.id, entry) for entry in entries]
