"""The catalogue's tables, and the steps from each format version to the next."""

import re
import secrets
import sqlite3
import zipfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.study import columns, disk, reference_sets

# Columns named `data` hold a frozen type as JSON, so a new field with a default needs no migration.
_TABLES_V1 = """
CREATE TABLE participants (key TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE layouts (key TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE files (sha256 TEXT PRIMARY KEY, format TEXT NOT NULL, imported_at TEXT NOT NULL);
CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file TEXT NOT NULL REFERENCES files,
    participant TEXT NOT NULL,
    digest TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX recordings_by_participant ON recordings (participant);
CREATE INDEX recordings_by_digest ON recordings (digest);
CREATE TABLE sheet_people (
    file TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    participant TEXT NOT NULL,
    PRIMARY KEY (file, participant)
);
CREATE TABLE edits (kind TEXT, key TEXT, field TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key, field));
CREATE TABLE corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL);
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT, purged INTEGER NOT NULL DEFAULT 0);
CREATE TABLE erased (mark TEXT PRIMARY KEY, erasure INTEGER NOT NULL REFERENCES erasures);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES ('salt', hex(randomblob(16)));
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch TEXT NOT NULL,
    path TEXT NOT NULL,
    needs_attention INTEGER NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX outcomes_by_path ON outcomes (path);
CREATE TABLE answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL);
CREATE TABLE features (
    settings TEXT NOT NULL,
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    basis TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (settings, recording)
);
CREATE INDEX features_by_recording ON features (recording);
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    run_at TEXT NOT NULL,
    program_version TEXT NOT NULL,
    request TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    summary TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE TABLE result_sources (
    result INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
    source TEXT NOT NULL,
    PRIMARY KEY (result, source)
);
CREATE TABLE reference_names (
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    result INTEGER REFERENCES results ON DELETE SET NULL,
    request TEXT NOT NULL,
    PRIMARY KEY (name, version)
);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL,
    at TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, data TEXT NOT NULL)
"""


_CHANGES_V2 = """
ALTER TABLE reference_names ADD COLUMN kind TEXT NOT NULL DEFAULT 'profiles';
CREATE TABLE accounts (name TEXT PRIMARY KEY, role TEXT NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE sessions (
    key TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    started_s REAL NOT NULL,
    seen_s REAL NOT NULL
);
CREATE TABLE login_tries (key TEXT PRIMARY KEY, tries INTEGER NOT NULL, last_s REAL NOT NULL);
CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    words TEXT NOT NULL
);
CREATE TABLE audit_subjects (line INTEGER NOT NULL REFERENCES audit, participant TEXT, UNIQUE (line, participant));
CREATE TABLE runs (
    result INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (result, who)
);
ALTER TABLE outcomes ADD COLUMN who TEXT NOT NULL DEFAULT '';
CREATE INDEX recordings_by_file ON recordings (file);
CREATE TABLE trials (name TEXT PRIMARY KEY, participant TEXT NOT NULL, data TEXT NOT NULL);
UPDATE recordings SET data = json_set(data, '$.has_temperature', json('true')) WHERE has_temperature(id)
"""

# A correction's words begin with the ID that it was made under, followed by ", session" or by a colon.
_CHANGES_V3 = """
UPDATE corrections SET data = json_set(data, '$.subject', subject_of(json_extract(data, '$.words')));
CREATE TABLE replaced (recording INTEGER NOT NULL, participant TEXT NOT NULL, name TEXT NOT NULL);
INSERT INTO replaced SELECT DISTINCT
    json_extract(change.value, '$.key'),
    key_of(coalesce(
        CASE json_extract(change.value, '$.field')
        WHEN 'participant' THEN json_extract(json_extract(change.value, '$.after'), '$') END,
        json_extract(data, '$.subject')
    )),
    json_extract(data, '$.subject')
FROM corrections, json_each(data, '$.changes') AS change
WHERE json_extract(change.value, '$.kind') = 'recording' AND json_extract(data, '$.undone_at') IS NULL
AND CAST(json_extract(change.value, '$.key') AS INTEGER) NOT IN (SELECT id FROM recordings)
ORDER BY corrections.id
"""

# A stored file is deleted only after its row has been, in this very catalogue. See stored_files.py.
_CHANGES_V3 += """;
CREATE TABLE released (place TEXT NOT NULL);
CREATE TRIGGER release_original AFTER DELETE ON files
BEGIN INSERT INTO released VALUES ('originals/' || old.sha256); END;
CREATE TRIGGER release_signal AFTER DELETE ON recordings
BEGIN INSERT INTO released VALUES ('signals/' || old.id || '.npz'); END;
CREATE TRIGGER release_deleted_held AFTER DELETE ON outcomes
WHEN old.needs_attention AND json_extract(old.data, '$.sha256') IS NOT NULL
BEGIN INSERT INTO released VALUES ('originals/' || json_extract(old.data, '$.sha256')); END;
CREATE TRIGGER release_changed_held AFTER UPDATE ON outcomes
WHEN old.needs_attention AND json_extract(old.data, '$.sha256') IS NOT NULL
BEGIN INSERT INTO released VALUES ('originals/' || json_extract(old.data, '$.sha256')); END;
CREATE TABLE lost (recording INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE, since TEXT NOT NULL);
ALTER TABLE recordings ADD COLUMN answers TEXT;
ALTER TABLE reference_names ADD COLUMN in_use INTEGER NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN method_version INTEGER NOT NULL DEFAULT 1;
INSERT INTO facts SELECT 'answers before format 3', json_group_object(key, answer) FROM answers
"""

