"""Which other recordings a correction takes along, so that one walk is never split between people or visits."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from plantar_dash.model.recording import Entry
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

_OF_A_VISIT = ("participant", "session", "date", "time", "footwear")


def _from_one_file(study: Study, entry: Entry, others: list[Entry]) -> list[Entry]:
    file_of = recordings.files_of_recordings(study)
    place = (file_of[entry.id], entry.label.session)
    return [other for other in others if (file_of[other.id], other.label.session) == place]


def _shared_in_file(entry: Entry, other: Entry, *, is_plate: bool, is_naming: bool) -> tuple[str, ...]:
    """A plate's trials are the steps of one walk, but a workbook's are its sheets, which may be several people's."""
    is_same_trial = other.label.trial == entry.label.trial
    if not (is_same_trial or is_plate):
        return ()
    if other.label.footwear != entry.label.footwear:
        # A file that named nobody is one person's. A foot left under the file's name would escape their withdrawal.
        return ("participant", "session", "date") if is_naming else ()
    return (*_OF_A_VISIT, "trial") if is_same_trial else _OF_A_VISIT


def _is_one_take(entries: list[Entry]) -> bool:
    """As of markers and pressures in one table, whose trials are named differently."""
    return len({(entry.kind, entry.label.trial) for entry in entries}) == len({entry.kind for entry in entries})


def _is_other_foot(entry: Entry, other: Entry) -> bool:
    one_moment = (other.label.slot[:-1], other.label.date) == (entry.label.slot[:-1], entry.label.date)
    return one_moment and other.set.device == entry.set.device


def changes_along(study: Study, entry: Entry, changes: Mapping[str, Any]) -> dict[int, dict[str, Any]]:
    """By the other recording's id, those of `changes` that hold for it too."""
    label = entry.label
    others = [other for other in recordings.of_participant(study, label.participant) if other.id != entry.id]
    is_plate = entry.kind == "pressure" and not recordings.layout(study, entry.layout_key).in_shoe
    is_nameless = label.identity == "guessed" and (entry.imported_as or label).key == label.key
    is_naming = is_nameless and "participant" in changes
    shared: dict[int, set[str]] = defaultdict(set)
    in_file = _from_one_file(study, entry, others)
    if _is_one_take([entry, *in_file]):
        for other in in_file:
            if other.kind != entry.kind:
                shared[other.id].update(("participant", "session", "date", "time"))
    for other in in_file:
        shared[other.id].update(_shared_in_file(entry, other, is_plate=is_plate, is_naming=is_naming))
    if "time" in changes and "participant" not in changes:
        # Both feet were recorded at once, also in two files. The other's old time would keep the walk in its place.
        for other in others:
            if _is_other_foot(entry, other):
                shared[other.id].update(("date", "time"))
    along = {other: {name: changes[name] for name in changes if name in names} for other, names in shared.items()}
    return {other: own for other, own in along.items() if own}
