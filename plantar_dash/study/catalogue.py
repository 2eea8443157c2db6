"""Connecting to a study's SQLite file, and refusing one that is missing, empty or cut off."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from plantar_dash.model.errors import Refused

CATALOGUE = "study.sqlite"
_OLDEST_SQLITE = (3, 24)  # The first with ON CONFLICT. RETURNING needs 3.35, which RHEL 9 and Debian 11 lack.
_SETTINGS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",
    "synchronous = EXTRA",  # Or a power cut could undo a commit after its released files have been deleted.
    "cache_spill = OFF",  # Or a large transaction would lock readers out before it commits.
)


def require_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.OperationalError):
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE and db.execute("SELECT json('1')"):
            return
    raise Refused(
        f"Plantar Dash needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer with its JSON functions, and this "
        f"Python has {sqlite3.sqlite_version}. Use a Python from python.org or from uv."
    )


def damaged(folder: Path, fault: str) -> Refused:
    return Refused(
        f"The catalogue {CATALOGUE} in {folder} is {fault}. Nothing was changed, and the imported files are still "
        "in its folder “originals”. Put a whole catalogue back, or restore the latest backup into a new folder."
    )


def _connect(folder: Path, options: str) -> sqlite3.Connection:
    address = f"file:{quote(os.fsencode(folder / CATALOGUE), safe='')}?{options}"
    return _configured(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True))


def connect_in_memory() -> sqlite3.Connection:
    """The caller must let only one thread use it at a time."""
    return _configured(sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False))


def _configured(db: sqlite3.Connection) -> sqlite3.Connection:
    try:
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}")
    except sqlite3.Error:
        db.close()
        raise
    return db


def connect(folder: Path) -> sqlite3.Connection:
    """Never makes a new, empty file in the place of one that has gone."""
    return _connect(folder, "mode=rw")


def connect_as_found(folder: Path) -> sqlite3.Connection:
    """Up to format 2 the catalogue had a write-ahead log, which SQLite must make even in order to read."""
    try:
        return connect(folder)
    except sqlite3.OperationalError as error:
        logs = [folder / f"{CATALOGUE}-wal", folder / f"{CATALOGUE}-journal"]
        if error.sqlite_errorname.startswith("SQLITE_BUSY") or any(log.exists() and log.stat().st_size for log in logs):
            raise
        return _connect(folder, "immutable=1")


def require_whole_pages(db: sqlite3.Connection, folder: Path) -> None:
    """SQLite notices missing pages, but fills up a last page that is cut short with zeros."""
    with db:
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # Takes the lock that keeps writers out.
        ((page_bytes,),) = db.execute("PRAGMA page_size").fetchall()
        if (folder / CATALOGUE).stat().st_size % page_bytes:
            raise damaged(folder, "cut off")
