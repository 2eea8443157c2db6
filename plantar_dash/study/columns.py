"""Which free columns of sheets are held back, and what staff have decided about them."""

import json
import sqlite3
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from plantar_dash.model.arrays import from_json
from plantar_dash.model.columns import column_key, free_columns, texts_without
from plantar_dash.model.participant import Participant
from plantar_dash.model.sway import TrialRow

if TYPE_CHECKING:  # The store imports this for its migration.
    from plantar_dash.study.store import Study

# "held": some sheet's values were left in its original. "hidden": those in the catalogue are not shown either.
State = Literal["held", "hidden", "admitted"]

_TABLE = "CREATE TABLE sheet_columns (key TEXT PRIMARY KEY, heading TEXT NOT NULL, state TEXT NOT NULL, reason TEXT)"


@dataclass(frozen=True)
class Ruling:
    heading: str
    state: State
    reason: str | None


def rulings(study: "Study") -> dict[str, Ruling]:
    """By key. A column that was always taken has none."""
    rows = study.rows("SELECT key, heading, state, reason FROM sheet_columns ORDER BY key")
    return {key: Ruling(*rest) for key, *rest in rows}


def rule(study: "Study", ruling: Ruling) -> None:
    values = (column_key(ruling.heading), ruling.heading, ruling.state, ruling.reason)
    study.write("INSERT OR REPLACE INTO sheet_columns VALUES (?, ?, ?, ?)", *values)


def hidden_keys(study: "Study") -> set[str]:
    return {key for (key,) in study.rows("SELECT key FROM sheet_columns WHERE state = 'hidden'")}


def without_hidden(study: "Study", result_json: str) -> str:
    """A stored result has copies of its people and trials, with the columns that were shown when it ran."""
    if not (hidden := hidden_keys(study)):
        return result_json

    def screened(fields: dict[str, Any]) -> dict[str, Any]:
        for name, sibling in (("other", "withdrawn"), ("details", "entry")):
            if sibling in fields and isinstance(fields.get(name), dict):
                fields[name] = texts_without(fields[name], hidden)
        return fields

    return json.dumps(json.loads(result_json, object_hook=screened))


def hide_in_older_study(db: sqlite3.Connection) -> None:
    """Formats 1 and 2 took nearly every column. Their values stay, so that no result goes out of date."""
    db.execute(_TABLE)
    people = [from_json(data, Participant) for (data,) in db.execute("SELECT data FROM participants")]
    # A result may hold a value that a later sheet has since replaced.
    copies = db.execute("SELECT DISTINCT value FROM results, json_each(results.data, '$.people') WHERE type = 'object'")
    people += [from_json(data, Participant) for (data,) in copies]
    trials = [from_json(data, TrialRow) for (data,) in db.execute("SELECT data FROM trials")]
    for column in free_columns(people, trials):
        if reason := column.reason_to_hold_back:
            values = (column.key, column.heading, reason)
            db.execute("INSERT OR IGNORE INTO sheet_columns VALUES (?, ?, 'hidden', ?)", values)
