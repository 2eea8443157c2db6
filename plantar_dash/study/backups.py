"""A study as one zip file, and back."""

import hashlib
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from plantar_dash.model.errors import Refused
from plantar_dash.model.progress import Progress
from plantar_dash.model.wording import count
from plantar_dash.study import audit, disk, drafts, erasure, recordings, samples, schema, stored_files
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.checking import catalogue_problems, check, is_whole
from plantar_dash.study.store import SignalReader, Study, no_signals, private_file

_LACKING = "lacking.txt"  # The places of files that were damaged when the backup was made.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_ATTEMPTS = 3
_MOST_QUOTED = 3


@dataclass(frozen=True)
class BackedUp:
    """With `problems`, the backup holds all that was whole in a damaged study."""

    files: int
    problems: list[str]


class _StudyChanged(Exception):
    """Somebody has replaced a recording or erased a participant since the snapshot."""


def _is_backup(packed: zipfile.ZipFile) -> bool:
    names = packed.namelist()
    others = (name for name in names if name not in (CATALOGUE, _LACKING))
    return CATALOGUE in names and all(map(stored_files.PLACE.fullmatch, others))


def _mark_of(study: Study) -> bytes:
    """Tells one study's backups from another's."""
    return erasure.disguise(study)("\0backup").encode()


def _holds_something(out: Path) -> bool:
    return out.exists() and out.stat().st_size > 0


def _require_replaceable(study: Study, out: Path) -> None:
    if not _holds_something(out):
        return
    with suppress(*_UNREADABLE), zipfile.ZipFile(out) as packed:
        if _is_backup(packed):
            if packed.comment in (b"", _mark_of(study)):  # Version 0.2.0 wrote no mark.
                return
            raise Refused(f"{out} is a backup of another study, and was left as it is. Choose another name.")
    raise Refused(f"{out} exists and is not a backup, so it was left as it is. Choose another name.")


def _snapshot(study: Study, copy: sqlite3.Connection) -> Study:
    """The study with a copy of its catalogue, verified and in the current format."""
    copy.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
    schema.upgrade(copy, study.folder)
    snapshot = study.seen_through(copy)
    if problems := catalogue_problems(snapshot):
        raise Refused(f"No backup was written. {' '.join(problems[:_MOST_QUOTED])}")
    # A restored study has nobody logged in, and no work under way.
    copy.executescript("DELETE FROM sessions; DELETE FROM jobs")
    if snapshot.rows("SELECT 1 FROM erasures WHERE NOT purged"):  # Its bytes may linger in the catalogue.
        snapshot.write("VACUUM")
    return snapshot


def _pack_file(snapshot: Study, packed: zipfile.ZipFile, path: Path, digest: str) -> bool:
    """False if the file is damaged and cannot be rebuilt."""
    place = snapshot.place_of(path)
    with suppress(FileNotFoundError):
        if is_whole(snapshot, path, digest):
            packed.write(path, place)
            return True
    entry = recordings.entry(snapshot, int(path.stem)) if path.parent == snapshot.signals else None
    rebuilt = samples.rebuilt(snapshot, entry) if entry else None
    if rebuilt:
        packed.writestr(place, rebuilt.getvalue())
    return rebuilt is not None


def _pack(study: Study, out: Path, stream: IO[bytes], progress: Progress) -> BackedUp:
    with (
        drafts.scratch_copy(study.db, beside=out) as (copy, copied_bytes),
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed,
    ):
        snapshot = _snapshot(study, copy)
        packed.comment = _mark_of(study)
        with packed.open(CATALOGUE, "w", force_zip64=True) as member:
            shutil.copyfileobj(copied_bytes, member)
        files = stored_files.listed_files(snapshot)
        lacking = []
        for number, (path, digest) in enumerate(files.items()):
            progress(0.8 * number / len(files), f"Copying file {number + 1:,} of {len(files):,}")
            if not _pack_file(snapshot, packed, path, digest):
                lacking.append(path)
        if lacking:
            if not stored_files.listed_files(study).keys() >= set(lacking):
                raise _StudyChanged
            packed.writestr(_LACKING, "\n".join(map(study.place_of, lacking)))
        problems = [stored_files.fault_of(study, path) for path in lacking]
        # An older format is not being written to by this version, and the snapshot has the tables to ask.
        if unlisted := stored_files.unlisted_problem(study if schema.is_current(study.db) else snapshot):
            problems.append(unlisted)
    return BackedUp(len(files) - len(lacking), problems)


