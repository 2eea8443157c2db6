"""Corrections to recordings and participants. Each is checked, logged and can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from plantar_dash.model.arrays import field_values, fingerprint, from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import PLAUSIBLE, Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, listing
from plantar_dash.numerics.steps import step_at, steps_of
from plantar_dash.pipeline.companions import changes_along
from plantar_dash.pipeline.describing import reassess
from plantar_dash.study import belongings, corrections, dates, erasure, participants, recordings
from plantar_dash.study.corrections import PARTICIPANT, RECORDING
from plantar_dash.study.store import Study

_FIELD_WORDS = {
    "episodes_s": "episode limits",
    "faulty": "faulty sensors",
    "amputated": "amputated regions",
    "mask": "region mask",
    "loops": "drawn outlines",
    "assigned": "regions' sensors",
    "other": "other details",
    "age_years": "age",
    "height_cm": "height",
    "weight_kg": "weight",
}


def require_entry(study: Study, entry_id: int) -> Entry:
    if entry := recordings.entry(study, entry_id):
        return entry
    raise Refused("This recording is no longer in the study. Choose another.")


def current_fields(entry: Entry) -> dict[str, Any]:
    return (
        {name: getattr(entry.label, name) for name in recordings.LABEL_FIELDS}
        | field_values(entry.marks)
        | {"activity": entry.stated_activity, "seeds": entry.seeds, "loops": entry.loops}
    )


def version_of(record: Entry | Participant) -> str:
    """What a form was drawn from."""
    return fingerprint(current_fields(record) if isinstance(record, Entry) else record)


def require_unchanged(record: Entry | Participant, seen: str | None) -> None:
    if seen is not None and seen != version_of(record):
        raise Refused(
            "Somebody has changed this since you opened it, so nothing was saved. Reload the page to see how."
        )


def _words(before: Mapping[str, Any], changes: Mapping[str, Any]) -> str:
    def one(name: str, value: Any) -> str:
        if name == "excluded":
            return f"excluded ({value})" if value else "included again"
        if name == "withdrawn":
            return "stopped using" if value else "used again"
        if name == "activity":
            return f"activity set to {value}" if value else "activity as found again"
        title = _FIELD_WORDS.get(name, name.replace("_", " "))
        if isinstance(value or before[name], str | int | float):
            shown = (
                "not recorded" if v in (None, "") else f"{v:g}" if isinstance(v, float) else v
                for v in (before[name], value)
            )
            return "{} from {} to {}".format(title, *shown)
        return f"{title} changed"

    return listing(one(name, value) for name, value in changes.items())


def _differing(before: Mapping[str, Any], wanted: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in wanted.items()
        if value != before[name] and to_json(value) != to_json(before[name])
    }


def _stored_entries(study: Study, entry_ids: list[int]) -> list[Entry]:
    return [entry for entry_id in entry_ids if (entry := recordings.entry(study, entry_id))]


def require_free_places(study: Study, moved: Sequence[Entry]) -> None:
    for participant in {entry.label.key for entry in moved}:
        for entry, other in product(moved, recordings.of_participant(study, participant)):
            if other.id != entry.id and (other.label.slot, other.set) == (entry.label.slot, entry.set):
                raise Refused(
                    f"{entry.title} is already taken by {other.shown_path}. Swap left and right or the two people, "
                    "or give this recording another session or trial."
                )


def _settle(study: Study, entry_ids: list[int]) -> None:
    """Split and judge the corrected recordings anew, and check them against the others. Raising rolls all back."""
    for entry in _stored_entries(study, entry_ids):
        reassess(study, entry)
    require_free_places(study, _stored_entries(study, entry_ids))


def _check_limits(study: Study, entry: Entry, spans_s: Sequence[tuple[float, float]], noun: str) -> None:
    """An end may lie a little past the last sample, since people round it."""
    time_s = recordings.signal(study, entry.id).time_s
    latest_end_s = entry.duration_s + max(1.0, 2 * entry.duration_s / entry.samples)
    for start_s, end_s in spans_s:
        span = f"The {noun} from {start_s:g} to {end_s:g} s"
        if not start_s < end_s:
            raise Refused(f"{span} must end after it starts.")
        if start_s < 0 or start_s >= entry.duration_s or end_s > latest_end_s:
            raise Refused(f"{span} must lie within the recording, which lasts {entry.duration_s:.5g} s.")
        if not ((time_s >= start_s) & (time_s <= end_s)).any():
            raise Refused(f"{span} holds no sample. Widen it or leave it out.")
    if any(earlier[1] > later[0] for earlier, later in pairwise(spans_s)):
        raise Refused(f"The {noun}s must be in order, and no two may overlap.")


def _check(study: Study, entry: Entry, changes: Mapping[str, Any]) -> None:
    for name in ("participant", "session"):
        if name in changes and not changes[name]:
            raise Refused(f"The {name} cannot be empty.")
    key = participant_key(changes.get("participant", entry.label.key))
    if "participant" in changes and erasure.recognise(study, key):
        raise Refused("That participant has been erased, so nothing can be filed under their ID.")
    if changes.get("date"):
        dates.require_possible(study, key, changes["date"])
    if changes.get("bouts"):
        _check_limits(study, entry, [(bout.start_s, bout.end_s) for bout in changes["bouts"]], "bout")
    if changes.get("episodes_s"):
        _check_limits(study, entry, changes["episodes_s"], "episode")


def correct_recording(
    study: Study, entry_id: int, wanted: Mapping[str, Any], reason: str = "", seen: str | None = None
) -> bool:
    """`wanted` has any of `current_fields`, and `seen` is the user's `version_of` it. True if anything changed."""
    with study.transaction():
        entry = require_entry(study, entry_id)
        require_unchanged(entry, seen)
        before = current_fields(entry)
        if not (changes := _differing(before, wanted)):
            return False
        _check(study, entry, changes)
        along = changes_along(study, entry, changes)
        words = f"{entry.title}: {_words(before, changes)}"
        if along:
            words += f", with {count(len(along), 'more recording')} made with it"
        corrections.apply(
            study, RECORDING, {entry_id: changes} | along, subject=entry.label.participant, words=words, reason=reason
        )
        _settle(study, [entry_id, *along])
        belongings.follow(study, entry.label.key, participant_key(changes.get("participant", entry.label.key)))
    return True


