"""Erasing a participant: what will go, and making it go. Everything is joined to them by key."""

from dataclasses import dataclass, replace

from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline import correcting, importing
from plantar_dash.pipeline.erasure import logs, originals
from plantar_dash.pipeline.erasure.files import Examined, without_them
from plantar_dash.pipeline.erasure.identity import Identity, blanker_for, departed, identify
from plantar_dash.pipeline.roster import Member, handles
from plantar_dash.readers.encodings import misreadings
from plantar_dash.study import (
    audit,
    erasure,
    jobs,
    outcomes,
    participants,
    recordings,
    replacements,
    results,
    stored_files,
    trials,
)
from plantar_dash.study.blanking import ERASED, Blanker, blank_catalogue
from plantar_dash.study.store import Study

OUT_OF_REACH = "Downloads, backups and the files you uploaded lie outside the study; delete those yourself."


@dataclass(frozen=True)
class Plan:
    """`waiting` has every held file, whoever's it is."""

    who: Identity
    files: originals.Originals
    waiting: list[tuple[Outcome, Examined]]
    results: list[results.Stored]

    @property
    def entries(self) -> list[Entry]:
        return self.who.entries

    @property
    def own_waiting(self) -> list[Outcome]:
        return [held for held, file in self.waiting if not file.others]

    @property
    def shared_waiting(self) -> list[Outcome]:
        return [held for held, file in self.waiting if file.theirs and file.others]

    @property
    def lines(self) -> list[str]:
        """What will go, in words."""
        own = len(self.files.own)
        shared = len(self.files.shared)
        lines = [
            f"{count(len(self.entries), 'recording')}, their details, history, notes and corrections",
            count(own, "original file"),
        ]
        if shared:
            lines.append(f"their rows in {count(shared, 'shared file')}, or a whole file if it cannot be cut")
        if self.own_waiting:
            lines.append(f"waiting for an answer: {listing(held.file for held in self.own_waiting)}")
        if self.shared_waiting:
            lines.append(f"their rows in {listing(held.file for held in self.shared_waiting)}, which will still wait")
        if self.who.former_names:
            lines.append(
                f"whatever is filed under what they were called before: {listing(sorted(self.who.former_names))}"
            )
        for stored in self.results:
            if stored.name:
                lines.append(f"the reference “{stored.name}”, which is withdrawn until it is rebuilt")
        lines.append(count(len(self.results), "stored result"))
        lines.append("their ID in the audit trail and the logs")
        return lines


def departed_members(study: Study) -> list[Member]:
    """They are on no list of participants, but can still be erased."""
    handle = handles(study)
    return [Member(key, handle(key), person, []) for key, person in departed(study).items()]


def plan(study: Study, key: str) -> Plan:
    who = identify(study, key)
    return Plan(
        who,
        files=originals.find_originals(study, who),
        waiting=originals.find_waiting(study, who),
        results=results.resting_on(study, who.sources),
    )


def _blanker(study: Study, found: Plan) -> Blanker:
    paths = {entry.path for entry in recordings.entries(study, None)}
    paths |= {outcome.path for outcome in outcomes.everything(study)}
    paths |= {row.name for row in trials.listed(study)}
    waiting_ids = {part.key for _, file in found.waiting for part in file.others}
    return blanker_for(found.who, paths, waiting_ids)


def _remember(study: Study, found: Plan, trial_names: list[str]) -> None:
    """So that a later import asks before it brings them back."""
    who = found.who
    own_spellings = {spelling for name in who.names for spelling in misreadings(name)}
    marks = [*map(participant_key, who.names | (who.misread_names & own_spellings)), *trial_names]
    digests = {entry.digest for entry in who.entries if not entry.is_blank}
    digests |= {part.digest for _, file in found.waiting for part in file.theirs if part.digest}
    marks += digests - {entry.digest for entry in recordings.entries(study, None) if entry.label.key != who.key}
    # A former ID may be given to somebody else one day, and a file called `export.csv` is anybody's.
    imported_as = filter(None, (entry.imported_as for entry in who.entries))
    stated = {label.key for label in imported_as if label.identity == "stated"}
    marks += [key for key in stated & who.keys if not any(map(str.isdigit, key))]
    if participants.number_of(who.key) not in map(participants.number_of, who.other_ids):
        marks.append(erasure.row_mark(participants.number_of(who.key)))
    erasure.remember(study, marks)


