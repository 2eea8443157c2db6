"""Storing what a file holds, and saying what was new in it."""

from collections.abc import Mapping
from dataclasses import replace

from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry, Recording
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.pipeline import columns, sheet_history
from plantar_dash.pipeline.admitting import (
    admit,
    sources_of,
    store,
    under_present_id,
)
from plantar_dash.pipeline.describing import describe_blank
from plantar_dash.pipeline.import_wording import doubts_about, what_was_added
from plantar_dash.pipeline.parsing import ParsedFile
from plantar_dash.study import participants, recordings, trials
from plantar_dash.study.store import Study

_REPAIRED = "The study's copy of this file was damaged, and is now repaired."


def admitted(study: Study, described: Entry, answers: Mapping[str, str]) -> Entry:
    entry = trials.labelled(study, described)
    entry = under_present_id(study, entry, answers)
    return admit(study, entry, answers)


def _store_foot(study: Study, parsed: ParsedFile, entry: Entry, recording: Recording) -> Entry:
    recordings.add_file(study, str(parsed.sha256), parsed.format, parsed.data)
    entry = replace(entry, layout_key=recordings.add_layout(study, recording.layout))
    store(study, str(parsed.sha256), entry, recording.samples, parsed.read_with)
    return entry


def store_contents(study: Study, parsed: ParsedFile, answers: Mapping[str, str]) -> Outcome:
    path = parsed.item.path
    sha256 = str(parsed.sha256)
    contents = columns.screened(study, parsed.contents)
    said = []
    added = []
    repeated = []
    twins: list[Entry] = []
    new_people, changed_people = participants.merge(study, contents.participants)
    changed_trials = trials.merge(study, contents.trials)
    new_ulcers, ulcer_ids = sheet_history.merge_ulcers(study, contents.ulcers)
    # What is held back can be admitted only from the original.
    has_more = contents.held_back and not recordings.has_file(study, sha256)
    if new_people or changed_people or changed_trials or new_ulcers or has_more:
        recordings.add_file(study, sha256, parsed.format, parsed.data, {key for key, _ in contents.participant_rows})
        said.append(f"{count(len(contents.participants), 'participant')}: {new_people} new, {changed_people} updated.")
        if contents.trials:
            said.append(f"{count(len(contents.trials), 'trial')} listed.")
        if new_ulcers:
            said.append(f"{count(new_ulcers, 'previous ulcer')} recorded.")
    for described, recording in parsed.feet:
        entry = admitted(study, described, answers)
        if entry.id:
            repeated.append(entry)
            continue
        added.append(_store_foot(study, parsed, entry, recording))
        for blank in contents.blank:
            if blank.label.slot[:-1] == described.label.slot[:-1]:
                _store_foot(study, parsed, admit(study, describe_blank(blank, entry), answers), blank)
        twins += recordings.with_digest(study, entry.digest)
    if added:
        # Also those whose recordings were repeats: erasing them must find their rows in this file.
        in_file = {entry.label.key for entry, _ in parsed.feet}
        if len(in_file) > 1:
            recordings.add_file(study, sha256, parsed.format, parsed.data, in_file)
        said.append(what_was_added(added))
    if parsed.repaired:
        said.append(_REPAIRED)
    if not said:
        reason = "The study already has all these details."
        if repeated:  # Many files may have the other's bare name.
            twin = repeated[0]
            reason = f"Same samples as {twin.file if twin.path == path else twin.shown_path}."
        reason = " ".join([reason, *(contents.notes if contents.participants else ())])
        return Outcome(path, "duplicate", reason, sha256=sha256, quoted=sources_of(repeated))
    if added and added[0].kind == "sway":
        said.append(f"{duration(added[0].duration_s)} of quiet standing: {added[0].set.device}.")
    if others := {twin.label.participant for twin in twins} - {entry.label.participant for entry in added}:
        said.append(f"The samples are the same as those of {listing(sorted(others))}.")
    if repeated:
        said.append(f"Already in the study: {count(len(repeated), 'foot')}.")
    reason = " ".join([*said, *doubts_about(study, added), *contents.notes])
    is_named = len({entry.label.key for entry in added}) == 1 or others
    outcome = Outcome(path, "imported", reason, sha256=sha256, quoted=sources_of(twins) if is_named else ())
    if contents.participants:
        return replace(outcome, read_with=tuple(parsed.read_with.items()), ulcer_ids=ulcer_ids)
    return outcome
