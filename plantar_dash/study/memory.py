"""A study that writes nothing to the disk, for the Python API."""

import io
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from numpy.typing import NDArray

from plantar_dash.study import catalogue, schema
from plantar_dash.study.kept import Kept
from plantar_dash.study.store import Study, no_signals

_NOWHERE = Path(os.devnull)  # No file can be found or made under it.


def _copy_but_features(source: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    """In any format. Triggers come last, so that they do not answer the copying."""
    with source, copy:
        source.execute("BEGIN")
        copy.execute("BEGIN")
        copy.execute("PRAGMA defer_foreign_keys = ON")
        parts = source.execute("SELECT type, name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*'").fetchall()
        tables = [name for kind, name, _ in parts if kind == "table" and name != "features"]
        for _, _, statement in (part for part in parts if part[0] != "trigger"):
            copy.execute(statement)
        for table in ["sqlite_sequence", *tables]:
            rows = source.execute(f'SELECT * FROM "{table}" ORDER BY rowid')
            copy.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(rows.description))})', rows)
        for _, _, statement in (part for part in parts if part[0] == "trigger"):
            copy.execute(statement)
        copy.execute(f"PRAGMA user_version = {schema.format_version(source)}")


class MemoryStudy(Study):
    """Empty, or with a copy of the catalogue of `source`, whose samples and originals it reads and never changes.

    New samples are kept as arrays in `samples`, by the recording's id. Any other file written to it is dropped.
    Cached features are most of a catalogue, so they stay in the study that it has its `features_from`.
    A database in memory has one connection, so threads take turns at it.
    """

    def __init__(self, source: Study | None = None) -> None:
        catalogue.require_sqlite()
        self.folder = source.folder if source else _NOWHERE
        self.originals = source.originals if source else _NOWHERE
        self.signals = source.signals if source else _NOWHERE
        # Arrays are named after results, and the copy numbers its new results by itself.
        self.arrays = _NOWHERE
        self.temporary = _NOWHERE
        self.job_cache = _NOWHERE
        self.read_signals = source.read_signals if source else no_signals
        self.samples: dict[int, dict[str, NDArray[Any]]] = {}
        self._local = threading.local()
        self.kept = Kept()
        self.features_from = source
        self._turn = threading.RLock()
        self._connection = catalogue.connect_in_memory()
        weakref.finalize(self, self._connection.close)
        if source:
            _copy_but_features(source.db, self._connection)
        schema.upgrade(self._connection, self.folder)

    @property
    def db(self) -> sqlite3.Connection:
        return self._connection

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        with self._turn:
            return super().rows(query, *parameters)

    def write(self, statement: str, *parameters: Any) -> int:
        with self._turn:
            return super().write(statement, *parameters)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._turn, super().transaction():
            yield

    @contextmanager
    def atomic_file(self, path: Path) -> Iterator[IO[bytes]]:
        yield io.BytesIO()

    def delete_files(self, paths: Iterable[Path]) -> None:
        """It has none of its own."""

    def owns(self, path: Path) -> bool:
        return False
