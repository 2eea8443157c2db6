"""Deleting a recording, and undoing an upload.

What would go is found by doing it and rolling back, so that the list cannot differ from the deed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline import remaining, sheet_history, stored_readings
from plantar_dash.pipeline.correcting import require_entry
from plantar_dash.pipeline.sheet_history import SheetChanges
from plantar_dash.study import audit, jobs, outcomes, participants, recordings, results, stored_files, succession
from plantar_dash.study.store import Study

_MOST_NAMED = 8
NOT_UNDONE = "A recording that this upload replaced does not come back, and its answers still hold for later files."


@dataclass(frozen=True)
class Upload:
    """Its `number` is that of its first outcome. `at` is when it first stored a file, if it has."""

    number: int
    outcomes: list[Outcome]
    at: str | None

    @property
    def uploader(self) -> str:
        return self.outcomes[0].uploader

    @property
    def files(self) -> list[Outcome]:
        """Each file's last outcome."""
        return list({outcome.path: outcome for outcome in self.outcomes}.values())

    @property
    def imports(self) -> list[Outcome]:
        return [one for one in self.outcomes if one.status == "imported" and not one.is_rereading]

    @property
    def has_something_to_undo(self) -> bool:
        return bool(self.imports) or any(outcome.question for outcome in self.files)


@dataclass(frozen=True)
class Deletion:
    """What goes. `shared_files` are originals that stay, since something else needs them."""

    entries: list[Entry]
    files: int
    shared_files: int
    waiting_files: int
    sheets: SheetChanges | None
    people: remaining.Remaining
    results: list[results.Stored]

    @property
    def lines(self) -> list[str]:
        lines = []
        if self.entries:
            titles = _some(entry.title for entry in self.entries)
            lines.append(f"{count(len(self.entries), 'recording')}, with any corrections and marks: {titles}")
        if self.files:
            lines.append(f"the study's copy of {count(self.files, 'file')}")
        if self.waiting_files:
            lines.append(f"{count(self.waiting_files, 'file')} waiting for an answer")
        if self.sheets and self.sheets.lines:
            lines.append(f"what its sheets changed in {listing(self.sheets.lines)}")
        if gone := self.people.gone:
            lines.append(f"{count(len(gone), 'participant')} of whom nothing else is stored: {_some(gone.values())}")
        if self.results:
            lines.append(f"{count(len(self.results), 'stored result')} with these data, which can be run again")
        named = [stored.name for stored in self.results if stored.name]
        lines += [f"the reference “{name}”, which is withdrawn until it is rebuilt" for name in named]
        return lines or ["its lines in the log of uploads, since nothing that it added is left"]

    @property
    def notes(self) -> list[str]:
        """What stays."""
        notes = []
        if self.shared_files:
            notes.append(f"The study keeps its copy of {count(self.shared_files, 'file')} that other data come from.")
        if kept := self.people.kept:
            notes.append(
                f"Still listed, for their notes, history, corrections or rows in a shared file: {_some(kept.values())}."
            )
        if self.sheets and self.sheets.unread_sheets:
            unread = count(self.sheets.unread_sheets, "stored sheet")
            notes.append(f"{unread} can no longer be read, so check the details of these participants afterwards.")
        return notes

    @property
    def version(self) -> str:
        """What somebody was shown before they agreed."""
        return fingerprint([entry.id for entry in self.entries], self.lines)


