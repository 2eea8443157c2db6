"""From the catalogue's stored lines to entries: with corrections, losses, attached parts and silent sensors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

import msgspec

from plantar_dash.model.arrays import from_json
from plantar_dash.model.file_names import folders_needed
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Loop, Marks, RecordingSet
from plantar_dash.study import corrections, samples
from plantar_dash.study.renaming import without_former_name
from plantar_dash.study.silence import with_silence_flagged
from plantar_dash.study.store import Study

MOVED = "SELECT CAST(key AS INTEGER) FROM edits WHERE field = 'participant'"
LABEL_FIELDS = ("participant", "session", "trial", "side", "date", "time", "footwear")
_EVERYBODY = "entries by person"


@lru_cache(maxsize=64)
def _layout_in(data: str) -> Layout:
    return from_json(data, Layout)


def layout(study: Study, key: str) -> Layout:
    return _layout_in(study.rows("SELECT data FROM layouts WHERE key = ?", key)[0][0])


@lru_cache(maxsize=256)
def _shared(recording_set: RecordingSet) -> RecordingSet:
    """One object for equal sets, which are then quick to compare."""
    return recording_set


def _decoded(entry_id: int, data: str) -> Entry:
    stored = from_json(data, Entry)
    return replace(stored, id=entry_id, set=_shared(stored.set))


def _rows(study: Study, condition: str, *parameters: object) -> dict[int, str]:
    return dict(study.rows(f"SELECT id, data FROM recordings WHERE {condition}", *parameters))


def as_imported(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    return [_decoded(entry_id, data) for entry_id, data in _rows(study, condition, *parameters).items()]


def _corrected(study: Study, stored: Entry, edits: dict[str, Any]) -> Entry:
    label = replace(stored.label, **{name: value for name, value in edits.items() if name in LABEL_FIELDS})
    if label.key != stored.label.key:
        for name in {"session", "trial"} - edits.keys():
            text = without_former_name(getattr(label, name), stored.label.participant, label.participant)
            label = replace(label, **{name: text})  # type: ignore[arg-type]
    label = replace(label, side_detected=label.side_detected and "side" not in edits)
    label = replace(label, dated_on_arrival=label.dated_on_arrival and not {"date", "time"} & edits.keys())
    in_shoe = layout(study, stored.layout_key).in_shoe and not label.is_barefoot
    stated_activity = edits.get("activity")
    recording_set = replace(stored.set, activity=stated_activity or stored.set.activity, in_shoe=in_shoe)
    return replace(
        stored,
        label=label,
        set=recording_set,
        marks=msgspec.convert(edits, Marks),
        seeds=tuple(map(tuple, edits.get("seeds", ()))),
        loops=msgspec.convert(edits.get("loops", ()), tuple[Loop, ...]),
        imported_as=stored.label,
        stated_activity=stated_activity,
    )


def _joined(found: list[Entry]) -> list[Entry]:
    """Parts join their thermogram by the label that both were imported under, and follow its corrections."""

    def foot(one: Entry) -> tuple[object, ...]:
        label = one.imported_as or one.label
        return label.key, label.session, label.side

    parts = [one for one in found if one.kind == "thermogram part"]
    if not parts:
        return found
    wholes = defaultdict(list)
    for one in found:
        if one.kind == "thermogram":
            wholes[foot(one)].append(one)
    changed: dict[int, Entry] = {}
    for part in sorted(parts, key=lambda part: part.label.trial):
        if rivals := wholes.get(foot(part)):
            # A misfiled thermogram shares its label with the right one. A part fits its own, and came with it.
            whole = min(rivals, key=lambda one: (one.samples != part.samples, abs(one.id - part.id), one.id))
            changed[part.id] = replace(part, label=replace(whole.label, trial=part.label.trial), imported_as=part.label)
            whole = changed.get(whole.id, whole)
            changed[whole.id] = replace(whole, attached=(*whole.attached, (part.label.trial, part.id)))
    return [changed.get(one.id, one) for one in found]


def _as_lost(stored: Entry) -> Entry:
    return replace(stored, lost=True, quality=replace(stored.quality, unusable=samples.why_lost(stored)))


def _under_main_activity(one: Entry) -> Entry:
    """The activity that it was filed under stays stored, since limits in `episodes_s` are of that one."""
    if not one.activities or one.stated_activity or one.marks.episodes_s:
        return one
    if one.set.activity == one.activities[0]:
        return one
    return replace(one, set=replace(one.set, activity=one.activities[0]))


def _in_force(study: Study, entry_id: int, data: str, edits: dict[str, Any] | None, is_lost: bool) -> Entry:
    one = _decoded(entry_id, data)
    one = _as_lost(one) if is_lost else one
    return _under_main_activity(_corrected(study, one, edits) if edits else one)


def _inputs(study: Study, condition: str, *parameters: object) -> dict[int, tuple[str, dict[str, Any] | None, bool]]:
    """By id, what `_in_force` takes."""
    edits = corrections.edits(study, corrections.RECORDING)
    lost = samples.lost_ids(study)
    rows = _rows(study, condition, *parameters)
    return {entry_id: (data, edits.get(str(entry_id)), entry_id in lost) for entry_id, data in rows.items()}


def as_corrected(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    inputs = _inputs(study, condition, *parameters)
    return _joined([_in_force(study, entry_id, *own) for entry_id, own in inputs.items()])


def _named(found: Iterable[Entry], needed: dict[str, int]) -> list[Entry]:
    return [replace(one, named_folders=needed[one.path]) if one.path in needed else one for one in found]


def with_folders(study: Study, found: list[Entry]) -> list[Entry]:
    """Work inside a transaction may ask once for each file, so there only these entries are told apart."""

    def of_all_files() -> dict[str, int]:
        if study.has_ready(_EVERYBODY):
            return {
                one.path: one.named_folders for own in by_person(study).values() for one in own if one.named_folders
            }
        return folders_needed(path for (path,) in study.rows("SELECT json_extract(data, '$.path') FROM recordings"))

    if study.db.in_transaction:
        return _named(found, folders_needed(one.path for one in found))
    return _named(found, study.until_changed("named folders", of_all_files))


def _in_order(own: list[Entry]) -> list[Entry]:
    """It does not depend on the order of import."""
    return sorted(own, key=lambda one: (one.label.slot, one.digest))


def read_person(study: Study, key: str) -> list[Entry]:
    """Without reading anybody else's."""
    found = as_corrected(study, f"participant = ? OR id IN ({MOVED})", key)
    own = with_folders(study, [one for one in found if one.label.key == key])
    return with_silence_flagged(own, cache(partial(layout, study)))


