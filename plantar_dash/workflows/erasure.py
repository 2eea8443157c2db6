"""Erasing a participant: what will go, and making it go."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace

from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry, Recording
from plantar_dash.model.wording import count
from plantar_dash.readers import open_source, read_file
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.rewriting import without_rows
from plantar_dash.study import (
    audit,
    corrections,
    erasure,
    jobs,
    notes,
    outcomes,
    participants,
    recordings,
    references,
    results,
    trials,
)
from plantar_dash.study.store import Study
from plantar_dash.workflows import uploads
from plantar_dash.workflows.correcting import require_person

ERASED = "erased"
_NO_ORIGINAL = b"The original was deleted when a participant who shared it was erased.\n"


@dataclass(frozen=True)
class Plan:
    """`names` are the person's IDs: a sheet may have 7 for a recording's 007. `files` says whether each is shared."""

    person: Participant
    names: set[str]
    entries: list[Entry]
    files: dict[str, bool]
    results: list[results.Stored]

    @property
    def keys(self) -> set[str]:
        return set(map(participant_key, self.names))


def plan(study: Study, key: str) -> Plan:
    person, everything = require_person(study, key), recordings.entries(study, None)
    names = {person.id, *([row.id] if (row := participants.sheet_rows(study, everything).get(key)) else [])}
    keys = set(map(participant_key, names))
    own = [entry for entry in everything if entry.label.key == key]
    file_of, own_ids = recordings.files_of_recordings(study), {entry.id for entry in own}
    others = {sha256 for entry_id, sha256 in file_of.items() if entry_id not in own_ids}
    # A file that was first filed under this person still bears their ID, wherever its recording went.
    touched = [entry for entry in everything if key in (entry.label.key, (entry.imported_as or entry.label).key)]
    files = {file_of[entry.id]: file_of[entry.id] in others for entry in touched}
    for sha256, listed in _people_in_tables(study, everything).items():
        if listed & keys or erasure.mention_in_free_text(names).search(_text_of(study, sha256)):
            files[sha256] = sha256 in others if sha256 in file_of.values() else bool(listed - keys)
    resting = results.resting_on(
        study, [*keys, *(f"recording {entry.id}" for entry in touched)], erasure.mention_in_free_text(names)
    )
    return Plan(person, names, own, files, resting)


def _people_in_tables(study: Study, entries: list[Entry]) -> dict[str, set[str]]:
    """A study from format 1 has noted only the people in its sheets."""
    file_of, stored = recordings.files_of_recordings(study), defaultdict(set)
    for entry in entries:
        stored[file_of[entry.id]].add((entry.imported_as or entry.label).key)
    return {sha256: keys for sha256, keys in stored.items() if len(keys) > 1} | recordings.people_in_files(study)


def _text_of(study: Study, sha256: str) -> str:
    with suppress(Refused, OSError):
        return open_source("", (study.originals / sha256).read_bytes()).flat_text
    return ""


def _rewritten(study: Study, sha256: str, found: Plan) -> bytes | None:
    """A shared file without this person. None where its rows cannot be told apart: the others keep their samples."""
    keys, digests = found.keys, {entry.digest for entry in found.entries}

    def is_theirs(recording: Recording) -> bool:
        """Rows under their ID stay only if they are stored as somebody else's."""
        digest = recording.signal.digest()
        return digest in digests or (recording.label.key in keys and not recordings.with_digest(study, digest))

    with suppress(Refused, OSError):
        data = (study.originals / sha256).read_bytes()
        contents = read_file("", data, outcomes.answers(study))[1]
        theirs = [recording.rows for recording in contents.recordings if is_theirs(recording)]
        # An earlier erasure joined a workbook's sheets, so a row may now stand under another sheet's headings.
        listed = keys & recordings.people_in_files(study).get(sha256, set())
        lost = contents.participant_rows and listed - {key for key, _ in contents.participant_rows}
        if not lost and all(recording.rows for recording in contents.recordings):
            rows = [*filter(None, theirs), *(rows for key, rows in contents.participant_rows if key in keys)]
            return without_rows(open_source("", data), rows, erasure.mention_in_free_text(found.names), ERASED)
    return None


