"""The recordings and participants that the API's analyses take."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import pandas as pd

from plantar_dash.api import checks
from plantar_dash.api.frames import frame, with_sheet_columns
from plantar_dash.model.errors import Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import reason_left_out, set_described_by
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study import outcomes, participants
from plantar_dash.study.store import Study

_LABEL_COLUMNS = ["participant", "session", "trial", "side", "date", "footwear"]
_RECORDING_COLUMNS = [*_LABEL_COLUMNS, "set", "unit", "duration_s", "samples", "file", "path", "reason"]
_FILE_COLUMNS = ["file", "path", "status", "reason", "question", "options"]


def members_in_use(study: Study) -> list[Member]:
    return [member for member in roster(study) if not member.person.withdrawn]


def entries_in_use(study: Study) -> list[Entry]:
    """Of everybody who has not withdrawn."""
    return [entry for member in members_in_use(study) for entry in member.recordings]


def unread_outcomes(study: Study) -> list[Outcome]:
    """The files that were refused or wait for an answer, except those of people who have withdrawn."""
    withdrawn = set(participants.withdrawn_keys(study))
    return [one for one in outcomes.needing_attention(study) if not (one.people and withdrawn.issuperset(one.people))]


def _files_frame(files: Sequence[Outcome]) -> pd.DataFrame:
    records = [
        {
            "file": one.file,
            "path": one.path,
            "status": one.status,
            "reason": one.reason,
            "question": one.question.key if one.question else None,
            "options": one.question.options if one.question else None,
        }
        for one in files
    ]
    return frame(records, _FILE_COLUMNS)


def _recording_record(entry: Entry) -> dict[str, object]:
    label = {name: getattr(entry.label, name) for name in _LABEL_COLUMNS}
    return label | {
        "set": "; ".join(str(part.set) for part in entry.parts),
        "unit": entry.unit,
        "duration_s": entry.duration_s,
        "samples": entry.samples,
        "file": entry.file,
        "path": entry.shown_path,
        "reason": reason_left_out(entry),
    }


def _participant_record(person: Participant) -> dict[str, object]:
    details = {name: value for name, value in asdict(person).items() if name not in ("id", "withdrawn", "other")}
    return {"participant": person.id, **details, "bmi_kg_m2": person.bmi}


class Dataset:
    """Recordings and their participants, from `read` or `open_study`.

    That of a study follows the study: each table and each analysis takes it as it is at that moment.
    People who have withdrawn are in none of them.
    """

    def __init__(self, current_study: Callable[[], Study], files: Sequence[Outcome] = ()) -> None:
        self._current_study = current_study
        self._files = files

    @property
    def recordings(self) -> pd.DataFrame:
        """One row per foot, thermogram or trial. `reason` says why analyses leave it out, if they do."""
        return frame(map(_recording_record, entries_in_use(self._current_study())), _RECORDING_COLUMNS)

    @property
    def participants(self) -> pd.DataFrame:
        """One row per person, with the columns of the participant sheets that are not held back."""
        people = [member.person for member in members_in_use(self._current_study())]
        columns = list(_participant_record(Participant("")))
        table = frame(map(_participant_record, people), columns)
        return with_sheet_columns(table, [person.other for person in people])

    @property
    def files(self) -> pd.DataFrame:
        """What became of each file that `read` was given, with any notes in `reason`. A study has no rows here."""
        return _files_frame(self._files)

    @property
    def unread(self) -> pd.DataFrame:
        """The files that were refused or wait for an answer. `question` and `options` are for `read`'s `answers`."""
        return _files_frame(unread_outcomes(self._current_study()))

    def __repr__(self) -> str:
        study = self._current_study()
        entries = entries_in_use(study)
        people = {entry.label.key for entry in entries}
        words = f"{count(len(entries), 'recording')} of {count(len(people), 'person')}"
        if any(entry.set.synthetic for entry in entries):
            words += "; has synthetic data"
        if unread := unread_outcomes(study):
            words += f"; {count(len(unread), 'file')} not read (see .unread)"
        return f"<Dataset: {words}>"


def study_of(feet: object) -> Study:
    if not isinstance(feet, Dataset):
        raise checks.invalid("feet", "what plantar_dash.read or plantar_dash.open_study returns", feet)
    return feet._current_study()


def chosen_set(study: Study, words: str | None, sets: list[tuple[RecordingSet, int]]) -> RecordingSet | None:
    """For the parameter `recording_set`. With None the analysis takes the largest, or says that there is none."""
    if words is None or not sets:
        return None
    try:
        return set_described_by(study, checks.text("recording_set", words), sets)
    except Refused:
        names = ", ".join(repr(str(one)) for one, _ in sets)
        raise checks.invalid("recording_set", f"words that pick out one of {names}", words) from None
