"""What a study holds, and what in it needs attention."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.study import outcomes, participants, recordings
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import group_names, reason_left_out, sets_by_size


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


def overview(study: Study) -> Overview:
    entries = [entry for entry in recordings.entries(study, None) if entry.kind != "thermogram part"]
    feet = [entry for entry in entries if entry.kind == "pressure"]
    people, on_sheet = participants.recorded(study, entries), participants.sheet_rows(study, entries)
    sizes = Counter(person.group for person in people.values())
    sessions, by_digest = defaultdict(list), defaultdict(list)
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
        sum(entry.duration_s for entry in feet) / 3600,
        {group: sizes[group] for group in group_names(people)},
        sets_by_size(entries),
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
