"""Putting a file's newly read recordings in the place of its stored ones, with whatever still applies to them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from plantar_dash.model.arrays import Floats, row_blocks
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Label, Recording, Signal
from plantar_dash.pipeline import admitting, remaining
from plantar_dash.pipeline.describing import describe_blank, reassess
from plantar_dash.pipeline.parsing import ParsedFile
from plantar_dash.study import corrections, participants, recordings, succession, trials
from plantar_dash.study.store import Study

Foot = tuple[Entry, Recording]
# From the surest sign that two are the same recording to the weakest.
_SIGNS: tuple[Callable[[Entry], Hashable], ...] = (
    lambda one: (one.digest, one.label.slot),
    lambda one: one.digest,
    lambda one: one.label.slot,
    lambda one: one.label.slot[:-1],
    lambda one: (one.label.side, one.samples),
    lambda one: one.label.side,
    lambda _: None,
)
_MARK_WORDS = {
    **dict.fromkeys(("episodes_s", "bouts"), "limits of bouts"),
    **dict.fromkeys(("mask", "assigned"), "the region mask"),
    **dict.fromkeys(("seeds", "loops"), "drawn outlines"),
    **{"steps": "switched steps", "faulty": "faulty sensors", "amputated": "amputated regions"},
}


@dataclass
class Succession:
    """`ended` has words for what staff had said and no longer applies. `heirs` are keys, from before to now."""

    added: list[Entry] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    ended: set[str] = field(default_factory=set)
    heirs: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def paired(earlier: Sequence[Entry], later: Sequence[Entry]) -> dict[int, int]:
    """Indices, from earlier to later. A sign counts only where it leaves no choice."""
    pairs: dict[int, int] = {}
    for sign in _SIGNS:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for half, (entries, taken) in enumerate(((earlier, set(pairs)), (later, set(pairs.values())))):
            for index, entry in enumerate(entries):
                if index not in taken:
                    groups[entry.kind, sign(entry)][half].append(index)
        pairs |= {old[0]: new[0] for old, new in groups.values() if len(old) == len(new) == 1}
    return pairs


def _feet(study: Study, parsed: ParsedFile) -> list[Foot]:
    feet = [(trials.labelled(study, entry), foot) for entry, foot in parsed.feet]
    partners = {entry.label.slot[:-1]: entry for entry, _ in feet}
    blank = [(foot, partners.get(foot.label.slot[:-1])) for foot in parsed.contents.blank]
    return feet + [(describe_blank(foot, partner), foot) for foot, partner in blank if partner]


def _as_imported(entry: Entry) -> Entry:
    return replace(entry, label=entry.imported_as or entry.label)


def _blocks_times(values: Floats, factor: float) -> Iterator[Floats]:
    return (np.nan_to_num(block) * factor for block in row_blocks(values))


def _highest(values: Floats) -> float:
    return max(float(np.abs(np.nan_to_num(block)).max()) for block in row_blocks(values))


def _has_same_channels(old: Recording | None, new: Recording) -> bool:
    """The same columns in the same order, in whatever unit."""
    if old is None or not isinstance(old.samples, Signal) or not isinstance(new.samples, Signal):
        return False
    before = old.samples.values
    after = new.samples.values
    if before.shape != after.shape:
        return False
    pairs = zip(_blocks_times(before, _highest(after)), _blocks_times(after, _highest(before)), strict=True)
    return all(np.allclose(one, other, 1e-4) for one, other in pairs)


def _outdated_fields(stored: Entry, old: Recording | None, new: Foot) -> set[str]:
    entry, foot = new
    outdated = set()
    if (stored.samples, stored.duration_s) != (entry.samples, entry.duration_s):
        outdated |= {"episodes_s", "bouts", "steps", "seeds", "loops"}
    if stored.digest != entry.digest and not _has_same_channels(old, foot):
        outdated |= {"faulty", "assigned", "mask"}
    if stored.set.regions != entry.set.regions:
        outdated.add("assigned")
        if not set(stored.marks.amputated) <= set(foot.layout.sole_names):
            outdated.add("amputated")
    return outdated


def _labelled(entry: Entry, layout: Layout, label: Label, like: Entry) -> Entry:
    recording_set = replace(entry.set, in_shoe=False) if label.is_barefoot and layout.in_shoe else entry.set
    return replace(entry, label=label, set=recording_set, is_named_otherwise=like.is_named_otherwise)


def _successor(stored: Entry, as_read: Label, new: Foot) -> Entry:
    """What the file did not say, such as whose walk it is or its trial's number, was given on import and stays."""
    entry, foot = new
    imported = _as_imported(stored).label
    names = [one.name for one in fields(Label) if getattr(imported, one.name) != getattr(as_read, one.name)]
    label = replace(entry.label, **{name: getattr(imported, name) for name in names})
    return _labelled(entry, foot.layout, label, stored)


