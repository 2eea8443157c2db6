"""What becomes of people whose recordings or sheet rows have gone, and of what rested on them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.study import (
    belongings,
    corrections,
    outcomes,
    participants,
    recordings,
    replacements,
    results,
    succession,
)
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Remaining:
    """By key, the IDs of those who are `gone`, and of those who are `kept` on the list with nothing imported."""

    gone: dict[str, str]
    kept: dict[str, str]


def note_removed(study: Study, entry: Entry, owner_key: str) -> None:
    """So that erasing its owner still finds the names that it had."""
    names = {entry.label.participant, (entry.imported_as or entry.label).participant}
    replacements.add(study, entry.id, owner_key, names)


def _hand_over(study: Study, old_key: str, new_key: str) -> None:
    belongings.follow(study, old_key, new_key)
    own = corrections.edits(study, corrections.PARTICIPANT).get(new_key, {})
    succession.pass_corrections(study, corrections.PARTICIPANT, old_key, new_key, without=own)
    study.write("UPDATE replaced SET participant = ? WHERE participant = ?", new_key, old_key)


def _forget(study: Study, keys: set[str]) -> None:
    """These lines are about people who have left the list. Only the audit trail keeps them until they are erased."""
    theirs = [one for one in replacements.listed(study) if one.key in keys]
    ids = {one.recording for one in theirs}
    for stored in results.resting_on(study, {*keys, *map(results.recording_source, ids)}):
        results.delete(study, stored.id)
    for correction in corrections.log(study):
        owners = [int(one.key) if one.kind == corrections.RECORDING else one.key for one in correction.changes]
        if all(owner in ids or owner in keys for owner in owners):
            corrections.delete(study, correction)
    for replaced in theirs:
        replacements.delete(study, replaced)
    for outcome in outcomes.everything(study):
        is_theirs = outcome.people and keys.issuperset(outcome.people)
        if is_theirs and not outcome.question and not recordings.has_file(study, str(outcome.sha256)):
            outcomes.delete(study, outcome)
        elif keys.intersection(outcome.people) and not outcome.question:
            outcomes.rewrite(study, replace(outcome, people=tuple(key for key in outcome.people if key not in keys)))


def release(study: Study, keys: set[str]) -> None:
    """Take off the list those who were kept on it only for their rows in a file that has now gone."""
    listed = participants.listed(study)
    for key in (keys & listed.keys()) - succession.keys_with_records(study):
        if listed[key] == Participant(listed[key].id):
            study.write("DELETE FROM participants WHERE key = ?", key)


def settle(study: Study, before: Mapping[str, Participant], heirs: Mapping[str, str] | None = None) -> Remaining:
    """`before` is everyone as they were. `heirs` gives the key under which somebody's recordings now are.

    Somebody stays on the list if staff have recorded anything of them, a withdrawal above all, or if a stored file
    still has their rows. Otherwise that would be lost, or out of an erasure's reach.
    """
    everyone = participants.everyone(study) if before else {}
    missing = before.keys() - everyone.keys()
    if not missing:
        return Remaining({}, {})
    spellings = {participants.number_of(key): key for key in everyone.keys() - before.keys()}  # The sheet's 7 for 007.
    passed_on = {key: spellings.get(participants.number_of(key)) or (heirs or {}).get(key) for key in missing}
    for key, heir in passed_on.items():
        if heir:
            _hand_over(study, key, heir)
    missing = {key for key in missing if not passed_on[key]}
    kept = {key: before[key].id for key in sorted(missing & succession.keys_with_records(study))}
    participants.merge(study, [Participant(name) for name in kept.values()])
    gone = {participant_key(before[key].id): before[key].id for key in sorted(missing - kept.keys())}
    _forget(study, set(gone))
    return Remaining(gone, kept)
