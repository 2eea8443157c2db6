"""Taking an erased person's ID out of what other people's records say."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from plantar_dash.model.arrays import to_json
from plantar_dash.model.mentions import Mentions
from plantar_dash.model.participant import participant_key
from plantar_dash.study import belongings
from plantar_dash.study.store import Study

ERASED = "erased"
# The fields that people type or name freely. Elsewhere, a text such as D1 or V1 is no participant.
_FREE_TEXT = {"trial", "excluded", "reason", "left_out", "ulcer_history", "amputation", "advice"}
_SHEET_COLUMNS = {"other", "details"}


@dataclass(frozen=True)
class Blanker:
    """`keys` are all that the person was filed under. `paths` renames the files that were called after them."""

    mentions: Mentions
    keys: frozenset[str]
    paths: Mapping[str, str]

    def text(self, text: str) -> str:
        return self.mentions.replace(text, ERASED)

    def path(self, path: str) -> str:
        return self.text(self.paths.get(path, path))

    def field(self, name: str, value: Any) -> Any:
        """`value` is decoded JSON."""
        if isinstance(value, dict) and name in _SHEET_COLUMNS:
            return {heading: self.field("reason", text) for heading, text in value.items()}
        if isinstance(value, dict):
            return {inner: self.field(inner, item) for inner, item in value.items()}
        if isinstance(value, list) and value and not isinstance(value[0], int | float):
            return [self.field(name, item) for item in value]
        if not isinstance(value, str):
            return value
        if name == "participant" and participant_key(value) in self.keys:
            return ERASED
        if name == "path":
            return self.path(value)
        return self.text(value) if name in _FREE_TEXT else value

    def json(self, name: str, text: str) -> str:
        value = msgspec.json.decode(text)
        blanked = self.field(name, value)
        return text if blanked == value else to_json(blanked)


def _blank_data(study: Study, table: str, blanker: Blanker) -> None:
    """One row at a time, since a result can be large."""
    for (row,) in study.rows(f"SELECT rowid FROM {table}"):
        ((data,),) = study.rows(f"SELECT data FROM {table} WHERE rowid = ?", row)
        if (blanked := blanker.json("", data)) != data:
            study.write(f"UPDATE {table} SET data = ? WHERE rowid = ?", blanked, row)


def blank_catalogue(study: Study, blanker: Blanker) -> None:
    """Call once the person's own rows are gone."""
    for table in ("participants", "recordings", "results", "fittings"):
        _blank_data(study, table, blanker)
    for row, field, value in study.rows("SELECT rowid, field, value FROM edits"):
        study.write("UPDATE edits SET value = ? WHERE rowid = ?", blanker.json(field, value), row)
    for table in ("notes", "seen_findings"):
        for row, text in study.rows(f"SELECT rowid, text FROM {table}"):
            study.write(f"UPDATE {table} SET text = ? WHERE rowid = ?", blanker.text(text), row)
    for row, note in study.rows("SELECT id, json_extract(data, '$.note') FROM events"):
        study.write("UPDATE events SET data = json_set(data, '$.note', ?) WHERE id = ?", blanker.text(note), row)
    belongings.forget_former(study, blanker.keys)
    taken = {name for (name,) in study.rows("SELECT name FROM reference_names")}
    for name in sorted(taken):
        if (blanked := blanker.text(name)) != name:
            while blanked in taken:
                blanked += " (2)"
            taken.add(blanked)
            study.write("UPDATE reference_names SET name = ? WHERE name = ?", blanked, name)
