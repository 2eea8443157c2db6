"""Stored recordings: their catalogue lines, samples and original files."""

import hashlib
import io
import threading
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from plantar_dash.model.arrays import Floats, field_values, fingerprint, from_json, to_json
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry, Marks, Quality, Signal
from plantar_dash.study import corrections
from plantar_dash.study.store import Study, now

# NumPy parses each array's header with `ast`, which fails now and then when two threads do so on Python 3.11.
_LOADING = threading.Lock()
KEPT_SETTINGS = 24
LABEL_FIELDS = ("participant", "session", "trial", "side", "date", "footwear")


def _corrected(study: Study, stored: Entry, edits: dict[str, Any]) -> Entry:
    label = replace(stored.label, **{name: value for name, value in edits.items() if name in LABEL_FIELDS})
    label = replace(label, side_detected=label.side_detected and "side" not in edits)
    in_shoe = layout(study, stored.layout_key).in_shoe and not label.is_barefoot
    kind = replace(stored.set, activity=edits.get("activity", stored.set.activity), in_shoe=in_shoe)
    marks, seeds = msgspec.convert(edits, Marks), tuple(map(tuple, edits.get("seeds", ())))
    return replace(stored, label=label, set=kind, marks=marks, seeds=seeds, imported_as=stored.label)


