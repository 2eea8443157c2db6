"""A recording's samples on the disk. They are derived, so a damaged file is rebuilt from its original."""

import io
import math
import sqlite3
import threading
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from plantar_dash.model.arrays import VALUES_AT_ONCE, as_single, from_json, row_blocks
from plantar_dash.model.content import Content
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import (
    Angiosome,
    Entry,
    Kind,
    Samples,
    Signal,
    StepTable,
    SwayTrial,
    ThermalPicture,
    Thermogram,
    digest_of,
)
from plantar_dash.model.samples import digest_of_blocks
from plantar_dash.study.memory import MemoryStudy
from plantar_dash.study.store import Study, now
from plantar_dash.study.stored_files import original, signal_path

# NumPy parses each array's header with `ast`, which fails now and then when two threads do so on Python 3.11.
_LOADING = threading.Lock()
_BAD_ARCHIVE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_BAD_ARRAY = (ValueError, KeyError, TypeError, SyntaxError, TokenError)
_Arrays = dict[str, NDArray[Any]]
ANSWERS_COLUMN = "coalesce(answers, (SELECT value FROM facts WHERE name = 'answers before format 3'))"


class Lost(Refused):
    """Neither a recording's samples nor its original can be read."""


def why_lost(entry: Entry) -> str:
    return (
        f"The study's copy of {entry.file} is damaged or missing, and its samples cannot be rebuilt. "
        "Import that file again."
    )


def _arrays_of(samples: Samples) -> _Arrays:
    """Every format of a study keeps all kinds of samples under these names."""
    values = samples.as_array()
    arrays: _Arrays = {
        "time_s": samples.row_axis(),
        "values": np.asarray(values, float) if isinstance(samples, SwayTrial) else as_single(values),
    }
    if isinstance(samples, Signal):
        if samples.phase is not None:
            arrays["phase"] = samples.phase
        if samples.temperature_c is not None:
            arrays["temperature_c"] = samples.temperature_c
    return arrays


def _samples_in(arrays: _Arrays, kind: Kind) -> Samples:
    values = arrays["values"]
    match kind:
        case "pressure":
            return Signal(arrays["time_s"], values, arrays.get("phase"), arrays.get("temperature_c"))
        case "sway":
            return SwayTrial(arrays["time_s"], positions_cm=values)
        case "steps":
            return StepTable(cop_points=values)
        case "thermogram":
            return Thermogram(temperature_c=values)
        case "thermogram part":
            return ThermalPicture(rgb=values) if values.ndim == 3 else Angiosome(temperature_c=values)


def _packed(samples: Samples) -> io.BytesIO:
    """In memory, since NumPy seeks and flushes for every array that it writes to a file."""
    buffer = io.BytesIO()
    np.savez(buffer, **_arrays_of(samples))  # type: ignore[arg-type]
    return buffer


def _write_in_blocks(stream: IO[bytes], samples: Samples) -> None:
    """The file that `np.savez` writes, which would unpack compressed values all at once."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, array in _arrays_of(samples).items():
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                for block in row_blocks(array):
                    member.write(block.tobytes())


def _copied(arrays: _Arrays) -> _Arrays:
    return {name: np.array(array) for name, array in arrays.items()}


def write(study: Study, entry: Entry, samples: Samples) -> None:
    if isinstance(study, MemoryStudy):
        study.samples[entry.id] = _copied(_arrays_of(samples))  # A view would keep its whole file's table alive.
        return
    with study.atomic_file(signal_path(study, entry.id)) as stream:
        if samples.as_array().size > VALUES_AT_ONCE:
            _write_in_blocks(stream, samples)
        else:
            stream.write(_packed(samples).getbuffer())


def _verified_arrays(study: Study, entry_id: int, digest: str) -> _Arrays | None:
    """None if the file is missing or damaged, or holds another recording's samples."""
    if isinstance(study, MemoryStudy) and entry_id in study.samples:
        return _copied(study.samples[entry_id])
    try:
        with _LOADING, signal_path(study, entry_id).open("rb") as stream, np.load(stream) as archive:
            arrays = dict(archive)
    except (*_BAD_ARCHIVE, *_BAD_ARRAY):
        return None
    is_complete = {"time_s", "values"} <= arrays.keys() <= {"time_s", "values", "phase", "temperature_c"}
    return arrays if is_complete and digest_of(arrays["values"]) == digest else None


def read(study: Study, entry: Entry) -> Samples | None:
    arrays = _verified_arrays(study, entry.id, entry.digest)
    return _samples_in(arrays, entry.kind) if arrays else None


def is_whole(study: Study, entry_id: int, digest: str) -> bool:
    return _verified_arrays(study, entry_id, digest) is not None


