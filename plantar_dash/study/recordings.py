"""Stored recordings: their catalogue lines, samples and original files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.study.store import Study, now


def _entries(study: Study, condition: str = "1", *parameters: object) -> list[Entry]:
    rows = study.rows(f"SELECT id, data FROM recordings WHERE {condition}", *parameters)
    return [replace(from_json(data, Entry), id=entry_id) for entry_id, data in rows]


def entries(study: Study) -> list[Entry]:
    """In an order that does not depend on the order of import."""
    return sorted(_entries(study), key=lambda entry: (entry.label.slot, entry.digest))


def entry(study: Study, entry_id: int) -> Entry | None:
    return next(iter(_entries(study, "id = ?", entry_id)), None)


def with_digest(study: Study, digest: str) -> list[Entry]:
    return _entries(study, "digest = ?", digest)


def of_participant(study: Study, participant: str) -> list[Entry]:
    return _entries(study, "participant = ?", participant_key(participant))


def layout(study: Study, key: str) -> Layout:
    return from_json(study.rows("SELECT data FROM layouts WHERE key = ?", key)[0][0], Layout)


def add_layout(study: Study, new: Layout) -> str:
    study.write("INSERT OR IGNORE INTO layouts VALUES (?, ?)", key := fingerprint(new), to_json(new))
    return key


def _signal_path(study: Study, entry_id: int) -> Path:
    return study.signals / f"{entry_id}.npz"


def signal(study: Study, entry_id: int) -> Signal:
    with np.load(_signal_path(study, entry_id)) as arrays:
        return Signal(**arrays)


def keep_original(study: Study, sha256: str, data: bytes) -> None:
    if not (study.originals / sha256).exists():
        with study.atomic_file(study.originals / sha256) as stream:
            stream.write(data)


def add_file(study: Study, sha256: str, path: str, file_format: str, data: bytes) -> None:
    keep_original(study, sha256, data)
    study.write("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", sha256, path, file_format, now())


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
    arrays["values"] = samples.values.astype(np.float32)
    with study.atomic_file(_signal_path(study, entry_id)) as stream:
        np.savez(stream, **arrays)
    return entry_id


def remove(study: Study, entry_id: int) -> None:
    study.write("DELETE FROM recordings WHERE id = ?", entry_id)


def delete_unlisted_files(study: Study) -> None:
    """Delete samples and originals that the catalogue no longer names."""
    with study.transaction():
        signals = {f"{entry_id}.npz" for (entry_id,) in study.rows("SELECT id FROM recordings")}
        held = "SELECT json_extract(data, '$.sha256') FROM outcomes WHERE needs_attention"
        originals = {sha256 for (sha256,) in study.rows(f"SELECT sha256 FROM files UNION {held}")}
        for folder, listed in ((study.signals, signals), (study.originals, originals)):
            for path in folder.iterdir():
                if path.name not in listed:
                    path.unlink()


def cached_features(study: Study, settings_key: str) -> dict[int, str]:
    return dict(study.rows("SELECT recording, data FROM features WHERE settings = ?", settings_key))


def cache_features(study: Study, settings_key: str, features: dict[int, str]) -> None:
    with study.transaction():
        study.db.executemany(
            "INSERT OR REPLACE INTO features SELECT ?, id, ? FROM recordings WHERE id = ?",
            [(settings_key, data, entry_id) for entry_id, data in features.items()],
        )
