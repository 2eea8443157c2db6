"""A study as one zip file, and back."""

import os
import re
import secrets
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from plantar_dash.model.errors import Refused
from plantar_dash.model.progress import Progress
from plantar_dash.study import audit, erasure, recordings
from plantar_dash.study.checking import check
from plantar_dash.study.store import CATALOGUE, Study, private_file

_MEMBER = re.compile(rf"{re.escape(CATALOGUE)}|originals/[0-9a-f]{{64}}|signals/\d+\.npz")
_ATTEMPTS = 3


def _snapshot(study: Study, target: Path) -> list[Path]:
    """The catalogue at one moment, and the files that it then listed. Nobody has to wait for this."""
    target.touch(0o600)
    with closing(sqlite3.connect(target, isolation_level=None)) as copy:
        study.db.execute("BEGIN")
        try:
            files = list(recordings.listed_files(study))
            study.db.backup(copy)
        finally:
            study.db.execute("ROLLBACK")
        # A restored study has nobody logged in, and no work under way.
        copy.executescript("PRAGMA secure_delete = ON; DELETE FROM sessions; DELETE FROM jobs")
    return files


def _pack(study: Study, draft: Path, progress: Progress) -> int:
    snapshot = study.temporary / f"tmp{secrets.token_hex(8)}"
    try:
        files = _snapshot(study, snapshot)
        with private_file(draft) as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as packed:
                packed.write(snapshot, CATALOGUE)
                for number, path in enumerate(files):
                    progress(number / len(files), f"Copying file {number + 1:,} of {len(files):,}")
                    packed.write(path, path.relative_to(study.folder))
            stream.flush()
            os.fsync(stream.fileno())
        return len(files)
    finally:
        snapshot.unlink(missing_ok=True)


def back_up(study: Study, out: Path, progress: Progress) -> int:
    """Returns the number of stored files. An earlier backup of this name is replaced only by a whole one."""
    if out.resolve().is_relative_to(study.folder) or out.is_dir() or not out.resolve().parent.is_dir():
        raise Refused("Give the backup a file's name in an existing folder, outside the study's own.")
    draft = out.with_name(f".{out.name}.partial")
    try:
        for _ in range(_ATTEMPTS):
            last_erasure = erasure.latest_number(study)
            try:
                files = _pack(study, draft, progress)
            except FileNotFoundError:  # Somebody has replaced or erased a recording since the snapshot.
                continue
            with study.transaction():
                if erasure.latest_number(study) == last_erasure:  # Or else the copy holds somebody who is erased.
                    draft.replace(out)
                    audit.record(study, "backup", f"Backed up the study and its {files:,} files")
                    return files
    finally:
        draft.unlink(missing_ok=True)
    raise Refused("A stored file is missing or the study kept changing, so no backup was written. Run `check`.")


def _unpack(backup: Path, folder: Path, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(backup) as packed:
            members = packed.infolist()
            if CATALOGUE not in packed.namelist() or not all(map(_MEMBER.fullmatch, packed.namelist())):
                raise Refused("This is not a backup that this version of Plantar Dash made.")
            if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
                raise Refused("There is not enough free space for this backup. Nothing was restored.")
            for number, member in enumerate(members):
                progress(number / len(members) / 2, f"Unpacking file {number + 1:,} of {len(members):,}")
                (folder / member.filename).parent.mkdir(0o700, exist_ok=True)
                with packed.open(member) as source, private_file(folder / member.filename) as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise Refused("The backup is damaged or cut off, or is no backup. Nothing was restored.") from None


def restore(backup: Path, folder: Path, progress: Progress) -> Study:
    """Only into a new or empty folder, which becomes a study once all of it has been checked."""
    if not backup.is_file():
        raise Refused(f"There is no file {backup}. Check the path.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(f"{folder} is not empty, and a restore overwrites nothing. Choose a new folder.")
    # Inside the folder, since that may be a volume of its own.
    (staging := folder / "restoring").mkdir(0o700, parents=True)
    folder.chmod(0o700)
    try:
        _unpack(backup, staging, progress)
        with closing((staged := Study(staging)).db):
            if problems := check(staged, lambda share, words: progress(0.5 + share / 2, words)).problems:
                raise Refused(f"The backup is damaged, and nothing was restored. {' '.join(problems[:3])}")
            audit.record(staged, "backup", "Restored the study from a backup")
        for path in sorted(staging.iterdir(), key=lambda path: path.name == CATALOGUE):
            path.replace(folder / path.name)
    finally:
        shutil.rmtree(staging)
    return Study(folder)
