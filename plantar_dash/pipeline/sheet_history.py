"""Taking back what a sheet said, by going through the stored sheets once with it and once without it.

The originals are the only record, so there is no second copy of anybody's details to erase.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from plantar_dash.model.arrays import field_values, to_json
from plantar_dash.model.clinic import Event
from plantar_dash.model.columns import people_with, trials_with
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.sway import TrialRow
from plantar_dash.model.wording import count
from plantar_dash.pipeline import columns, stored_readings
from plantar_dash.readers.source import Contents
from plantar_dash.study import belongings, events, outcomes, participants, recordings, trials
from plantar_dash.study.store import Study

Row = TypeVar("Row", Participant, TrialRow)
# Each import of a sheet, in order, with what it holds. None stands for a sheet that can no longer be read.
History = list[tuple[Outcome, Contents | None]]


@dataclass(frozen=True)
class SheetChanges:
    """`people` are the keys of those whose details changed, and who are still listed."""

    people: set[str]
    trials: int
    ulcers: int
    unread_sheets: int

    @property
    def lines(self) -> list[str]:
        said = [
            (len(self.people), f"the details of {count(len(self.people), 'participant')}"),
            (self.trials, f"the rows of {count(self.trials, 'listed trial')}"),
            (self.ulcers, count(self.ulcers, "previous ulcer")),
        ]
        return [words for number, words in said if number]


def _event_ids(study: Study) -> dict[int, str]:
    return dict(study.rows("SELECT id, participant FROM events"))


def merge_ulcers(study: Study, listed: Sequence[Event]) -> tuple[int, tuple[int, ...]]:
    """How many are new or more complete, and the ids of those that only this sheet knows of."""
    if not listed:
        return 0, ()
    before = _event_ids(study)
    changed = events.merge(study, listed)
    after = _event_ids(study)
    # One that completes an earlier entry stands for that too, and must outlive the sheet.
    completed = {participants.number_of(before[event_id]) for event_id in before.keys() - after.keys()}
    new_ids = sorted(after.keys() - before.keys())
    return changed, tuple(one for one in new_ids if participants.number_of(after[one]) not in completed)


def history(study: Study) -> History:
    found: History = []
    for file in stored_readings.by_hash(study).values():
        if file.is_sheet:
            parsed = stored_readings.as_read(study, file)
            is_sheet = not parsed.problem and parsed.contents.participants
            found += [(outcome, parsed.contents if is_sheet else None) for outcome in file.imports]
    return sorted(found, key=lambda item: item[0].id)


def _with_held_back(sheet: Contents) -> Contents:
    people, rows = list(sheet.participants), list(sheet.trials)
    for column in sheet.held_back:
        people, rows = people_with(people, column), trials_with(rows, column)
    return replace(sheet, participants=tuple(people), trials=tuple(rows))


def _key(row: Participant | TrialRow) -> str:
    return participant_key(row.id) if isinstance(row, Participant) else row.name.casefold()


def _merged(rows: Iterable[Row]) -> dict[str, Row]:
    merged: dict[str, Row] = {}
    for row in rows:
        key = _key(row)
        merged[key] = merged[key].updated_with(row) if key in merged else row
    return merged


@dataclass(frozen=True)
class _Said(Generic[Row]):
    """What the sheets say of each key, before and after the change. `taken` is `after` without held-back columns."""

    before: dict[str, Row]
    after: dict[str, Row]
    taken: dict[str, Row]

    def applied_to(self, stored: Row, nothing: Row) -> Row:
        rows = (said.get(_key(stored), nothing) for said in (self.before, self.after, self.taken))
        return replace(stored, **_changed(field_values(stored), *map(field_values, rows)))


def _changed(
    stored: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any], taken: Mapping[str, Any]
) -> dict[str, Any]:
    """A value that the sheets do not account for came from elsewhere, and stays."""
    values = dict(stored)
    for name in {**stored, **taken}:
        if isinstance(stored.get(name), dict):
            inner = _changed(stored[name], before[name], after[name], taken[name])
            values[name] = {heading: text for heading, text in inner.items() if text is not None}
        elif stored.get(name) == before.get(name) != after.get(name):
            values[name] = taken.get(name)
    return values


def _revise_people(study: Study, keys: set[str], said: _Said[Participant]) -> set[str]:
    stored = participants.listed(study)
    of_sheets = "SELECT participant FROM sheet_people WHERE file NOT IN (SELECT file FROM recordings)"
    still_listed = {key for (key,) in study.rows(of_sheets)}  # Also by a sheet that can no longer be read.
    recorded = set(belongings.recorded_keys(study))
    changed = set()
    for key in keys:
        person = stored.get(key)
        if key not in said.after and key not in still_listed:
            study.write("DELETE FROM participants WHERE key = ?", key)
            changed |= {key} & recorded
            continue
        wanted = said.applied_to(person, Participant(person.id)) if person else said.taken.get(key)
        if wanted and wanted != person:
            study.write("INSERT OR REPLACE INTO participants VALUES (?, ?)", key, to_json(wanted))
            changed.add(key)
    return changed


def _relabel(study: Study, entries: list[Entry]) -> None:
    """A trial's label is its file's, under what the sheets now say. A withdrawn person's keep theirs."""
    withdrawn = participants.withdrawn_keys(study)
    labels = {}
    for entry in entries:
        file = stored_readings.of_recording(study, entry.id)
        if file and entry.label.key not in withdrawn:
            for described, _ in stored_readings.as_read(study, file, entry.path).feet:
                if described.digest == entry.digest:
                    labels[entry.id] = trials.labelled(study, described).label
    recordings.rewrite_lines(study, lambda line, _: replace(line, label=labels.get(line.id, line.label)))