def _newcomer(new: Foot, known: list[tuple[Entry, Label]]) -> Entry:
    """A foot that only the new reading has is filed with those that were read under the same name."""
    entry, foot = new
    own = [(stored, as_read) for stored, as_read in known if as_read.key == entry.label.key]
    if len({stored.label.key for stored, _ in own}) != 1:
        return entry
    stored, as_read = own[0]
    shared = ("participant", "session", "date", "time", "footwear")
    names = [name for name in shared if getattr(entry.label, name) == getattr(as_read, name)]
    label = replace(entry.label, **{name: getattr(stored.label, name) for name in names})
    filed = _labelled(entry, foot.layout, label, stored)
    return replace(filed, imported_as=entry.label) if label.key != entry.label.key else filed


def _add(study: Study, new: ParsedFile, entry: Entry, foot: Recording) -> int:
    entry = replace(entry, layout_key=recordings.add_layout(study, foot.layout))
    return admitting.store(study, str(new.sha256), entry, foot.samples, new.read_with)


def _is_unchanged(study: Study, stored: Entry, entry: Entry, foot: Recording) -> bool:
    is_same = (stored.digest, stored.unit, _as_imported(stored).label) == (entry.digest, entry.unit, entry.label)
    is_as_long = stored.duration_s == entry.duration_s  # A digest leaves out the times.
    return is_same and is_as_long and recordings.layout(study, stored.layout_key) == foot.layout


def _require_own_place(study: Study, entry: Entry) -> None:
    for other in recordings.of_participant(study, entry.label.participant):
        if other.id != entry.id and (other.label.slot, other.set) == (entry.label.slot, entry.set):
            raise Refused(
                f"Read this way, it holds {entry.title}, which is already stored from {other.file}. Delete one of "
                "the two, or give one another session or trial."
            )


def succeed(study: Study, stored: list[Entry], old: ParsedFile, new: ParsedFile, done: Succession) -> None:
    """`stored` are the recordings that the file has under one name. Call inside a transaction: raising undoes all."""
    new_feet = _feet(study, new)
    old_feet = _feet(study, old)
    as_imported = [_as_imported(entry) for entry in stored]
    read_as = paired(as_imported, [entry for entry, _ in old_feet])
    # Feet that were deleted, or were repeats, take part in the pairing so that they stay out.
    left_out = [entry for index, (entry, _) in enumerate(old_feet) if index not in read_as.values()]
    earlier = [old_feet[read_as[index]][0] if index in read_as else one for index, one in enumerate(as_imported)]
    pairs = paired([*earlier, *left_out], [entry for entry, _ in new_feet])
    withdrawn = participants.withdrawn_keys(study)
    edits = corrections.edits(study, corrections.RECORDING)

    successors: dict[int, int] = {}
    removed = []
    for index, entry in enumerate(stored):
        if index not in pairs:
            removed.append(entry)
            done.ended |= {"corrections to recordings that it no longer holds"} if str(entry.id) in edits else set()
            continue
        new_foot = new_feet[pairs[index]]
        successor = _successor(entry, earlier[index].label, new_foot)
        if _is_unchanged(study, entry, successor, new_foot[1]):
            continue
        removed.append(entry)
        new_id = successors[entry.id] = _add(study, new, successor, new_foot[1])
        outdated = _outdated_fields(entry, old_feet[read_as[index]][1] if index in read_as else None, new_foot)
        done.ended |= {_MARK_WORDS[name] for name in outdated if edits.get(str(entry.id), {}).get(name)}
        succession.pass_corrections(study, corrections.RECORDING, str(entry.id), str(new_id), without=outdated)
        has_same_layout = recordings.layout(study, entry.layout_key) == new_foot[1].layout
        succession.pass_fittings(study, entry.id, new_id, with_apertures=has_same_layout)
    known = [(entry, as_read.label) for entry, as_read in zip(stored, earlier, strict=False)]
    unpaired = [foot for index, foot in enumerate(new_feet) if index not in pairs.values()]
    newcomer_ids = [_add(study, new, _newcomer(foot, known), foot[1]) for foot in unpaired]
    succession.remove_recordings(study, [entry.id for entry in removed])

    added = {}
    for entry_id in [*successors.values(), *newcomer_ids]:
        if (entry_now := recordings.entry(study, entry_id)) and entry_now.imported_as and not entry_now.is_blank:
            reassess(study, entry_now)
        if entry_now := recordings.entry(study, entry_id):
            _require_own_place(study, entry_now)
            added[entry_id] = entry_now
    for entry in removed:
        heirs = [successors[entry.id]] if entry.id in successors else newcomer_ids
        keys = {added[entry_id].label.key for entry_id in heirs}
        if entry.label.key in withdrawn and not keys.issubset(withdrawn):
            raise Refused(
                f"Read this way, the recordings of {entry.label.participant}, who is no longer in use, would come "
                "back under another ID. Delete them or erase that participant first."
            )
        done.heirs[entry.label.key] |= keys
        remaining.note_removed(study, entry, keys.pop() if len(keys) == 1 else entry.label.key)
    done.added += added.values()
    done.removed += removed
