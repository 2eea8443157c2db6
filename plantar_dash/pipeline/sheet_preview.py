"""What a sheet would give under a mapping, in words that identify nobody: any column may have been chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plantar_dash.model.identifying import is_plain
from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.visits import MAY_CHANGE
from plantar_dash.model.wording import count
from plantar_dash.study import participants, recordings
from plantar_dash.study.store import Study

_MOST_LISTED = 4


@dataclass(frozen=True)
class DetailPreview:
    title: str
    people: int
    values: str


@dataclass(frozen=True)
class SheetPreview:
    people: int
    with_recordings: int
    details: list[DetailPreview]
    doubts: list[str]


def _values_in_words(detail: str, values: list[Any]) -> str:
    if isinstance(values[0], float):
        return " to ".join(dict.fromkeys(f"{value:g}" for value in (min(values), max(values))))
    counts = Counter(map(str, values))
    if len(counts) > _MOST_LISTED or not (detail == "sex" or all(map(is_plain, counts))):
        return count(len(counts), "different text")
    return "; ".join(f"{text}: {count(people, 'person')}" for text, people in sorted(counts.items()))


def sheet_preview(study: Study, people: Sequence[Participant]) -> SheetPreview:
    details = []
    for detail in ("group", "sex", *MAY_CHANGE):
        if values := [value for person in people if (value := getattr(person, detail)) is not None]:
            details.append(DetailPreview(SHEET_ROLES[detail], len(values), _values_in_words(detail, values)))
    recorded = {participants.number_of(entry.label.key) for entry in recordings.entries(study, None)}
    matching = sum(participants.number_of(participant_key(person.id)) in recorded for person in people)
    doubts = []
    if not any(letter.isdigit() for person in people for letter in person.id):
        doubts.append("No ID has a digit. If these are names, choose another column: every viewer sees the IDs.")
    if recorded and not matching:
        doubts.append("None of these IDs has a recording in the study yet. Check the column of IDs.")
    return SheetPreview(len(people), matching, details, doubts)