def switch_step(study: Study, entry_id: int, moment_s: float, *, counts: bool) -> None:
    """Make the step that is under way at this moment count, or leave it out."""
    signal = recordings.signal(study, entry_id)
    with study.transaction():
        entry = require_entry(study, entry_id)
        unswitched = replace(entry, marks=replace(entry.marks, steps=()))
        by_rule = steps_of(signal, unswitched, recordings.layout(study, entry.layout_key)).all
        index = step_at(by_rule, signal.time_s, moment_s)
        if index is None:
            raise Refused("There is no step at that time any more. Reload the page to see the present ones.")
        step = by_rule[index]
        choices = [choice for choice in entry.marks.steps if step_at([step], signal.time_s, choice[0]) is None]
        if counts != step.counts:
            choices.append((moment_s, counts))
        wanted = tuple(sorted(choices))
        if wanted == entry.marks.steps:
            return
        words = f"{entry.title}: step at {signal.time_s[step.start]:.1f} s {'counted' if counts else 'left out'}"
        changes = {entry_id: {"steps": wanted}}
        corrections.apply(study, RECORDING, changes, subject=entry.label.participant, words=words, reason="")


def confirm_side(study: Study, entry_id: int, seen: str | None = None) -> None:
    """Staff vouch for a side that was detected from the footprint."""
    with study.transaction():
        require_unchanged(entry := require_entry(study, entry_id), seen)
        changes = {entry_id: {"side": entry.label.side}}
        words = f"{entry.title}: side confirmed"
        corrections.apply(study, RECORDING, changes, subject=entry.label.participant, words=words, reason="")


def swap_sides(study: Study, entry_id: int, reason: str = "", seen: str | None = None) -> None:
    """This foot and its partner, in one correction."""
    with study.transaction():
        entry = require_entry(study, entry_id)
        require_unchanged(entry, seen)
        if entry.label.side is None:
            raise Refused("This recording has no side yet. Choose one instead.")
        own = recordings.of_participant(study, entry.label.participant)
        pair = [
            e
            for e in own
            if e.label.side
            and e.kind == entry.kind
            and (e.label.slot[:-1], e.set.device) == (entry.label.slot[:-1], entry.set.device)
        ]
        changes = {e.id: {"side": "left" if e.label.side == "right" else "right"} for e in pair}
        words = f"{entry.label.participant}, session {entry.label.session}: left and right swapped"
        corrections.apply(study, RECORDING, changes, subject=entry.label.participant, words=words, reason=reason)
        _settle(study, list(changes))


def require_person(study: Study, key: str) -> Participant:
    if person := participants.everyone(study).get(key):
        return person
    raise Refused("This participant is no longer in the study. Choose another under Participants.")


def correct_participant(
    study: Study, key: str, wanted: Mapping[str, Any], reason: str = "", seen: str | None = None
) -> bool:
    """A correction outranks the sheet, also one that is imported later."""
    with study.transaction():
        person = require_person(study, key)
        require_unchanged(person, seen)
        if not (changes := _differing(field_values(person), wanted)):
            return False
        for name, (least, most, meaning) in PLAUSIBLE.items():
            if changes.get(name) is not None and not least <= changes[name] <= most:
                raise Refused(f"{changes[name]:g} is not {meaning}. Correct it or leave it empty.")
        words = f"{person.id}: {_words(field_values(person), changes)}"
        corrections.apply(study, PARTICIPANT, {key: changes}, subject=person.id, words=words, reason=reason)
    return True


def undo(study: Study, correction_id: int) -> None:
    with study.transaction():
        undone = corrections.undo(study, correction_id)
        _settle(study, list({int(change.key) for change in undone.changes if change.kind == RECORDING}))
        moves = {
            (participant_key(from_json(change.after, str)), entry.label.key)
            for change in undone.changes
            if change.field == "participant" and change.after and (entry := recordings.entry(study, int(change.key)))
        }
        for old_key, new_key in moves:
            if (new_key, old_key) not in moves:  # In a swap of two people, nothing else had moved.
                belongings.follow(study, old_key, new_key)
