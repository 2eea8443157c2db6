"""Which recording a foot takes its regions from, so that they are the same in every condition and visit."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, MaskLimits


def basis(source: Entry) -> object:
    """What the regions that are taken from a recording depend on, for fingerprints."""
    return source.digest, named_fields(source.marks.mask), source.marks.assigned


def _is_corrected(entry: Entry, layout: Layout) -> bool:
    """On a plate, moved sensors say nothing about another step, which lies on other sensors."""
    return entry.marks.mask != MaskLimits() or (layout.in_shoe and bool(entry.marks.assigned))


def _grid(layout: Layout) -> object:
    """Insoles of one make can differ in their cells, and then no sensor of one is a sensor of the other."""
    return replace(layout.matrix, cells=None) if layout.matrix and layout.in_shoe else None


def _sources_within(foot: list[tuple[Entry, Layout]]) -> dict[int, Entry]:
    def preference(candidate: tuple[Entry, Layout]) -> tuple[object, ...]:
        entry, layout = candidate
        is_walk = entry.set.activity == "walking"
        return not _is_corrected(entry, layout), not is_walk, entry.label.time_order, entry.digest

    usable = [(entry, layout) for entry, layout in foot if not (entry.marks.excluded or entry.quality.unusable)]
    if not usable:
        return {}
    source, source_layout = min(usable, key=preference)
    if not source_layout.matrix and not source.marks.assigned:
        return {}
    return {entry.id: source for entry, layout in foot if entry.id != source.id and not _is_corrected(entry, layout)}


def mask_sources(entries: Iterable[Entry], layout_of: Callable[[str], Layout]) -> dict[int, Entry]:
    """By id, for each recording that takes its regions from another of the same foot and device.

    That is the one whose mask staff have corrected, or else the earliest walk, which later visits do not displace.
    A recording with corrections of its own keeps them.
    """
    feet = defaultdict(list)
    for entry in entries:
        layout = layout_of(entry.layout_key)
        if entry.label.side and layout.is_dense:
            foot = (entry.label.key, entry.label.side, entry.set.device, entry.set.synthetic, _grid(layout))
            feet[foot].append((entry, layout))
    return {entry_id: source for foot in feet.values() for entry_id, source in _sources_within(foot).items()}
