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


class MemoryStudy(Study):
    """Empty, or with a copy of the catalogue of `source`, whose samples and originals it reads and never changes.

    New samples are kept as arrays in `samples`, by the recording's id. Any other file written to it is dropped.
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
        self._turn = threading.RLock()
        self._connection = catalogue.connect_in_memory()
        weakref.finalize(self, self._connection.close)
        if source:
            source.db.backup(self._connection)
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