def _erase_files(study: Study, found: Plan) -> None:
    keys, mention = found.keys, erasure.mention_in_free_text(found.names)
    for sha256 in (sha256 for sha256, shared in found.files.items() if shared):
        recordings.replace_file(study, sha256, _rewritten(study, sha256, found) or _NO_ORIGINAL, keys)
    for entry in found.entries:
        recordings.remove(study, entry.id)
    for sha256 in (sha256 for sha256, shared in found.files.items() if not shared):
        recordings.remove_file(study, sha256)

    def relabelled(stored: Entry, current: Entry) -> Entry:
        misfiled = stored.label.key in keys
        label = replace(stored.label, participant=current.label.participant, group=None) if misfiled else stored.label
        label = replace(label, trial=mention.sub(ERASED, label.trial))  # A trial of sway may bear its file's name.
        return replace(
            stored,
            label=label,
            path=(erasure.mention_of(found.names) if misfiled else mention).sub(ERASED, stored.path),
        )

    recordings.rewrite_lines(study, relabelled)


def _former_keys(study: Study, found: Plan) -> set[str]:
    """What the person was filed under before a correction or a sheet named them, unless it is somebody else's ID."""
    keys = {label.key for e in found.entries for label in (e.imported_as or e.label, label_from_path(e.path))}
    keys |= set(filter(erasure.mention_in_free_text(found.names).search, audit.subjects(study)))
    return keys - participants.everyone(study).keys()


def _erase_outcomes(study: Study, found: Plan, trial_names: set[str]) -> None:
    """With them go the files that wait for an answer."""
    mention, free_text = erasure.mention_of(found.names), erasure.mention_in_free_text(found.names)
    waiting = (outcome.sha256 for outcome in outcomes.needing_attention(study))
    files = {*found.files, *(sha256 for sha256 in waiting if sha256 and free_text.search(_text_of(study, sha256)))}

    def is_theirs(outcome: Outcome) -> bool:
        row = trials.row_of(study, outcome.path) if trial_names else None
        named = mention.search(f"{outcome.path} {outcome.reason}") or (row and row.name.casefold() in trial_names)
        return outcome.sha256 in files or bool(named)

    outcomes.delete(study, is_theirs)


def erase(study: Study, key: str) -> None:
    """The catalogue changes in one transaction. If the purge after it is interrupted, the next opening ends it."""
    with study.transaction():
        found = plan(study, key)
        if not found.person.withdrawn:
            raise Refused("Stop using this participant first. Erasing is a separate step, and cannot be undone.")
        if jobs.active(study):
            raise Refused("An import or analysis is running. Let it finish or cancel it, then erase.")
        keys, mention = found.keys, erasure.mention_of(found.names)
        free_text = erasure.mention_in_free_text(found.names)
        trial_names = trials.names_of(study, keys, found.entries)
        erasure.remember(study, [*keys, *trial_names, *(entry.digest for entry in found.entries)])
        for stored in found.results:
            results.delete(study, stored.id)
        _erase_outcomes(study, found, trial_names)
        _erase_files(study, found)
        corrections.erase(study, keys, [entry.id for entry in found.entries], mention, free_text, ERASED)
        participants.erase(study, keys, free_text, ERASED)
        trials.erase(study, trial_names, free_text, ERASED)
        every_key = keys | _former_keys(study, found)
        notes.erase(study, every_key, free_text, ERASED)
        references.erase(study, free_text)
        audit.record(study, "erasure", f"Erased a participant with {count(len(found.entries), 'recording')}", [key])
        audit.erase(study, every_key)
        jobs.delete_all(study)
        uploads.discard_all(study)
    erasure.purge(study)
