"""Amputations that staff record on a thermogram, and the feet of an image with what they are missing."""

from collections.abc import Sequence
from dataclasses import replace

from plantar_dash.analyses.thermal.method import stumps
from plantar_dash.model.clinic import Event
from plantar_dash.model.recording import SIDES, Entry
from plantar_dash.model.thermal import AMPUTATIONS, ThermalFoot
from plantar_dash.numerics.soles.shape import doubt_about


def choices(entry: Entry) -> list[str]:
    """An image of one foot needs no side, so its record still holds when left and right are swapped."""
    with_sides = [f"{side}: {name}" for side in SIDES for name in AMPUTATIONS]
    offered = list(AMPUTATIONS) if entry.label.side else with_sides
    return list(dict.fromkeys([*offered, *entry.marks.amputated]))


def with_history(entry: Entry, history: Sequence[Event]) -> Entry:
    """With the amputations in the person's history that came before this image, as if they were marked on it."""
    earlier = [
        f"{event.side}: {event.extent}"
        for event in history
        if event.extent in AMPUTATIONS and event.had_happened_by(entry.label.date)
    ]
    if not earlier:
        return entry
    amputated = tuple(dict.fromkeys([*entry.marks.amputated, *earlier]))
    return replace(entry, marks=replace(entry.marks, amputated=amputated))


def marked(entry: Entry, feet: Sequence[ThermalFoot]) -> list[ThermalFoot]:
    """The image's feet, cropped, each with its recorded amputations and the share of its length that is missing."""
    recorded = set(entry.marks.amputated)
    found = []
    for foot in feet:
        # An image that is filed under one side may show the other foot too.
        is_filed_foot = len(feet) == 1 or entry.label.side in (None, foot.side)
        own = tuple(
            name for name in AMPUTATIONS if f"{foot.side}: {name}" in recorded or (is_filed_foot and name in recorded)
        )
        found.append(stumps.alone(replace(foot, amputated=own)))
    if len(found) == 2:
        return side_by_side(*found, one_scale=True)
    return found


def side_by_side(left: ThermalFoot, right: ThermalFoot, *, one_scale: bool) -> list[ThermalFoot]:
    """The pair with its missing shares. A foot is no stump for being shorter than an outline that may take in a leg."""
    paired = stumps.paired(left, right, one_scale=one_scale)
    if not doubt_about([left, right]):
        return list(paired)
    return [beside if doubt_about([own]) else own for own, beside in zip((left, right), paired, strict=True)]