def _stored(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    query = f"SELECT json_set(data, '$.id', id) FROM recordings WHERE {condition}"
    return [from_json(data, Entry) for (data,) in study.rows(query, *parameters)]


def _joined(found: list[Entry]) -> list[Entry]:
    """Parts join their thermogram by the label that both were imported under, and follow its corrections."""

    def foot(one: Entry) -> tuple[object, ...]:
        label = one.imported_as or one.label
        return label.key, label.session, label.side

    if not (parts := [one for one in found if one.kind == "thermogram part"]):
        return found
    wholes, changed = defaultdict(list), dict[int, Entry]()
    for one in (one for one in found if one.kind == "thermogram"):
        wholes[foot(one)].append(one)
    for part in sorted(parts, key=lambda part: part.label.trial):
        if rivals := wholes.get(foot(part)):
            # A misfiled thermogram shares its label with the right one. A part fits its own, and came with it.
            whole = min(rivals, key=lambda one: (one.samples != part.samples, abs(one.id - part.id), one.id))
            changed[part.id] = replace(part, label=replace(whole.label, trial=part.label.trial), imported_as=part.label)
            whole = changed.get(whole.id, whole)
            changed[whole.id] = replace(whole, attached=(*whole.attached, (part.label.trial, part.id)))
    return [changed.get(one.id, one) for one in found]


def _entries(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    edits = corrections.edits(study, corrections.RECORDING)
    found = _stored(study, condition, *parameters)
    return _joined([_corrected(study, one, edits[str(one.id)]) if str(one.id) in edits else one for one in found])


def entries(study: Study, kinds: Container[str] | None = ("pressure",)) -> list[Entry]:
    """Of these kinds, or with None of all, in an order that does not depend on the order of import."""
    found = study.until_changed("entries", lambda: sorted(_entries(study), key=lambda e: (e.label.slot, e.digest)))
    return [one for one in found if kinds is None or one.kind in kinds]


def entry(study: Study, entry_id: int) -> Entry | None:
    same_person = "participant = (SELECT participant FROM recordings WHERE id = ?)"
    return next((one for one in _entries(study, same_person, entry_id) if one.id == entry_id), None)


def with_digest(study: Study, digest: str) -> list[Entry]:
    return _entries(study, "digest = ?", digest)


def of_participant(study: Study, participant: str) -> list[Entry]:
    key, moved = participant_key(participant), "SELECT CAST(key AS INTEGER) FROM edits WHERE field = 'participant'"
    found = _entries(study, f"participant = ? OR id IN ({moved})", key)
    return [one for one in found if one.label.key == key]


def layout(study: Study, key: str) -> Layout:
    return from_json(study.rows("SELECT data FROM layouts WHERE key = ?", key)[0][0], Layout)


def add_layout(study: Study, new: Layout) -> str:
    # Insoles keep the keys that they had before layouts gained `points`, and so stay in one pool.
    key = fingerprint({name: value for name, value in field_values(new).items() if name != "points" or value})
    study.write("INSERT OR IGNORE INTO layouts VALUES (?, ?)", key, to_json(new))
    return key


def _signal_path(study: Study, entry_id: int) -> Path:
    return study.signals / f"{entry_id}.npz"


def signal(study: Study, entry_id: int) -> Signal:
    with _LOADING, np.load(_signal_path(study, entry_id)) as arrays:
        return Signal(**arrays)


def values(study: Study, entry_id: int) -> Floats:
    """For an image, which has no times."""
    with _LOADING, np.load(_signal_path(study, entry_id)) as arrays:
        return arrays["values"]


def keep_original(study: Study, sha256: str, data: bytes) -> None:
    if not study.will_hold(study.originals / sha256):
        with study.atomic_file(study.originals / sha256) as stream:
            stream.write(data)


def add_file(study: Study, sha256: str, file_format: str, data: bytes, listed_people: Iterable[str] = ()) -> None:
    keep_original(study, sha256, data)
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


def replace_file(study: Study, old_sha256: str, data: bytes, without_people: set[str]) -> None:
    """Put a rewritten original in the place of the old one."""
    sha256 = hashlib.sha256(data).hexdigest()
    file_format, imported_at = study.rows("SELECT format, imported_at FROM files WHERE sha256 = ?", old_sha256)[0]
    add_file(study, sha256, file_format, data, people_in_files(study).get(old_sha256, set()) - without_people)
    # A later sheet overrides an earlier one, also when both are read again.
    study.write("UPDATE files SET imported_at = ? WHERE sha256 = ?", imported_at, sha256)
    if sha256 != old_sha256:
        study.write("UPDATE recordings SET file = ? WHERE file = ?", sha256, old_sha256)
        remove_file(study, old_sha256)


def remove_file(study: Study, sha256: str) -> None:
    study.write("DELETE FROM files WHERE sha256 = ?", sha256)


def add(study: Study, file_sha256: str, new: Entry, samples: Signal) -> int:
    """Call inside a transaction, so that the line is committed only once the samples are on the disk."""
    entry_id = study.write(
        "INSERT INTO recordings (file, participant, digest, data) VALUES (?, ?, ?, ?)",
        file_sha256,
        participant_key(new.label.participant),
        new.digest,
        to_json(new),
    )
    arrays: dict[str, Any] = {name: array for name, array in vars(samples).items() if array is not None}
    arrays["values"] = samples.values.astype(np.float64 if new.kind == "sway" else np.float32)
    with study.atomic_file(_signal_path(study, entry_id)) as stream:
        np.savez(packed := io.BytesIO(), **arrays)  # Straight to a file, it seeks and flushes for every array.
        stream.write(packed.getbuffer())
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


def set_quality(study: Study, entry_id: int, quality: Quality) -> None:
    _write_line(study, replace(_stored(study, "id = ?", entry_id)[0], quality=quality))


def rewrite_lines(study: Study, rewritten: Callable[[Entry, Entry], Entry]) -> None:
    """For erasure and sheets of trials: change what was imported, given each line as imported and as corrected."""
    for stored, current in zip(_stored(study), _entries(study), strict=True):
        if (line := rewritten(stored, current)) != stored:
            _write_line(study, line)


def listed_files(study: Study) -> dict[Path, str]:
    """Every file that the catalogue names, with the hash of an original or the digest of samples."""
    held = "SELECT json_extract(data, '$.sha256') AS name FROM outcomes WHERE needs_attention AND name IS NOT NULL"
    originals = {study.originals / name: name for (name,) in study.rows(f"SELECT sha256 FROM files UNION {held}")}
    return originals | {_signal_path(study, n): digest for n, digest in study.rows("SELECT id, digest FROM recordings")}


def delete_unlisted_files(study: Study) -> None:
    with study.transaction():
        for path in {*study.signals.iterdir(), *study.originals.iterdir()} - listed_files(study).keys():
            path.unlink()


def _basis(entry: Entry) -> str:
    """Everything about a recording that a correction can change and that its features depend on."""
    if not entry.imported_as and not entry.attached:
        return ""
    return fingerprint(entry.label.side, entry.set.activity, entry.marks, entry.seeds, entry.attached)


def cached_features(study: Study, settings_key: str, wanted: Iterable[Entry]) -> dict[int, str]:
    bases = {one.id: _basis(one) for one in wanted}
    rows = study.rows("SELECT recording, basis, data FROM features WHERE settings = ?", settings_key)
    return {entry_id: data for entry_id, basis, data in rows if bases.get(entry_id) == basis}


def cache_features(study: Study, settings_key: str, features: Iterable[tuple[Entry, str]]) -> None:
    with study.transaction():
        study.db.executemany(
            "INSERT OR REPLACE INTO features SELECT ?, id, ?, ? FROM recordings WHERE id = ?",
            [(settings_key, _basis(one), data, one.id) for one, data in features],
        )


def forget_old_features(study: Study) -> None:
    """Every setting that somebody tries would otherwise stay in the catalogue for good."""
    latest = "SELECT settings FROM features GROUP BY settings ORDER BY max(rowid) DESC LIMIT ?"
    study.write(f"DELETE FROM features WHERE settings NOT IN ({latest})", KEPT_SETTINGS)