# A temperature result's `model` was either the classifier or, as text, why there was none.
_CHANGES_V3 += """;
UPDATE results SET data = json_remove(
    CASE json_type(data, '$.model')
    WHEN 'text' THEN json_set(data, '$.untrained', json_object('reason', json_extract(data, '$.model')))
    ELSE json_set(data, '$.trained', json_extract(data, '$.model')) END,
    '$.model'
) WHERE kind = 'thermal'
"""

_CHANGES_V4 = """
ALTER TABLE results ADD COLUMN flow TEXT NOT NULL DEFAULT '[]';
ALTER TABLE notes ADD COLUMN former TEXT NOT NULL DEFAULT '[]';
CREATE TABLE checks (
    participant TEXT NOT NULL,
    subject TEXT NOT NULL,
    recording_ids TEXT NOT NULL,
    basis TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (participant, subject)
);
CREATE TABLE seen_findings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL,
    former TEXT NOT NULL DEFAULT '[]',
    mark TEXT NOT NULL UNIQUE,
    topic TEXT NOT NULL,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE TABLE fittings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL,
    former TEXT NOT NULL DEFAULT '[]',
    data TEXT NOT NULL
);
CREATE TABLE sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL,
    former TEXT NOT NULL DEFAULT '[]',
    data TEXT NOT NULL
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    participant TEXT NOT NULL,
    former TEXT NOT NULL DEFAULT '[]',
    data TEXT NOT NULL
);
"""

# A summary once read "3 profiles in 226 feet", and then that there were no reliable ones. The ending is 22 long.
_CHANGES_V4 += """;
UPDATE results
SET summary = 'No reliable profiles' || substr(substr(summary, 1, length(summary) - 22), instr(summary, ' in '))
WHERE kind = 'profiles' AND summary GLOB '* in * no reliable profiles'
"""

# A change to one of these gives the catalogue a new revision, which ends what `Study.until_changed` has kept.
# The other tables hold caches and logs, or change only together with one of these.
REVISED = (
    *("participants", "sheet_columns", "sheet_people", "trials", "facts", "edits", "corrections", "replaced"),
    *("recordings", "layouts", "files", "lost", "outcomes", "answers", "erasures", "erased"),
    *("results", "reference_names", "notes", "seen_findings", "fittings", "sites", "events"),
)
# Random, since a count would come round again after a rollback, or when an older catalogue is put back.
_CHANGES_V4 += "; CREATE TABLE revision (mark INTEGER NOT NULL); INSERT INTO revision VALUES (random())"
_CHANGES_V4 += "".join(
    f"; CREATE TRIGGER revise_{table}_{change} AFTER {change} ON {table} BEGIN UPDATE revision SET mark = random(); END"
    for table in REVISED
    for change in ("insert", "update", "delete")
)


def _statements(script: str) -> Callable[[sqlite3.Connection], None]:
    """Unlike `executescript`, this stays inside the migration's transaction."""

    def run(db: sqlite3.Connection) -> None:
        statement = ""
        for piece in script.split(";"):
            statement += f"{piece};"
            if sqlite3.complete_statement(statement):  # A trigger has semicolons inside.
                db.execute(statement)
                statement = ""

    return run


def _to_format_3(db: sqlite3.Connection) -> None:
    _statements(_CHANGES_V3)(db)
    columns.hide_in_older_study(db)
    reference_sets.mark_in_older_study(db)


# Step n takes a study from format n to n + 1. Append only: a released step never changes.
MIGRATIONS = [_statements(_TABLES_V1), _statements(_CHANGES_V2), _to_format_3, _statements(_CHANGES_V4)]


def _has_temperature(signal: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(signal) as arrays:
        return "temperature_c.npy" in arrays.namelist()
    return False


def format_version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_current(db: sqlite3.Connection) -> bool:
    """A format that is too new is refused."""
    version = format_version(db)
    if version > len(MIGRATIONS):
        raise Refused(
            f"This study has format {version}, and this Plantar Dash reads up to {len(MIGRATIONS)}. "
            "Nothing was changed; open it with a newer version."
        )
    return version == len(MIGRATIONS)


def _leave_write_ahead_log(db: sqlite3.Connection) -> None:
    """Formats 1 and 2 used it. docs/architecture.md says why the rollback journal is safer."""
    try:
        db.execute("PRAGMA journal_mode = DELETE").fetchall()
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise
        raise Refused("Another program, such as an older Plantar Dash, has this study open. Stop it first.") from None


def _keep_copy(db: sqlite3.Connection, folder: Path) -> None:
    """Under a name of its own until it is whole, so that nothing depends on an earlier copy."""
    draft = folder / f"before-format-{secrets.token_hex(4)}.partial"
    draft.touch(0o600)
    try:
        with closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
            version = format_version(copy)
        if version < len(MIGRATIONS):  # Another process may have been quicker.
            disk.replace(draft, folder / f"before-format-{version + 1}.sqlite")
    finally:
        disk.delete(draft)


def migrate(db: sqlite3.Connection, folder: Path) -> None:
    """Bring the catalogue to the current format, after backing it up."""
    if is_current(db):
        return
    _leave_write_ahead_log(db)
    if format_version(db):
        _keep_copy(db, folder)
    upgrade(db, folder)


def upgrade(db: sqlite3.Connection, folder: Path) -> None:
    """In one transaction."""
    if is_current(db):
        return
    db.create_function("has_temperature", 1, lambda entry_id: _has_temperature(folder / "signals" / f"{entry_id}.npz"))
    db.create_function("subject_of", 1, lambda words: re.split(", session |: ", words)[0])
    db.create_function("key_of", 1, participant_key)
    with db:
        db.execute("BEGIN IMMEDIATE")
        for step in MIGRATIONS[format_version(db) :]:  # Another process may have been quicker.
            step(db)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
