"""Stored recordings: their catalogue lines, samples and original files."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import msgspec

from plantar_dash.model import masks
from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.content import Content, sha256_of
from plantar_dash.model.errors import Refused
from plantar_dash.model.file_names import folders_needed
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import (
    Activity,
    Angiosome,
    Entry,
    Loop,
    Marks,
    Samples,
    Signal,
    SwayTrial,
    ThermalPicture,
    Thermogram,
)
from plantar_dash.model.thermal import ANGIOSOMES, PICTURE
from plantar_dash.study import corrections, samples, stored_files
from plantar_dash.study.renaming import without_former_name
from plantar_dash.study.silence import with_silence_flagged
from plantar_dash.study.store import Study, now

KEPT_SETTINGS = 24
_MOVED = "SELECT CAST(key AS INTEGER) FROM edits WHERE field = 'participant'"
LABEL_FIELDS = ("participant", "session", "trial", "side", "date", "time", "footwear")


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


def _stored(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    query = f"SELECT json_set(data, '$.id', id) FROM recordings WHERE {condition}"
    return [from_json(data, Entry) for (data,) in study.rows(query, *parameters)]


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


def _entries(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    edits = corrections.edits(study, corrections.RECORDING)
    lost = samples.lost_ids(study)
    found = [_as_lost(one) if one.id in lost else one for one in _stored(study, condition, *parameters)]
    found = [_corrected(study, one, edits[str(one.id)]) if str(one.id) in edits else one for one in found]
    return _joined([_under_main_activity(one) for one in found])


def _with_silence_flagged(study: Study, found: list[Entry]) -> list[Entry]:
    return with_silence_flagged(found, cache(partial(layout, study)))


def _with_folders(study: Study, found: list[Entry]) -> list[Entry]:
    """Work inside a transaction may ask once for each file, so there only these entries are told apart."""

    def of_all_files() -> dict[str, int]:
        return folders_needed(path for (path,) in study.rows("SELECT json_extract(data, '$.path') FROM recordings"))

    if study.db.in_transaction:
        needed = folders_needed(one.path for one in found)
    else:
        needed = study.until_changed("named folders", of_all_files)
    return [replace(one, named_folders=needed[one.path]) if one.path in needed else one for one in found]


def _all_in_order(study: Study) -> list[Entry]:
    found = _with_silence_flagged(study, _with_folders(study, _entries(study)))
    return sorted(found, key=lambda one: (one.label.slot, one.digest))


def entries(study: Study, kinds: Container[str] | None = ("pressure",)) -> list[Entry]:
    """Of these kinds, or with None of all, in an order that does not depend on the order of import."""
    found = study.until_changed("entries", lambda: _all_in_order(study))
    return [one for one in found if kinds is None or one.kind in kinds]


def parts(whole: Iterable[Entry]) -> list[Entry]:
    """An entry for each activity that can be analysed, with its recording's id and a set of its own."""
    return [part for one in whole for part in one.parts]


def without_bouts(study: Study) -> list[Entry]:
    """The recordings of pressure that an earlier release stored, and that have not been split yet."""
    is_pressure = "coalesce(json_extract(data, '$.kind'), 'pressure') = 'pressure'"
    found = _entries(study, f"{is_pressure} AND NOT coalesce(json_array_length(data, '$.bouts'), 0)")
    return [one for one in found if not (one.lost or one.is_blank)]


def of_same_file(study: Study, entry_id: int) -> list[Entry]:
    """As they were imported, and only those that were imported as the same person's."""
    return _stored(study, "(file, participant) = (SELECT file, participant FROM recordings WHERE id = ?)", entry_id)


def entry(study: Study, entry_id: int) -> Entry | None:
    same_person = "participant = (SELECT participant FROM recordings WHERE id = ?)"
    own = _with_folders(study, _entries(study, same_person, entry_id))
    found = next((one for one in own if one.id == entry_id), None)
    if found is None or not found.quality.sensor_use.silent_bits:
        return found
    return next((one for one in of_participant(study, found.label.participant) if one.id == entry_id), None)


def with_digest(study: Study, digest: str) -> list[Entry]:
    return _entries(study, "digest = ?", digest)


def of_participant(study: Study, participant: str) -> list[Entry]:
    key = participant_key(participant)
    found = _with_folders(study, _entries(study, f"participant = ? OR id IN ({_MOVED})", key))
    return _with_silence_flagged(study, [one for one in found if one.label.key == key])


def renamed_from(study: Study, key: str) -> list[Entry]:
    """Those that were imported under this key and have been corrected to another."""
    return [one for one in _entries(study, f"participant = ? AND id IN ({_MOVED})", key) if one.label.key != key]


def layout(study: Study, key: str) -> Layout:
    return from_json(study.rows("SELECT data FROM layouts WHERE key = ?", key)[0][0], Layout)