def _erase_trials(study: Study, who: Identity, blanker: Blanker) -> list[str]:
    """Returns the names of their rows. A row follows its recording, whoever the sheet says it belongs to."""
    owners = {}
    for entry in recordings.entries(study, ["sway"]):
        if row := trials.row_of(study, entry.path):
            owners[row.name] = entry.label.participant
    own_names = []
    for row in trials.listed(study):
        trials.delete(study, row)
        owner = owners.get(row.name, row.participant)
        if participant_key(owner) in who.keys:
            own_names.append(row.name.casefold())
            continue
        participant = owner if participant_key(row.participant) in who.keys else row.participant
        details = blanker.field("details", row.details)
        trials.save(study, replace(row, name=blanker.path(row.name), participant=participant, details=details))
    return own_names


def _erase_recordings(study: Study, found: Plan) -> None:
    who = found.who
    for entry in who.entries:
        recordings.remove(study, entry.id)
    for sha256 in found.files.own:
        recordings.remove_file(study, sha256)
    for replaced in replacements.listed(study):
        if {replaced.key, participant_key(replaced.name)} & who.keys:
            replacements.delete(study, replaced)
            if replaced.key not in who.keys:
                replacements.add(study, replaced.recording, replaced.key, [ERASED])

    def refiled(stored: Entry, current: Entry) -> Entry:
        """What was imported under their ID and is somebody else's now."""
        if stored.label.key not in who.keys:
            return stored
        return replace(stored, label=replace(stored.label, participant=current.label.participant, group=None))

    recordings.rewrite_lines(study, refiled)


def _erase(study: Study, found: Plan) -> None:
    who = found.who
    blanker = _blanker(study, found)
    # A reason that quotes a file which was called after them must go, though that file is somebody else's.
    misnamed = [entry.id for entry in recordings.entries(study, None) if blanker.path(entry.path) != entry.path]
    sources = who.sources | set(map(results.recording_source, misnamed))

    held_ids = {held.id for held, _ in found.waiting}
    gone = [one for one in logs.own_outcomes(study, who, found.files.own) if one.id not in held_ids]
    new_hashes = originals.erase_from_originals(study, found.files, who, blanker)
    to_ask_again = {}
    for held, file in found.waiting:
        rest = without_them(study, file, blanker) if file.others else None
        if rest is None:
            gone.append(held)
        elif rest != file.data or sources.intersection(held.quoted):
            to_ask_again[held.id] = rest
    originals.discard_uploads(study, who)

    _remember(study, found, _erase_trials(study, who, blanker))
    for stored in found.results:
        results.delete(study, stored.id)
    for outcome in gone:
        outcomes.delete(study, outcome)
    logs.erase_corrections(study, who, blanker)
    _erase_recordings(study, found)
    erasure.delete_rows(study, who.keys)
    blank_catalogue(study, blanker)
    for outcome in outcomes.everything(study):
        blanked = logs.blanked_outcome(outcome, sources, blanker)
        if outcome.id in to_ask_again:
            blanked = importing.held_again(study, blanked, to_ask_again[outcome.id])
        elif outcome.sha256 in new_hashes and outcome.id not in held_ids:
            blanked = replace(blanked, sha256=new_hashes[outcome.sha256])
        if blanked != outcome:
            outcomes.rewrite(study, blanked)
    audit.record(study, "erasure", f"Erased a participant with {count(len(who.entries), 'recording')}", [who.key])
    audit.erase(study, set(who.keys))
    jobs.forget_finished(study)


def erase(study: Study, key: str) -> None:
    """The catalogue changes in one transaction. If the purge after it is interrupted, the next opening ends it."""
    with study.transaction():
        found = plan(study, key)
        if not found.who.person.withdrawn:
            raise Refused("Stop using this participant first. Erasing is a separate step, and cannot be undone.")
        if jobs.active(study):
            raise Refused("An import or analysis is running. Let it finish or cancel it, then erase.")
        stored_files.require_all_listed(study)
        _erase(study, found)
    erasure.purge(study)


def stop_using_and_erase(study: Study, key: str) -> None:
    """If the erasure is refused, they still stay out of use."""
    if key not in departed(study):
        correcting.correct_participant(study, key, {"withdrawn": True})
    erase(study, key)
