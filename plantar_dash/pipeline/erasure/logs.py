"""Erasing a person from the logs of corrections and of imports. Other people's lines stay, and can still be undone."""

import re
from collections import defaultdict
from dataclasses import replace

import msgspec

from plantar_dash.model.arrays import to_json
from plantar_dash.model.file_names import file_name
from plantar_dash.model.outcome import Outcome, Status
from plantar_dash.model.participant import participant_key
from plantar_dash.pipeline.erasure.identity import Identity
from plantar_dash.pipeline.file_parts import owner_of_path
from plantar_dash.study import corrections, outcomes, recordings, results
from plantar_dash.study.blanking import ERASED, Blanker
from plantar_dash.study.corrections import PARTICIPANT, Change, Correction
from plantar_dash.study.store import Study

_PLAIN_REASONS: dict[Status, str] = {
    "imported": "Imported.",
    "duplicate": "The study already had these samples.",
    "needs-input": "This file waited for an answer.",
}
_MOVED = re.compile(r"(participant from )(.+?)( to )(.+?)(?=$|, | and )")


def _is_theirs(change: Change, who: Identity) -> bool:
    if change.kind == PARTICIPANT:
        return change.key in who.keys
    return who.owners.get(int(change.key)) in who.keys


def _blanked_change(change: Change, who: Identity, blanker: Blanker) -> Change:
    """An undo must never file a recording under the erased ID, so that becomes the present owner's."""

    def blanked(value: str | None) -> str | None:
        if value is None:
            return None
        if change.field == "participant" and participant_key(msgspec.json.decode(value)) in who.keys:
            return to_json(who.other_ids.get(who.owners.get(int(change.key), ""), ERASED))
        return blanker.json(change.field, value)

    return replace(change, before=blanked(change.before), after=blanked(change.after))


def _blanked_correction(correction: Correction, changes: list[Change], who: Identity, blanker: Blanker) -> Correction:
    """The ID is known to stand at the start of the words and in a move, even where it is a short number."""

    def name(text: str) -> str:
        return ERASED if participant_key(text) in who.keys else text

    subject = name(correction.subject)
    rest = correction.words.removeprefix(correction.subject)
    rest = _MOVED.sub(lambda moved: moved[1] + name(moved[2]) + moved[3] + name(moved[4]), rest)
    return replace(
        correction,
        subject=subject,
        words=subject + blanker.text(rest),
        reason=blanker.text(correction.reason),
        changes=[_blanked_change(change, who, blanker) for change in changes],
    )


def erase_corrections(study: Study, who: Identity, blanker: Blanker) -> None:
    for correction in corrections.log(study):
        others = [change for change in correction.changes if not _is_theirs(change, who)]
        if not others:
            corrections.delete(study, correction)
        elif (blanked := _blanked_correction(correction, others, who, blanker)) != correction:
            corrections.rewrite(study, blanked)


def own_outcomes(study: Study, who: Identity, own_files: set[str]) -> list[Outcome]:
    """Those of files that held nobody's data but theirs."""
    file_of = recordings.files_of_recordings(study)
    stored = set(file_of.values()) | set(recordings.people_in_files(study))
    owner_of = {results.recording_source(entry_id): key for entry_id, key in who.owners.items()}
    owners_by_file_name = defaultdict(set)
    for entry in recordings.entries(study, None):
        owners_by_file_name[f"Same samples as {file_name(entry.shown_path)}."].add(entry.label.key)

    def people_in(outcome: Outcome) -> set[str]:
        if outcome.status == "duplicate":  # Whoever has those samples now. Before format 3, only the reason said.
            twins = {owner_of[source] for source in outcome.quoted if source in owner_of}
            if twins := twins or owners_by_file_name[outcome.reason]:
                return twins
        return set(outcome.people) or {owner_of_path(study, outcome.path)}

    return [
        outcome
        for outcome in outcomes.everything(study)
        if (outcome.sha256 in own_files if outcome.sha256 in stored else people_in(outcome) <= who.keys)
    ]


def blanked_outcome(outcome: Outcome, sources: set[str], blanker: Blanker) -> Outcome:
    """Somebody else's outcome. A reason that quotes any of `sources` is replaced whole."""
    reason = blanker.text(outcome.reason)
    quoted = outcome.quoted
    if sources.intersection(quoted):
        reason = _PLAIN_REASONS.get(outcome.status, reason)
        quoted = tuple(source for source in quoted if source not in blanker.keys)
    return replace(
        outcome,
        path=blanker.path(outcome.path),
        reason=reason,
        people=tuple(key for key in outcome.people if key not in blanker.keys),
        quoted=quoted,
    )