def mask_sources(study: Study) -> dict[int, Entry]:
    """By id, the recording that each takes its regions from, unless that is itself."""
    layout_of = cache(partial(layout, study))
    return study.until_changed("mask sources", lambda: masks.mask_sources(entries(study), layout_of))


def add_layout(study: Study, new: Layout) -> str:
    key = fingerprint(named_fields(new))
    study.write("INSERT OR IGNORE INTO layouts VALUES (?, ?)", key, to_json(new))
    return key


def samples_of(study: Study, entry_id: int) -> Samples:
    """Of whatever type, and rebuilt from the original if need be. Raises `samples.Lost` if that is damaged too."""
    for stored in _stored(study, "id = ?", entry_id):
        return samples.read(study, stored) or samples.repair(study, stored)
    raise Refused("A recording was replaced or erased while this ran. Run it again.")


def signal(study: Study, entry_id: int) -> Signal:
    return samples_of(study, entry_id).require(Signal)


def sway_trial(study: Study, entry_id: int) -> SwayTrial:
    return samples_of(study, entry_id).require(SwayTrial)


def thermogram(study: Study, entry_id: int) -> Thermogram:
    return samples_of(study, entry_id).require(Thermogram)


def picture(study: Study, whole: Entry) -> ThermalPicture | None:
    """The false-colour picture that came with a thermogram."""
    part_id = dict(whole.attached).get(PICTURE)
    part = None if part_id is None else samples_of(study, part_id)
    return part if isinstance(part, ThermalPicture) else None


def angiosomes(study: Study, whole: Entry) -> dict[str, Angiosome]:
    """Those that came with a thermogram, by name."""
    part_ids = {name: part_id for name, part_id in whole.attached if name in ANGIOSOMES}
    return {name: samples_of(study, part_id).require(Angiosome) for name, part_id in part_ids.items()}


def find_lost(study: Study, wanted: Iterable[Entry]) -> dict[int, str]:
    """Why each cannot be read, for work that must know beforehand. Those that can be are repaired."""
    reasons = {}
    for one in wanted:
        for entry_id in (one.id, *(part_id for _, part_id in one.attached)):
            try:
                if not samples.looks_whole(study, entry_id):
                    samples_of(study, entry_id)
            except samples.Lost as lost:
                reasons[one.id] = str(lost)
    return reasons


def repair_with(study: Study, sha256: str, data: Content, imported: Iterable[tuple[str, Samples]]) -> bool:
    """Whether a file that is imported again has repaired anything. `imported` gives its samples with their digests."""
    repairs = [stored_files.repair_original(study, sha256, data)]
    for digest, whole in imported:
        repairs += [samples.repair_from(study, twin, whole) for twin in _stored(study, "digest = ?", digest)]
    return any(repairs)


def add_file(study: Study, sha256: str, file_format: str, data: Content, listed_people: Iterable[str] = ()) -> None:
    stored_files.keep_original(study, sha256, data)
    study.write("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", sha256, file_format, now())
    study.db.executemany("INSERT OR IGNORE INTO sheet_people VALUES (?, ?)", [(sha256, key) for key in listed_people])


def has_file(study: Study, sha256: str) -> bool:
    return bool(study.rows("SELECT 1 FROM files WHERE sha256 = ?", sha256))


def files_of_recordings(study: Study) -> dict[int, str]:
    return dict(study.rows("SELECT id, file FROM recordings"))


def people_in_files(study: Study) -> dict[str, set[str]]:
    """Whom each participant sheet lists, and each table with several people's recordings."""
    people = defaultdict(set)
    for sha256, key in study.rows("SELECT file, participant FROM sheet_people"):
        people[sha256].add(key)
    return dict(people)


def replace_file(study: Study, old_sha256: str, data: Content, without_people: set[str]) -> None:
    """Put a rewritten original in the place of the old one."""
    sha256 = sha256_of(data)
    file_format, imported_at = study.rows("SELECT format, imported_at FROM files WHERE sha256 = ?", old_sha256)[0]
    add_file(study, sha256, file_format, data, people_in_files(study).get(old_sha256, set()) - without_people)
    # A later sheet overrides an earlier one, also when both are read again.
    study.write("UPDATE files SET imported_at = ? WHERE sha256 = ?", imported_at, sha256)
    if sha256 != old_sha256:
        study.write("UPDATE recordings SET file = ? WHERE file = ?", sha256, old_sha256)
        remove_file(study, old_sha256)


def answers_by_file(study: Study) -> dict[str, dict[str, str]]:
    """What each stored file was read with, since staff may have forgotten those answers."""
    rows = study.rows(f"SELECT file, {samples.ANSWERS_COLUMN} FROM recordings GROUP BY file")
    return {sha256: from_json(answers, dict[str, str]) for sha256, answers in rows}


def remove_file(study: Study, sha256: str) -> None:
    study.write("DELETE FROM files WHERE sha256 = ?", sha256)