def _revise_trials(study: Study, names: set[str], said: _Said[TrialRow]) -> int:
    if not names:
        return 0
    stored = {_key(row): row for row in trials.listed(study)}
    entries = recordings.entries(study, ["sway"])
    rows_before = [trials.row_of(study, entry.path) for entry in entries]
    changed = 0
    for name in names:
        row, wanted = stored.get(name), said.taken.get(name)
        if row and wanted:
            wanted = said.applied_to(row, row)
        if wanted:
            trials.save(study, wanted)
        elif row:
            trials.delete(study, row)
        changed += wanted != row
    _relabel(study, [e for e, row in zip(entries, rows_before, strict=True) if trials.row_of(study, e.path) != row])
    return changed


def _revise_ulcers(study: Study, taken_back: list[Outcome], after: History, new: Contents | None) -> int:
    """One that another sheet lists too is recorded again, as that sheet's."""
    before = _event_ids(study)
    owners = {belongings.delete(study, "events", one) for outcome in taken_back for one in outcome.ulcer_ids}
    for outcome, sheet in after:
        listed = [ulcer for ulcer in sheet.ulcers if sheet is new or ulcer.key in owners] if sheet else []
        if new_ids := merge_ulcers(study, listed)[1]:
            outcomes.rewrite(study, replace(outcome, ulcer_ids=(*outcome.ulcer_ids, *new_ids)))
    return abs(len(before) - len(_event_ids(study)))


def revise(study: Study, before: History, taken_back: list[Outcome], new: Contents | None = None) -> SheetChanges:
    """As if these imports had not been, or had held `new`. The list of whom each file names must be up to date."""
    ids = {outcome.id for outcome in taken_back}
    after = [(outcome, sheet) for outcome, sheet in before if outcome.id not in ids]
    if new:
        after = sorted([*after, *((outcome, new) for outcome in taken_back)], key=lambda item: item[0].id)
    concerned = [sheet for outcome, sheet in before if sheet and outcome.id in ids] + ([new] if new else [])
    keys = {_key(person) for sheet in concerned for person in sheet.participants}
    keys |= {key for outcome, _ in before if outcome.id in ids for key in outcome.people}
    names = {_key(row) for sheet in concerned for row in sheet.trials}

    versions = (
        [_with_held_back(sheet) for _, sheet in before if sheet],
        [_with_held_back(sheet) for _, sheet in after if sheet],
        [columns.screened(study, sheet) for _, sheet in after if sheet],
    )
    of_people = _Said(*(_merged(person for sheet in sheets for person in sheet.participants) for sheets in versions))
    of_trials = _Said(*(_merged(row for sheet in sheets for row in sheet.trials) for sheets in versions))
    return SheetChanges(
        people=_revise_people(study, keys, of_people),
        trials=_revise_trials(study, names, of_trials),
        ulcers=_revise_ulcers(study, taken_back, after, new),
        unread_sheets=len({outcome.sha256 for outcome, sheet in before if sheet is None}),
    )