class _Rehearsed(Exception):
    """Rolls a transaction back."""


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    more = len(listed) - _MOST_NAMED
    return "; ".join(listed[:_MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")


def uploads(study: Study) -> list[Upload]:
    """Latest first."""
    return _uploads_in(study, outcomes.everything(study))


def own_last_upload(study: Study) -> Upload:
    """The actor must have one."""
    (upload,) = _uploads_in(study, outcomes.of_latest_upload(study))
    return upload


def _uploads_in(study: Study, logged: list[Outcome]) -> list[Upload]:
    batches = defaultdict(list)
    for outcome in outcomes.with_folders(study, logged):
        batches[outcome.batch].append(outcome)
    stored_at = dict(study.rows("SELECT sha256, imported_at FROM files"))
    found = []
    for own in reversed(batches.values()):
        times = (stored_at.get(one.sha256) for one in own if one.status == "imported" and not one.is_rereading)
        found.append(Upload(own[0].id, own, min(filter(None, times), default=None)))
    return found


def require_upload(study: Study, number: int) -> Upload:
    for upload in uploads(study):
        if any(outcome.id == number for outcome in upload.outcomes):
            return upload
    raise Refused("There is no such upload, or it has been undone. Choose one from the list of uploads.")


def may_undo(upload: Upload) -> bool:
    return upload.uploader == ACTOR.get().owner or ACTOR.get().may_act_as("admin")


def _with_dependants(study: Study, entry: Entry) -> list[Entry]:
    """A thermogram's parts, and an insole that measured nothing beside this foot, mean nothing without it."""
    ids = {part_id for _, part_id in entry.attached}
    trial = (entry.imported_as or entry.label).slot[:-1]
    ids |= {one.id for one in recordings.of_same_file(study, entry.id) if one.is_blank and one.label.slot[:-1] == trial}
    return [entry, *(require_entry(study, entry_id) for entry_id in sorted(ids - {entry.id}))]


def _entries_of(study: Study, upload: Upload) -> list[Entry]:
    """A file that several uploads stored from is told apart by its name, and otherwise is the latest's."""
    files = stored_readings.by_hash(study)
    file_of = recordings.files_of_recordings(study)
    own_ids = {outcome.id for outcome in upload.imports}
    found = []
    for entry in recordings.entries(study, None):
        if file := files.get(file_of[entry.id]):
            imports = [outcome for outcome in file.imports if outcome.path == entry.path] or list(file.imports)
            found += [entry] if imports[-1].id in own_ids else []
    return found


def _remove_files(study: Study, hashes: set[str]) -> int:
    """Those that no recording and no other import of a sheet needs, with their lines in the log."""
    needed = set(recordings.files_of_recordings(study).values())
    needed |= {sha256 for sha256, file in stored_readings.by_hash(study).items() if file.is_sheet}
    unneeded = {sha256 for sha256 in hashes - needed if recordings.has_file(study, sha256)}
    people_in_files = recordings.people_in_files(study)
    for sha256 in unneeded:
        recordings.remove_file(study, sha256)
    remaining.release(study, {key for sha256 in unneeded for key in people_in_files.get(sha256, ())})
    for outcome in outcomes.everything(study):
        if outcome.sha256 in unneeded:
            outcomes.delete(study, outcome)
    return len(unneeded)


def _delete(study: Study, entries: list[Entry], upload: Upload | None = None) -> Deletion:
    logged = upload.outcomes if upload else []
    imports = upload.imports if upload else []
    people_before = participants.everyone(study)
    results_before = results.resting_on(study, {key for (key,) in study.rows("SELECT source FROM result_sources")})
    file_of = recordings.files_of_recordings(study)
    files = stored_readings.by_hash(study)
    hashes = {file_of[entry.id] for entry in entries} | {str(outcome.sha256) for outcome in imports}
    of_sheets = [one for one in imports if (file := files.get(str(one.sha256))) and file.is_sheet]
    history = sheet_history.history(study) if of_sheets else []
    waiting = {one.id for one in outcomes.needing_attention(study) if one.question} & {one.id for one in logged}

    for stored in results.resting_on(study, [results.recording_source(entry.id) for entry in entries]):
        results.delete(study, stored.id)
    for entry in entries:
        remaining.note_removed(study, entry, entry.label.key)
    succession.remove_recordings(study, [entry.id for entry in entries])
    for outcome in logged:
        outcomes.delete(study, outcome)
    removed_files = _remove_files(study, hashes)
    sheets = sheet_history.revise(study, history, of_sheets) if of_sheets else None
    people = remaining.settle(study, people_before)

    shared_files = sum(recordings.has_file(study, sha256) for sha256 in hashes)
    gone_results = [stored for stored in results_before if not results.get(study, None, stored.id)]
    shown_results = [stored for stored in gone_results if stored.summary]  # The others are caches.
    return Deletion(entries, removed_files, shared_files, len(waiting), sheets, people, shown_results)


def _delete_recording(study: Study, entry_id: int) -> Deletion:
    deletion = _delete(study, _with_dependants(study, require_entry(study, entry_id)))
    numbers = listing(str(entry.id) for entry in deletion.entries)
    audit.record(study, "import", f"Deleted recording {numbers}", [deletion.entries[0].label.key])
    return deletion


def _undo_upload(study: Study, number: int) -> Deletion:
    upload = require_upload(study, number)
    if not may_undo(upload):
        raise Refused("This is somebody else's upload. Ask them or an admin to undo it.")
    if not upload.imports and any(outcome.is_rereading for outcome in upload.outcomes):
        raise Refused("This only read stored files again. To take that back, read them with the earlier answer.")
    if any(job.kind == "import" for job in jobs.active(study)):
        raise Refused("An import is running. Let it finish or cancel it, then undo the upload.")
    deletion = _delete(study, _entries_of(study, upload), upload)
    keys = {entry.label.key for entry in deletion.entries} | {*deletion.people.gone, *deletion.people.kept}
    keys |= deletion.sheets.people if deletion.sheets else set()
    words = f"Undid an upload of {count(len(upload.files), 'file')} with {count(len(deletion.entries), 'recording')}"
    audit.record(study, "import", words, keys)
    return deletion


def _rehearse(study: Study, work: Callable[[], Deletion]) -> Deletion:
    with suppress(_Rehearsed), study.transaction():
        deletion = work()
        raise _Rehearsed
    return deletion


def _carry_out(study: Study, work: Callable[[], Deletion], seen: str | None) -> Deletion:
    with study.transaction():
        deletion = work()
        if seen is not None and seen != deletion.version:
            raise Refused("The study has changed since this list was made, so nothing was deleted. Reload the page.")
    stored_files.delete_released_files(study)
    results.delete_unlisted_arrays(study)
    return deletion


def plan_deletion(study: Study, entry_id: int) -> Deletion:
    return _rehearse(study, lambda: _delete_recording(study, entry_id))


def delete_recording(study: Study, entry_id: int, seen: str | None = None) -> Deletion:
    """`seen` is the `version` of the plan that was agreed to."""
    return _carry_out(study, lambda: _delete_recording(study, entry_id), seen)


def plan_undo(study: Study, number: int) -> Deletion:
    return _rehearse(study, lambda: _undo_upload(study, number))


def undo_upload(study: Study, number: int, seen: str | None = None) -> Deletion:
    return _carry_out(study, lambda: _undo_upload(study, number), seen)
