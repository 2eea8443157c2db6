"""Stored recordings: their catalogue lines, samples and original files."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from plantar_dash.model import masks
from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.content import Content, sha256_of
from plantar_dash.model.errors import Refused
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import (
    Activity,
    Angiosome,
    Entry,
    Samples,
    Signal,
    SwayTrial,
    ThermalPicture,
    Thermogram,
)
from plantar_dash.model.thermal import ANGIOSOMES, PICTURE
from plantar_dash.study import corrections, lines, samples, stored_files, trial_cache
from plantar_dash.study.lines import LABEL_FIELDS as LABEL_FIELDS
from plantar_dash.study.lines import layout as layout
from plantar_dash.study.store import Study, now

KEPT_SETTINGS = 24
FEW_PEOPLE = 25


def entries(study: Study, kinds: Container[str] | None = ("pressure",)) -> list[Entry]:
    """Of these kinds, or with None of all, in an order that does not depend on the order of import."""
    return [one for own in lines.by_person(study).values() for one in own if kinds is None or one.kind in kinds]


def of_people(study: Study, keys: Collection[str]) -> dict[str, list[Entry]]:
    """Of every kind. A few people are read one by one, which does not take longer as the study grows."""
    if len(keys) <= FEW_PEOPLE:
        return {key: lines.of_person(study, key) for key in keys}
    everybody = lines.by_person(study)
    return {key: everybody.get(key, []) for key in keys}


def parts(whole: Iterable[Entry]) -> list[Entry]:
    """An entry for each activity that can be analysed, with its recording's id and a set of its own."""
    return [part for one in whole for part in one.parts]


def without_bouts(study: Study) -> list[Entry]:
    """The recordings of pressure that an earlier release stored, and that have not been split yet."""
    is_pressure = "coalesce(json_extract(data, '$.kind'), 'pressure') = 'pressure'"
    found = lines.as_corrected(study, f"{is_pressure} AND NOT coalesce(json_array_length(data, '$.bouts'), 0)")
    return [one for one in found if not (one.lost or one.is_blank)]


def of_same_file(study: Study, entry_id: int) -> list[Entry]:
    """As they were imported, and only those that were imported as the same person's."""
    return lines.as_imported(
        study, "(file, participant) = (SELECT file, participant FROM recordings WHERE id = ?)", entry_id
    )


def entry(study: Study, entry_id: int) -> Entry | None:
    same_person = "participant = (SELECT participant FROM recordings WHERE id = ?)"
    own = lines.with_folders(study, lines.as_corrected(study, same_person, entry_id))
    found = next((one for one in own if one.id == entry_id), None)
    if found is None or not found.quality.sensor_use.silent_bits:
        return found
    return next((one for one in of_participant(study, found.label.participant) if one.id == entry_id), None)


def with_digest(study: Study, digest: str) -> list[Entry]:
    return lines.as_corrected(study, "digest = ?", digest)


def of_participant(study: Study, participant: str) -> list[Entry]:
    return lines.read_person(study, participant_key(participant))


def renamed_from(study: Study, key: str) -> list[Entry]:
    """Those that were imported under this key and have been corrected to another."""
    return [
        one
        for one in lines.as_corrected(study, f"participant = ? AND id IN ({lines.MOVED})", key)
        if one.label.key != key
    ]


def mask_sources(study: Study, among: Iterable[Entry] | None = None) -> dict[int, Entry]:
    """By id, the recording that each takes its regions from, unless that is itself. `among` suffices for those."""
    layout_of = cache(partial(layout, study))

    def within(own: list[Entry]) -> dict[int, Entry]:
        return masks.mask_sources([one for one in own if one.kind == "pressure"], layout_of)

    def of_everybody() -> dict[int, Entry]:
        people = lines.by_person(study)
        return _merged(study.kept.each("mask sources", people, lambda key: within(people[key])).values())

    keys = {one.label.key for one in among or ()}
    if among is None or len(keys) > FEW_PEOPLE:
        return study.until_changed("mask sources", of_everybody)
    return _merged(map(within, of_people(study, keys).values()))


def _merged(sources: Iterable[dict[int, Entry]]) -> dict[int, Entry]:
    return {entry_id: source for own in sources for entry_id, source in own.items()}


def add_layout(study: Study, new: Layout) -> str:
    key = fingerprint(named_fields(new))
    study.write("INSERT OR IGNORE INTO layouts VALUES (?, ?)", key, to_json(new))
    return key


def samples_of(study: Study, entry_id: int) -> Samples:
    """Of whatever type, and rebuilt from the original if need be. Raises `samples.Lost` if that is damaged too."""
    for stored in lines.as_imported(study, "id = ?", entry_id):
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
        repairs += [samples.repair_from(study, twin, whole) for twin in lines.as_imported(study, "digest = ?", digest)]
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
    for stored in lines.as_imported(study, "id = ?", assessed.id):
        if stored.bouts != assessed.bouts:
            study.write("DELETE FROM features WHERE recording = ?", assessed.id)
        _write_line(
            study, replace(stored, quality=assessed.quality, bouts=assessed.bouts, activities=assessed.activities)
        )


def rewrite_lines(study: Study, rewritten: Callable[[Entry, Entry], Entry]) -> None:
    """For erasure and sheets of trials: change what was imported, given each line as imported and as corrected."""
    for stored, current in zip(lines.as_imported(study), lines.as_corrected(study), strict=True):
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


def cached_features(study: Study, settings_key: str, wanted: Sequence[Entry]) -> dict[int, str]:
    """By the recording's id, so `wanted` must not have both parts of one."""
    bases: dict[Activity, dict[int, str]] = defaultdict(dict)
    sources = mask_sources(study, wanted)
    for one in wanted:
        bases[one.set.activity][one.id] = _basis(one, sources)
    found: dict[int, str] = {}
    for activity, own in bases.items():
        found |= trial_cache.read(study, _part_key(settings_key, activity), own)
    return found


def cache_features(study: Study, settings_key: str, features: Sequence[tuple[Entry, str]]) -> None:
    sources = mask_sources(study, [one for one, _ in features])
    with study.transaction():
        study.db.executemany(
            "INSERT OR REPLACE INTO features SELECT ?, id, ?, ? FROM recordings WHERE id = ?",
            [(_part_key(settings_key, one.set.activity), _basis(one, sources), data, one.id) for one, data in features],
        )


def forget_old_features(study: Study) -> None:
    """Every setting that somebody tries would otherwise stay in the catalogue for good."""
    older = "SELECT settings FROM features GROUP BY settings ORDER BY max(rowid) DESC LIMIT -1 OFFSET ?"
    study.write(f"DELETE FROM features WHERE settings IN ({older})", KEPT_SETTINGS)
