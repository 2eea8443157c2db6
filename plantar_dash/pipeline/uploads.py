"""Files that a browser sends. They wait in the study's temporary folder until their batch is imported."""

import re
import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import file_name
from plantar_dash.pipeline import importing, mending, stored_readings
from plantar_dash.pipeline.progress import Cancelled, Progress
from plantar_dash.readers.limits import TOO_LARGE
from plantar_dash.study import disk, outcomes
from plantar_dash.study.store import Study

_ABANDONED_AFTER_S = 6 * 3600
_UNSENT = "The browser could not send this file. Close any program that has it open, and drop it again."

_PROBLEMS = {
    "too-large": TOO_LARGE,
    "erasure": "A participant was erased while this file waited, so it was not kept. Drop the files again.",
}


@dataclass(frozen=True)
class ImportRequest:
    """A batch of uploads, or else an answer to the question that a held file raised.

    For a stored file's outcome, the file is read again with the answer, and so are those that were read like it unless
    it is `alone`. `question` is the key of a question other than the one that the file waits for or has a form for.
    """

    batch: str | None = None
    outcome_id: int = 0
    answer: str = ""
    question: str = ""
    alone: bool = False


def _folder(study: Study, batch: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", batch):
        raise Refused("This upload is not known. Drop the files again.")
    return study.temporary / f"upload-{batch}"


def receive(study: Study, batch: str, number: int, path: str, body: IO[bytes], problem: str = "") -> None:
    """Store one upload under its number, never under its name. With a `problem` it could not be sent."""
    folder = _folder(study, batch)
    folder.mkdir(0o700, exist_ok=True)
    with (folder / str(number)).open("wb") as stream:
        shutil.copyfileobj(body, stream, 1 << 20)
    # Written last, so that a file whose transfer broke off is never imported.
    (folder / f"{number}.name").write_text(f"{problem}\n{path}", encoding="utf-8", errors="replace")


def _arrivals(study: Study, batch: str) -> list[tuple[str, Path, str | None]]:
    """Each file's name and place, with the reason if it did not arrive."""
    folder = _folder(study, batch)
    if not folder.is_dir():
        raise Refused("The uploaded files are no longer here. Drop them again.")
    arrivals = []
    for note in folder.glob("*.name"):
        problem, _, path = note.read_text(encoding="utf-8").partition("\n")
        if not problem and not note.with_suffix("").exists():  # An erasure came while it was being sent.
            problem = "erasure"
        arrivals.append((path, note.with_suffix(""), _PROBLEMS.get(problem, _UNSENT) if problem else None))
    return sorted(arrivals)


def whole_batch(study: Study, batch: str) -> list[tuple[str, Path]]:
    """For files that belong together. If one did not arrive, all are refused."""
    arrivals = _arrivals(study, batch)
    for path, _, reason in arrivals:
        if reason:
            raise Refused(f"{file_name(path)}: {reason}")
    return [(path, place) for path, place, _ in arrivals]


def assign(study: Study, batch: str, key: str) -> None:
    """Note whose the files are, so that an erasure finds them whatever they are called."""
    for _, place, _ in _arrivals(study, batch):
        place.with_suffix(".owner").write_text(key, encoding="utf-8")


def owner_of(place: Path) -> str | None:
    with suppress(FileNotFoundError):
        return place.with_suffix(".owner").read_text(encoding="utf-8")
    return None


def _answer(study: Study, request: ImportRequest, progress: Progress) -> None:
    if file := stored_readings.of_outcome(study, request.outcome_id):
        key = request.question or stored_readings.form_key(study, file)
        files = [file] if request.alone else stored_readings.read_alike(study, file, key)
        mending.read_again(study, files, {key: request.answer}, progress, remember=not request.alone)
    else:
        importing.answer_question(study, request.outcome_id, request.answer, progress, request.question)


def run_import(study: Study, request: ImportRequest, progress: Progress) -> None:
    if request.batch is None:
        _answer(study, request, progress)
        return
    arrivals = _arrivals(study, request.batch)
    attempt = uuid.uuid4().hex  # A second run lists its outcomes apart, or files would be counted twice.
    try:
        files = []
        for path, place, reason in arrivals:
            if reason:
                outcomes.add(study, attempt, Outcome(path, "refused", reason))
            else:
                files.append((path, place))
        importing.import_files(study, files, progress=progress, batch=attempt)
    except Cancelled:
        discard(study, request.batch)
        raise


def clear_up(study: Study, request: ImportRequest) -> None:
    """Only once the job is marked as done: one that fails or dies needs its files to be run again."""
    if request.batch:
        discard(study, request.batch)
    delete_abandoned(study)


def discard(study: Study, batch: str) -> None:
    with suppress(OSError):  # What stays is deleted later, as abandoned.
        disk.delete_folder(_folder(study, batch))


def delete_abandoned(study: Study) -> None:
    """What a closed tab or a crash left behind."""
    for path in study.temporary.iterdir():
        with suppress(FileNotFoundError):  # Other jobs' drafts come and go.
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S:
                disk.delete_folder(path) if path.is_dir() else disk.delete(path)


def unimported(study: Study) -> list[tuple[str, Path]]:
    """The name and place of every file that has arrived whole."""
    notes = study.temporary.glob("upload-*/*.name")
    return [(note.read_text(encoding="utf-8").partition("\n")[2], note.with_suffix("")) for note in notes]


def discard_file(place: Path) -> None:
    """For an erasure. Its name goes too, and the sender learns which of their files it was."""
    place.with_suffix(".name").write_text(f"erasure\n(file {place.name} of the upload)", encoding="utf-8")
    disk.delete(place.with_suffix(".owner"))
    disk.delete(place)


def discard_unfinished(study: Study) -> None:
    """Half a file does not show whose it is."""
    for place in study.temporary.glob("upload-*/*"):
        if place.suffix != ".name" and not place.with_suffix(".name").exists():
            disk.delete(place)
