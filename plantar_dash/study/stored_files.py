"""The files that the catalogue lists: keeping and reading originals, and deleting only what was meant to go.

That the catalogue does not list a file is no reason to delete it, since the catalogue may be an older copy. Triggers
note a file in the table `released` when its row goes, and `Study.transaction` notes what it is about to put in place.
"""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import IO

from plantar_dash.model.content import CHANGED, Content, blocks_of, content_at, sha256_of
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, listing
from plantar_dash.study.memory import MemoryStudy
from plantar_dash.study.store import Study

PLACE = re.compile(r"originals/[0-9a-f]{64}|signals/\d+\.npz")
_MOST_NAMED = 3


def signal_path(study: Study, entry_id: int) -> Path:
    return study.signals / f"{entry_id}.npz"


def listed_files(study: Study) -> dict[Path, str]:
    """Every file that the catalogue names, with the hash of an original or the digest of samples."""
    held = "SELECT json_extract(data, '$.sha256') AS name FROM outcomes WHERE needs_attention AND name IS NOT NULL"
    originals = {study.originals / name: name for (name,) in study.rows(f"SELECT sha256 FROM files UNION {held}")}
    signals = {signal_path(study, number): digest for number, digest in study.rows("SELECT id, digest FROM recordings")}
    return originals | signals


def is_whole_original(study: Study, sha256: str) -> bool:
    with suppress(OSError), (study.originals / sha256).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == sha256
    return False


def fault_of(study: Study, path: Path) -> str:
    return f"{study.place_of(path)} is {'damaged' if path.exists() else 'missing'}."


def original(study: Study, sha256: str) -> Content:
    """Verified, since half a file can read as a whole, shorter recording."""
    path = study.originals / sha256
    with suppress(OSError):
        data = content_at(path)
        if sha256_of(data) == sha256:
            return data
    raise Refused(f"The study's copy of this file cannot be used: {fault_of(study, path)} Import the file again.")


def _copy(data: Content, sha256: str, stream: IO[bytes]) -> None:
    """A large file is read anew for this, and may have changed since its samples were read."""
    if isinstance(data, bytes):
        stream.write(data)
        return
    copied = hashlib.sha256()
    for block in blocks_of(data):
        copied.update(block)
        stream.write(block)
    if copied.hexdigest() != sha256:
        raise Refused(CHANGED)


def keep_original(study: Study, sha256: str, data: Content) -> None:
    if isinstance(study, MemoryStudy):
        return
    path = study.originals / sha256
    if not study.is_writing(path) and not is_whole_original(study, sha256):
        with study.atomic_file(path) as stream:
            _copy(data, sha256, stream)


def repair_original(study: Study, sha256: str, data: Content) -> bool:
    """Whether the study lists this file and its copy needed replacing."""
    if isinstance(study, MemoryStudy) or not study.rows("SELECT 1 FROM files WHERE sha256 = ?", sha256):
        return False
    if study.is_writing(study.originals / sha256) or is_whole_original(study, sha256):
        return False
    keep_original(study, sha256, data)
    return True


def _released(study: Study) -> set[Path]:
    return {study.folder / place for (place,) in study.rows("SELECT place FROM released")}


def _being_placed(study: Study, notes: list[Path]) -> set[Path]:
    places = []
    for note in notes:
        with suppress(FileNotFoundError):  # Its transaction has committed.
            places += note.read_text(errors="replace").split()
    return {study.folder / place for place in places if PLACE.fullmatch(place)}


def delete_released_files(study: Study) -> None:
    """What was erased or replaced, and what an interrupted import had put in place. Safe to repeat after a crash."""
    if not study.placing_notes() and not _released(study):
        return
    with study.transaction():  # Under the lock, nobody is between placing a file and listing it.
        notes = study.placing_notes()
        noted = _released(study) | _being_placed(study, notes)
        study.delete_files(noted - listed_files(study).keys())
        study.delete_files(notes)
        study.write("DELETE FROM released")


def unlisted_problem(study: Study) -> str | None:
    """Words for the files that the catalogue knows nothing of. Safe while others work, thanks to the order below."""
    present = [*study.originals.glob("*"), *study.signals.glob("*")]
    known = _being_placed(study, study.placing_notes())
    known |= listed_files(study).keys()
    known |= _released(study)
    places = [study.place_of(path) for path in present if path not in known and path.exists()]
    unlisted = sorted(filter(PLACE.fullmatch, places))
    if not unlisted:
        return None
    named = unlisted[:_MOST_NAMED]
    if len(unlisted) > _MOST_NAMED:
        named.append(f"{len(unlisted) - _MOST_NAMED:,} more")
    return (
        f"The catalogue does not list {count(len(unlisted), 'stored file')}, so it may be an older copy: "
        f"{listing(named)}. Put the newer catalogue back, or import the source files again and then move what is "
        "still unlisted out of the study."
    )


def require_all_listed(study: Study) -> None:
    """Nobody can say whose an unlisted file is, so an erasure could neither delete it nor leave it."""
    if problem := unlisted_problem(study):
        raise Refused(f"Nothing was erased. {problem}")