def _reads_back(stream: IO[bytes], progress: Progress) -> bool:
    """Reading a member verifies its checksum, and an original's name is its hash."""
    with suppress(*_UNREADABLE), zipfile.ZipFile(stream) as packed:
        names = packed.namelist()
        for number, name in enumerate(names):
            progress(0.8 + 0.2 * number / len(names), f"Verifying file {number + 1:,} of {len(names):,}")
            with packed.open(name) as member:
                sha256 = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
            if name.startswith("originals/") and name != f"originals/{sha256}":
                return False
        return True
    return False


def _attempt(study: Study, out: Path, progress: Progress) -> BackedUp:
    last_erasure = erasure.latest_number(study)
    with closing(drafts.DraftFile(out)) as draft:
        done = _pack(study, out, draft.stream, progress)
        if done.problems and _holds_something(out):
            raise Refused(
                f"The study is damaged, so the older backup {out} was kept. {' '.join(done.problems[:_MOST_QUOTED])} "
                "Run `check`, or back up what is whole under a new name."
            )
        draft.flush()
        if not _reads_back(draft.stream, progress):
            raise Refused("The backup did not read back as it was written, and was not kept. Check its disk.")
        with study.db:
            study.db.execute("BEGIN")  # While this reads, no erasure can commit.
            if erasure.latest_number(study) != last_erasure:
                raise _StudyChanged
            _require_replaceable(study, out)
            draft.publish()
    return done


def back_up(study: Study, out: Path, progress: Progress) -> BackedUp:
    """Needs no room in the study. Replaces only a backup of the same study, and only by a verified, whole one."""
    out = out.resolve()
    if out.is_relative_to(study.folder) or not out.parent.is_dir() or (out.exists() and not out.is_file()):
        raise Refused("Give the backup a file's name in an existing folder, outside the study's own.")
    _require_replaceable(study, out)
    drafts.delete_left_over(out)
    for _ in range(_ATTEMPTS):
        try:
            done = _attempt(study, out, progress)
        except _StudyChanged:
            continue
        with suppress(sqlite3.OperationalError):  # The study's disk may be full or read-only.
            audit.record(study, "backup", f"Backed up the study and its {count(done.files, 'file')}")
        return done
    raise Refused("The study kept changing, so no backup was written. Try again.")


def _unpack(backup: Path, folder: Path, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(backup) as packed:
            members = packed.infolist()
            if not _is_backup(packed):
                raise Refused("This is not a backup that this version of Plantar Dash made.")
            if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
                raise Refused("There is not enough free space for this backup. Nothing was restored.")
            for number, member in enumerate(members):
                progress(number / len(members) / 2, f"Unpacking file {number + 1:,} of {len(members):,}")
                (folder / member.filename).parent.mkdir(0o700, exist_ok=True)
                with packed.open(member) as source, private_file(folder / member.filename) as target:
                    shutil.copyfileobj(source, target)
    except _UNREADABLE:
        raise Refused("The backup is damaged or cut off, or is no backup. Nothing was restored.") from None


def _check_unpacked(staging: Path, progress: Progress, read_signals: SignalReader) -> None:
    """Refuses any fault that the backup does not itself declare."""
    lacking = []
    if (staging / _LACKING).exists():
        lacking = (staging / _LACKING).read_text(errors="replace").split()
        disk.delete(staging / _LACKING)
    with closing(Study(staging, read_signals=read_signals)) as staged:
        problems = check(staged, lambda share, words: progress(0.5 + share / 2, words)).problems
        declared = {stored_files.fault_of(staged, staged.folder / place) for place in lacking}
        if others := [problem for problem in problems if problem not in declared]:
            raise Refused(f"The backup is damaged, and nothing was restored. {' '.join(others[:_MOST_QUOTED])}")
        audit.record(staged, "backup", "Restored the study from a backup")


def restore(backup: Path, folder: Path, progress: Progress, read_signals: SignalReader = no_signals) -> Study:
    """Only into a new or empty folder, which becomes a study once all of it has been checked."""
    if not backup.is_file():
        raise Refused(f"There is no file {backup}. Check the path.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(f"{folder} is not empty, and a restore overwrites nothing. Choose a new folder.")
    # Inside the folder, since that may be a volume of its own.
    staging = folder / "restoring"
    staging.mkdir(0o700, parents=True)
    folder.chmod(0o700)
    try:
        _unpack(backup, staging, progress)
        _check_unpacked(staging, progress, read_signals)
        for path in sorted(staging.iterdir(), key=lambda path: path.name == CATALOGUE):
            disk.replace(path, folder / path.name)
    finally:
        disk.delete_folder(staging)
    return Study(folder, read_signals=read_signals)
