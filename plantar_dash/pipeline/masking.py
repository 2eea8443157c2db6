"""Correcting a foot's mask from any of its recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, MaskLimits, Signal
from plantar_dash.numerics.regions import Division, same_channels
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.soles import division_of, mask_source
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


@dataclass(frozen=True, eq=False)
class OpenMask:
    """A recording under its mask. Corrections are kept with the `owner`, the recording that the mask is drawn on."""

    study: Study
    entry: Entry
    owner: Entry
    signal: Signal
    division: Division

    @property
    def version(self) -> str:
        """What a page was drawn from."""
        return f"{self.owner.id} {correcting.version_of(self.owner)} {correcting.version_of(self.entry)}"

    @property
    def recordings_served(self) -> int:
        return 1 + sum(source.id == self.owner.id for source in recordings.mask_sources(self.study).values())

    def with_limits(self, limits: MaskLimits) -> Division:
        owner = replace(self.owner, marks=replace(self.owner.marks, mask=limits))
        return division_of(self.study, self.entry, self.signal, self.division.layout, source=owner)

    @property
    def _keeper_of_moved(self) -> Entry:
        """Each step on a plate lies on other sensors, so it keeps those that were moved itself."""
        return self.owner if self.division.layout.in_shoe else self.entry

    def _assigned_with(self, channels: Sequence[int], place: int) -> tuple[tuple[int, int], ...]:
        keeper = self._keeper_of_moved
        rows, columns = self.division.shift
        keeper_layout = recordings.layout(self.study, keeper.layout_key)
        same = same_channels(self.division.layout, keeper_layout, shift=(-rows, -columns))
        if not same.keys() >= set(channels):
            raise Refused(f"The mask is drawn on {keeper.title}, which lacks some of these sensors. Select others.")
        assigned = dict(keeper.marks.assigned) | {same[channel]: place for channel in channels}
        return tuple(sorted(assigned.items()))

    def _save(self, seen: str, limits: MaskLimits | None, assigned: tuple[tuple[int, int], ...] | None) -> bool:
        if seen != self.version:
            raise Refused("Somebody has changed this since you opened it, so nothing was saved. Reload the page.")
        wanted: dict[Entry, dict[str, Any]] = {self.owner: {}, self.entry: {}}
        if limits is not None:
            wanted[self.owner]["mask"] = limits
        if assigned is not None:
            wanted[self._keeper_of_moved]["assigned"] = assigned
        changed = False
        with self.study.transaction():
            for entry, fields in wanted.items():
                changed |= correcting.correct_recording(self.study, entry.id, fields, seen=correcting.version_of(entry))
        return changed

    def correct(self, seen: str, limits: MaskLimits | None, channels: Sequence[int] = (), place: int = 0) -> bool:
        """Set the limits, and move channels to a place in `Layout.sole_names`. True if anything changed."""
        return self._save(seen, limits, self._assigned_with(channels, place) if channels else None)

    def reset(self, seen: str) -> bool:
        return self._save(seen, MaskLimits(), assigned=())


def open_mask(study: Study, entry_id: int) -> OpenMask:
    entry = correcting.require_entry(study, entry_id)
    signal = recordings.signal(study, entry.id)
    division = division_of(study, entry, signal, recordings.layout(study, entry.layout_key))
    owner = mask_source(study, entry) if division.borrowed else entry
    return OpenMask(study, entry, owner, signal, division)
