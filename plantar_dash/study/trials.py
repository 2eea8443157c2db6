"""The rows of the sheets of trials, and how they are joined to recordings by file name."""

import re
from collections.abc import Iterable
from dataclasses import replace

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.columns import texts_without
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry, without_extension
from plantar_dash.model.sway import TrialRow
from plantar_dash.study import columns, participants, recordings
from plantar_dash.study.store import Study

# The PDS data set adds these to a trial's name for its force and its marker file.
_SIGNAL_SUFFIX = re.compile(r"[ _-]?(grf|mkr)$")


def _named(study: Study, name: str) -> TrialRow | None:
    rows = study.rows("SELECT data FROM trials WHERE name = ?", name.casefold())
    return from_json(rows[0][0], TrialRow) if rows else None


def listed(study: Study) -> list[TrialRow]:
    """This is not for showing: it has the hidden columns too."""
    return [from_json(data, TrialRow) for (data,) in study.rows("SELECT data FROM trials ORDER BY name")]


def row_of(study: Study, path: str) -> TrialRow | None:
    """The row that agrees with most of the path's end, or else the only one with that file name in any folder."""
    whole = without_extension(path).casefold()
    for parts in (name.split("/") for name in dict.fromkeys((whole, _SIGNAL_SUFFIX.sub("", whole)))):
        for start in range(len(parts)):
            if row := _named(study, "/".join(parts[start:])):
                return row
    ending = "/" + whole.rpartition("/")[2]
    rows = study.rows("SELECT data FROM trials WHERE substr(name, ?) = ?", -len(ending), ending)
    return from_json(rows[0][0], TrialRow) if len(rows) == 1 and "/" not in whole else None


def labelled(study: Study, entry: Entry) -> Entry:
    row = row_of(study, entry.path) if entry.kind == "sway" else None
    return replace(entry, label=row.applied_to(entry.label)) if row else entry


def merge(study: Study, rows: Iterable[TrialRow]) -> int:
    """Returns how many rows are new or changed. Stored trials follow them, beneath any corrections."""
    changed = 0
    for row in rows:
        before = _named(study, row.name)
        if (after := before.updated_with(row) if before else row) != before:
            save(study, after)
            changed += 1
    if changed:
        withdrawn = participants.withdrawn_keys(study)  # Another name must not bring their trials back into use.
        recordings.rewrite_lines(study, lambda line, _: line if line.label.key in withdrawn else labelled(study, line))
    return changed


def details_as_stored(study: Study, entries: Iterable[Entry]) -> dict[int, dict[str, str]]:
    """For fingerprints, which must not change when a column is hidden."""
    return {entry.id: row.details if (row := row_of(study, entry.path)) else {} for entry in entries}


def details(study: Study, entries: Iterable[Entry]) -> dict[int, dict[str, str]]:
    """Per entry, its conditions by heading; empty for one that no sheet lists."""
    hidden = columns.hidden_keys(study)
    return {entry_id: texts_without(own, hidden) for entry_id, own in details_as_stored(study, entries).items()}


def save(study: Study, row: TrialRow) -> None:
    values = (row.name.casefold(), participant_key(row.participant), to_json(row))
    study.write("INSERT OR REPLACE INTO trials VALUES (?, ?, ?)", *values)


def delete(study: Study, row: TrialRow) -> None:
    study.write("DELETE FROM trials WHERE name = ?", row.name.casefold())
