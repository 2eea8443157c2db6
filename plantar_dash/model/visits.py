"""What a sheet says of one visit, which a person keeps in further columns such as "Visit 2: Weight (kg)"."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import PLAUSIBLE, Participant

MAY_CHANGE = ("age_years", "height_cm", "weight_kg", "risk_category", "ulcer_history", "amputation")
_DETAILS = {SHEET_ROLES[detail]: detail for detail in MAY_CHANGE}
_HEADING = re.compile(r"Visit (\d+): (.+)")


def visit_heading(number: int, heading: str) -> str:
    return f"Visit {number}: {heading}"


def without_visit(heading: str) -> str:
    match = _HEADING.fullmatch(heading)
    return match[2] if match else heading


def by_heading(person: Participant) -> dict[str, dict[int, str]]:
    """Each column's texts, by the visit's number."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    for heading, text in person.other.items():
        if match := _HEADING.fullmatch(heading):
            texts[match[2]][int(match[1])] = text
    return texts


def sessions_of(person: Participant) -> set[str]:
    return {str(number) for texts in by_heading(person).values() for number in texts}


def _value(detail: str, text: str) -> str | float | None:
    """None for what is no such measure: a sheet may have its own column under a visit's heading."""
    if detail not in PLAUSIBLE:
        return text
    least, most, _ = PLAUSIBLE[detail]
    if not re.fullmatch(r"\d+(\.\d+)?", text) or not least <= float(text) <= most:
        return None
    return int(float(text)) if detail == "risk_category" else float(text)


def at_session(person: Participant, session: str) -> Participant:
    """With the values of the visit that has the session's number, and otherwise with the latest."""
    by_visit = by_heading(person)
    if not (by_visit and session.isdecimal()):
        return person
    number = int(session)
    details: dict[str, Any] = {}
    other = {}
    for heading, texts in by_visit.items():
        if number not in texts:
            continue
        if detail := _DETAILS.get(heading):
            values = {visit: _value(detail, text) for visit, text in texts.items()}
            # A value that no visit has comes from staff or a later sheet, and corrects the latest.
            is_corrected = number == max(values) and getattr(person, detail) not in values.values()
            if values[number] is not None and not is_corrected:
                details[detail] = values[number]
        elif heading in person.other:
            other[heading] = texts[number]
    return replace(person, **details, other=person.other | other)
