"""Holding back the columns of sheets that could identify somebody, and admitting them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from plantar_dash.model.columns import (
    FreeColumn,
    column_key,
    free_columns,
    held_back_notes,
    is_among,
    people_with,
    person_without,
    trial_without,
    trials_with,
)
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.readers import SHEET_FORMATS, read_with_any_answers
from plantar_dash.readers.source import Contents
from plantar_dash.readers.table import tidy
from plantar_dash.study import audit, columns, outcomes, participants, recordings, stored_files, trials
from plantar_dash.study.columns import Ruling
from plantar_dash.study.store import Study

BY_STAFF = "staff chose so"


@dataclass(frozen=True)
class ColumnStatus:
    """`people` have a value that is shown. A column can be held back for one sheet and shown for another."""

    heading: str
    people: int
    ruling: Ruling | None

    @property
    def is_held_back(self) -> bool:
        return self.ruling is not None and self.ruling.state != "admitted"


def _stored_columns(study: Study) -> list[FreeColumn]:
    return free_columns(participants.listed(study).values(), trials.listed(study))


def statuses(study: Study) -> dict[str, ColumnStatus]:
    """Every free column that the study has met, by key."""
    rulings = columns.rulings(study)
    hidden = columns.hidden_keys(study)
    found = {key: ColumnStatus(ruling.heading, 0, ruling) for key, ruling in rulings.items()}
    for column in _stored_columns(study):
        if not is_among(column.heading, hidden):
            people = len({key for key, _ in column.cells})
            found[column.key] = ColumnStatus(column.heading, people, rulings.get(column.key))
    return dict(sorted(found.items()))


def _fits_stored(column: FreeColumn, stored: list[FreeColumn]) -> bool:
    """A sheet of one new person may repeat a label that many in the study share."""
    known = {cell for one in stored if one.key == column.key for cell in one.cells}
    return bool(known) and not replace(column, cells=column.cells | known).reason_to_hold_back


def screened(study: Study, contents: Contents) -> Contents:
    """A sheet as this study takes it. Columns that are newly held back are noted for staff."""
    if not contents.participants:
        return contents
    rulings = columns.rulings(study)
    hidden = columns.hidden_keys(study)
    stored = _stored_columns(study) if contents.held_back else []
    held = [column for column in free_columns(contents.participants, contents.trials) if column.key in hidden]
    people = [person_without(person, hidden) for person in contents.participants]
    rows = [trial_without(row, hidden) for row in contents.trials]
    for column in contents.held_back:
        ruling = rulings.get(column.key)
        is_admitted = ruling is not None and ruling.state == "admitted"
        if is_admitted or (column.key not in hidden and _fits_stored(column, stored)):
            people = people_with(people, column)
            rows = trials_with(rows, column)
            continue
        held.append(column)
        if ruling is None:
            columns.rule(study, Ruling(column.heading, "held", column.reason_to_hold_back))
    other_notes = [note for note in contents.notes if note not in held_back_notes(contents.held_back)]
    notes = (*held_back_notes(held), *other_notes)
    return replace(contents, participants=tuple(people), trials=tuple(rows), held_back=tuple(held), notes=notes)


def _stored_sheet(study: Study, sha256: str, listed: Container[str]) -> Contents | None:
    """None if it is damaged, or if an erasure has rewritten it so that it no longer reads as it did."""
    try:
        contents = read_with_any_answers("", stored_files.original(study, sha256), outcomes.answers(study))
    except Refused:
        return None
    keys = [key for key, _ in contents.participant_rows]
    return contents if keys and all(key in listed for key in keys) else None


def _stored_sheets(study: Study) -> list[Contents | None]:
    """In the order of import, in which a later sheet overrides an earlier one."""
    listed = recordings.people_in_files(study)
    files = study.rows("SELECT sha256, format FROM files ORDER BY imported_at, rowid")
    return [_stored_sheet(study, sha256, listed.get(sha256, ())) for sha256, kind in files if kind in SHEET_FORMATS]


def _columns_of(sheet: Contents) -> list[FreeColumn]:
    return [*free_columns(sheet.participants, sheet.trials), *sheet.held_back]


def _fill_from_originals(study: Study, key: str) -> int:
    """Only people and trials that the study still has are filled in. Returns how many sheets could not be read."""
    people = list(participants.listed(study).values())
    rows = trials.listed(study)
    sheets = _stored_sheets(study)
    for sheet in filter(None, sheets):
        for column in _columns_of(sheet):
            if column.key == key or (is_among(column.heading, {key}) and not column.reason_to_hold_back):
                people = people_with(people, column)
                rows = trials_with(rows, column)
    participants.merge(study, people)
    trials.merge(study, rows)
    return sheets.count(None)


def _status(study: Study, heading: str) -> ColumnStatus:
    heading = tidy(heading)
    return statuses(study).get(column_key(heading), ColumnStatus(heading, 0, None))


def admit(study: Study, heading: str) -> str:
    """For the stored sheets and for later ones. Returns what was done, in words."""
    with study.transaction():
        status = _status(study, heading)
        words = f"Admitted the column “{status.heading}”"
        if status.ruling and not status.is_held_back:
            return f"{words}."
        columns.rule(study, Ruling(status.heading, "admitted", None))
        unread = _fill_from_originals(study, column_key(status.heading))
        audit.record(study, "correction", words)
    if unread:
        return f"{words}. {count(unread, 'stored sheet')} could not be read again; import your own copy once more."
    return f"{words}."


def hold_back(study: Study, heading: str) -> str:
    """Hide a column everywhere, stored results included, and leave it out of later sheets. Nothing is deleted."""
    with study.transaction():
        status = _status(study, heading)
        words = f"Held back the column “{status.heading}”"
        if column_key(status.heading) not in columns.hidden_keys(study):
            columns.rule(study, Ruling(status.heading, "hidden", BY_STAFF))
            audit.record(study, "correction", words)
    return f"{words}."


def in_no_sheet(study: Study, headings: Iterable[str]) -> list[str]:
    """Those of the headings under which no sheet has a value: a slip in typing, most likely."""
    missing = {column_key(tidy(heading)): heading for heading in headings}
    for sheet in _stored_sheets(study) if missing else ():
        for column in _columns_of(sheet) if sheet else ():
            missing.pop(column.key, None)
    return list(missing.values())