def of_person(study: Study, key: str) -> list[Entry]:
    """As in `by_person`, which it does not wait for."""
    if study.has_ready(_EVERYBODY):
        return by_person(study).get(key, [])
    return study.until_changed(("entries of", key), lambda: _in_order(read_person(study, key)))


def _read_everybody(study: Study) -> dict[str, list[Entry]]:
    lines = _inputs(study, "1")
    in_force = study.kept.each("lines", lines, lambda entry_id: _in_force(study, entry_id, *lines[entry_id]))
    found = _joined(list(in_force.values()))
    needed = folders_needed(one.path for one in found)
    own = defaultdict(list)
    for one in found:
        own[one.label.key].append(one)
    layout_of = cache(partial(layout, study))
    inputs = {key: (own[key], [needed.get(one.path) for one in own[key]]) for key in sorted(own)}
    return study.kept.each(
        _EVERYBODY, inputs, lambda key: _in_order(with_silence_flagged(_named(own[key], needed), layout_of))
    )


def by_person(study: Study) -> dict[str, list[Entry]]:
    """By key, in the keys' order."""
    return study.until_changed(_EVERYBODY, lambda: _read_everybody(study))


def keys(study: Study) -> set[str]:
    """Of everybody who has a recording. Only the lines of those whose ID has been corrected are read."""
    corrected = f"participant IN (SELECT participant FROM recordings WHERE id IN ({MOVED}))"
    others = study.rows(f"SELECT DISTINCT participant FROM recordings WHERE NOT {corrected}")
    return {key for (key,) in others} | {one.label.key for one in as_corrected(study, corrected)}