def _free_id(study: Study) -> int:
    """An older copy of the catalogue would hand out ids whose files exist."""
    ((last_id,),) = study.rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'recordings'")
    entry_id = int(last_id) + 1
    while stored_files.signal_path(study, entry_id).exists():
        entry_id += 1
    return entry_id


def add(study: Study, file_sha256: str, new: Entry, new_samples: Samples, answers: Mapping[str, str]) -> int:
    """Call inside a transaction, so that the line is committed only once the samples are on the disk.

    `answers` are those that the file was read with. Staff may forget them, and a rebuild needs them.
    """
    entry_id = _free_id(study)
    study.write(
        "INSERT INTO recordings (id, file, participant, digest, data, answers) VALUES (?, ?, ?, ?, ?, ?)",
        entry_id,
        file_sha256,
        participant_key(new.label.participant),
        new.digest,
        to_json(new),
        to_json(answers),
    )
    samples.write(study, replace(new, id=entry_id), new_samples)
    return entry_id


def remove(study: Study, entry_id: int) -> None:
    """With its file and layout, unless another recording uses them: a footprint's outline is patient data too."""
    ((sha256,),) = study.rows("SELECT file FROM recordings WHERE id = ?", entry_id)
    study.write("DELETE FROM recordings WHERE id = ?", entry_id)
    study.write("DELETE FROM edits WHERE kind = ? AND key = ?", corrections.RECORDING, str(entry_id))
    study.write("DELETE FROM layouts WHERE key NOT IN (SELECT json_extract(data, '$.layout_key') FROM recordings)")
    if not study.rows("SELECT 1 FROM recordings WHERE file = ?", sha256):
        remove_file(study, sha256)


def _write_line(study: Study, line: Entry) -> None:
    study.write("UPDATE recordings SET participant = ?, data = ? WHERE id = ?", line.label.key, to_json(line), line.id)


def set_assessment(study: Study, assessed: Entry) -> None:
    """Keep what was worked out from a recording's samples. Features that rest on other bouts go."""
    for stored in _stored(study, "id = ?", assessed.id):
        if stored.bouts != assessed.bouts:
            study.write("DELETE FROM features WHERE recording = ?", assessed.id)
        _write_line(
            study, replace(stored, quality=assessed.quality, bouts=assessed.bouts, activities=assessed.activities)
        )


def rewrite_lines(study: Study, rewritten: Callable[[Entry, Entry], Entry]) -> None:
    """For erasure and sheets of trials: change what was imported, given each line as imported and as corrected."""
    for stored, current in zip(_stored(study), _entries(study), strict=True):
        line = rewritten(stored, current)
        if line != stored:
            _write_line(study, line)


def _own_basis(entry: Entry) -> str:
    """Everything about a recording that a correction can change and that its features depend on."""
    if not entry.imported_as and not entry.attached:
        return ""
    marks = named_fields(entry.marks)
    loops = map(named_fields, entry.loops)
    return fingerprint(entry.label.side, entry.set.activity, marks, entry.seeds, entry.attached, entry.bouts, *loops)


def _basis(entry: Entry, sources: Mapping[int, Entry]) -> str:
    if entry.id not in sources:
        return _own_basis(entry)
    return fingerprint(_own_basis(entry), masks.basis(sources[entry.id]))


def _part_key(settings_key: str, activity: Activity) -> str:
    """The parts of one recording share its id."""
    return f"{settings_key} {activity}"


def cached_features(study: Study, settings_key: str, wanted: Iterable[Entry]) -> dict[int, str]:
    """By the recording's id, so `wanted` must not have both parts of one."""
    bases: dict[Activity, dict[int, str]] = defaultdict(dict)
    sources = mask_sources(study)
    for one in wanted:
        bases[one.set.activity][one.id] = _basis(one, sources)
    found: dict[int, str] = {}
    for activity, own in bases.items():
        query = "SELECT recording, basis, data FROM features WHERE settings = ?"
        rows = study.rows(query, _part_key(settings_key, activity))
        found |= {entry_id: data for entry_id, basis, data in rows if own.get(entry_id) == basis}
    return found


def cache_features(study: Study, settings_key: str, features: Iterable[tuple[Entry, str]]) -> None:
    sources = mask_sources(study)
    with study.transaction():
        study.db.executemany(
            "INSERT OR REPLACE INTO features SELECT ?, id, ?, ? FROM recordings WHERE id = ?",
            [(_part_key(settings_key, one.set.activity), _basis(one, sources), data, one.id) for one, data in features],
        )


def forget_old_features(study: Study) -> None:
    """Every setting that somebody tries would otherwise stay in the catalogue for good."""
    latest = "SELECT settings FROM features GROUP BY settings ORDER BY max(rowid) DESC LIMIT ?"
    study.write(f"DELETE FROM features WHERE settings NOT IN ({latest})", KEPT_SETTINGS)
