"""Whether a date that staff type for a person can be true."""

from datetime import date

from plantar_dash.model.clinic import why_impossible
from plantar_dash.model.errors import Refused
from plantar_dash.study import participants, recordings
from plantar_dash.study.store import Study

# An age comes without its date, and may have been noted well before the first recording.
_OLDEST_AGE_NOTE_YEARS = 10


def _earliest_birth_year(study: Study, key: str, age_years: float) -> int:
    days = [entry.label.date for entry in recordings.of_participant(study, key) if entry.label.date]
    first_day = min([date.today().isoformat(), *days])
    return int(first_day[:4]) - int(age_years) - 1 - _OLDEST_AGE_NOTE_YEARS


def require_possible(study: Study, key: str, iso_date: str) -> None:
    """For something that has happened to this person, on a day or in a month or year."""
    if fault := why_impossible(iso_date):
        raise Refused(f"{iso_date} {fault}. Correct the date.")
    person = participants.everyone(study).get(key)
    if person and person.age_years and int(iso_date[:4]) < _earliest_birth_year(study, key, person.age_years):
        raise Refused(
            f"{iso_date} is before {person.id} was born, since their age is {person.age_years:g}. "
            "Correct the date, or else the age."
        )