def _is_whole_without_loading(study: Study, entry: Entry) -> bool:
    """For a long recording. False does not mean damage, since only single precision in rows can be checked so."""
    with suppress(*_BAD_ARCHIVE, *_BAD_ARRAY), zipfile.ZipFile(signal_path(study, entry.id)) as archive:
        if archive.testzip() or "time_s.npy" not in archive.namelist():
            return False
        with archive.open("values.npy") as stream:
            np.lib.format.read_magic(stream)
            with _LOADING:
                np.lib.format.read_array_header_1_0(stream)
            blocks = iter(partial(stream.read, 4 * VALUES_AT_ONCE), b"")
            return digest_of_blocks(np.frombuffer(block, np.float32) for block in blocks) == entry.digest
    return False


def looks_whole(study: Study, entry_id: int) -> bool:
    """Reads only the file's end, and so finds one that is missing, empty or cut off."""
    if isinstance(study, MemoryStudy) and entry_id in study.samples:
        return True
    return zipfile.is_zipfile(signal_path(study, entry_id))


def _from_zero(samples: Samples) -> Samples:
    """Up to 0.2.0, each foot of a file had a clock of its own."""
    return replace(samples, time_s=samples.time_s - samples.time_s[0]) if isinstance(samples, Signal) else samples


def _matching(entry: Entry, candidates: Iterable[Samples]) -> Samples | None:
    """The digest leaves out the times, which another answer or mapping can change."""
    for samples in candidates:
        if samples.digest() != entry.digest:
            continue
        for timed in (samples, _from_zero(samples)):
            if math.isclose(timed.row_axis()[-1], entry.duration_s, rel_tol=1e-6):
                return timed
    return None


def as_imported(study: Study, entry: Entry) -> tuple[Content, dict[str, str]] | None:
    """The recording's original and the answers that it was read with, unless the original is damaged."""
    query = f"SELECT file, {ANSWERS_COLUMN} FROM recordings WHERE id = ?"
    for sha256, answers in study.rows(query, entry.id):
        with suppress(Refused):
            return original(study, sha256), from_json(answers, dict[str, str])
    return None


def _from_original(study: Study, entry: Entry) -> Samples | None:
    if imported := as_imported(study, entry):
        with suppress(Refused):
            return _matching(entry, study.read_signals(entry.path, *imported))
    return None


def rebuilt(study: Study, entry: Entry) -> io.BytesIO | None:
    """What the recording's file should hold, read from the original as it was at its import. Writes nothing."""
    samples = _from_original(study, entry)
    if samples is None:
        return None
    buffer = io.BytesIO()
    _write_in_blocks(buffer, samples)
    return buffer


def lost_ids(study: Study) -> set[int]:
    return {entry_id for (entry_id,) in study.rows("SELECT recording FROM lost")}


def mark_found(study: Study, entry_id: int) -> None:
    """Results that had to do without the recording are out of date from here on."""
    for (since,) in study.rows("SELECT since FROM lost WHERE recording = ?", entry_id):
        with study.transaction():
            resting = "SELECT result FROM result_sources WHERE source = ?"
            outdate = f"UPDATE results SET fingerprint = '' WHERE run_at >= ? AND id IN ({resting})"
            study.write(outdate, since, f"recording {entry_id}")
            study.write("DELETE FROM lost WHERE recording = ?", entry_id)


def _replace(study: Study, entry: Entry, samples: Samples) -> None:
    with study.transaction():
        if study.rows("SELECT 1 FROM recordings WHERE id = ?", entry.id):  # It may have been erased meanwhile.
            write(study, entry, samples)
            mark_found(study, entry.id)


def repair(study: Study, entry: Entry) -> Samples:
    """Rebuild the samples, or else note that they are lost. A full or read-only disk does not stop the caller."""
    samples = _from_original(study, entry)
    if samples is None:
        with suppress(sqlite3.OperationalError):
            study.write("INSERT OR IGNORE INTO lost SELECT id, ? FROM recordings WHERE id = ?", now(), entry.id)
        raise Lost(why_lost(entry))
    with suppress(OSError, sqlite3.OperationalError):
        _replace(study, entry, samples)
    unpacked = {name: np.asarray(array) for name, array in _arrays_of(samples).items()}
    return _samples_in(unpacked, entry.kind)


def repair_from(study: Study, entry: Entry, imported: Samples) -> bool:
    """Whether the stored samples were damaged, and those of a file that is imported again have replaced them."""
    if study.is_writing(signal_path(study, entry.id)):
        return False
    is_long = imported.as_array().size > VALUES_AT_ONCE and not isinstance(study, MemoryStudy)
    if (is_long and _is_whole_without_loading(study, entry)) or read(study, entry):
        mark_found(study, entry.id)
        return False
    samples = _matching(entry, [imported]) or _from_original(study, entry)
    if samples:
        _replace(study, entry, samples)
    return samples is not None
