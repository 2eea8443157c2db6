"""What a study holds, and the problems with its data."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from plantar_dash.model.groups import groups_among
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry, RecordingSet, Side
from plantar_dash.pipeline.cohort import reason_left_out, sets_by_recordings
from plantar_dash.study import outcomes, participants, recordings, volunteers
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Overview:
    recordings: int
    feet: int
    people: int
    sessions: int
    hours: float
    people_by_group: dict[str, int]
    sets: list[tuple[RecordingSet, int]]
    waiting: list[Outcome]
    refused: list[Outcome]
    without_details: list[str]
    without_recordings: int
    without_side: list[Entry]
    single_feet: list[Entry]
    detected_side: list[Entry]
    flagged: list[Entry]
    unusable: list[Entry]
    withdrawn: int
    same_samples: list[tuple[str, ...]]
    first_kind: str


def _hours_recorded(feet: list[Entry]) -> float:
    """The two feet of a trial are recorded at the same time, so the longer one counts."""
    trials: dict[object, dict[Side | None, float]] = defaultdict(lambda: defaultdict(float))
    for foot in feet:
        label = foot.label
        trials[label.key, label.session, label.trial, foot.set][label.side] += foot.duration_s
    return sum(max(seconds_by_side.values()) for seconds_by_side in trials.values()) / 3600


def overview(study: Study) -> Overview:
    return study.until_changed("overview", lambda: _overview(study))


def _overview(study: Study) -> Overview:
    entries = [entry for entry in recordings.entries(study, None) if entry.kind != "thermogram part"]
    feet = [entry for entry in entries if entry.kind == "pressure"]
    everyone = participants.everyone(study)
    people = {key: everyone[key] for key in dict.fromkeys(entry.label.key for entry in entries)}
    on_sheet = participants.rows_by_key(study, set(people))
    sizes = Counter(person.group for person in people.values())
    sessions = defaultdict(list)
    by_digest = defaultdict(list)
    for entry in entries:
        sessions[entry.label.key, entry.label.session].append(entry)
    in_use = [entry for entry in entries if not reason_left_out(entry) and not people[entry.label.key].withdrawn]
    for entry in in_use:
        by_digest[entry.digest].append(entry.label.participant)
    attention = outcomes.needing_attention(study)
    return Overview(
        len(entries),
        len(feet),
        len(people),
        len(sessions),
        _hours_recorded(feet),
        {group: sizes[group] for group in groups_among(people.values(), volunteers.chosen(study)).names},
        sets_by_recordings(entries),
        [outcome for outcome in attention if outcome.question],
        [outcome for outcome in attention if not outcome.question],
        [person.id for key, person in people.items() if key not in on_sheet and person.age_years is None],
        len(participants.listed(study)) - len(on_sheet),
        [entry for entry in in_use if entry.label.side is None and entry.kind == "pressure"],
        [
            own[0]
            for own in sessions.values()
            if {foot.label.side for foot in own if foot.is_of_feet} in ({"left"}, {"right"})
        ],
        [entry for entry in in_use if entry.label.side_detected and not entry.set.synthetic],  # Nobody saw those walk.
        [entry for entry in in_use if entry.quality.flags],
        [entry for entry in entries if entry.quality.unusable and not entry.marks.excluded],
        sum(person.withdrawn for person in people.values()),
        sorted({tuple(owners) for owners in by_digest.values() if len(owners) > 1}),
        entries[0].kind if entries else "",
    )
