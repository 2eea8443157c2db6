"""A study's private folder and its database connection."""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from plantar_dash.model.errors import Refused
from plantar_dash.study import schema

CATALOGUE = "study.sqlite"
SUBFOLDERS = ("originals", "signals", "temporary", "job-cache")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Study:
    """Safe to share between threads: each gets its own connection."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder.expanduser().resolve()
        self.originals, self.signals, self.temporary, self.job_cache = (self.folder / name for name in SUBFOLDERS)
        self._local = threading.local()
        try:
            if not (self.folder / CATALOGUE).exists():
                if not create:
                    raise Refused(f"There is no study in {folder}. Import recordings into it first.")
                self._create()
            schema.migrate(self.db, self.folder)
            for name in SUBFOLDERS:
                (self.folder / name).mkdir(0o700, exist_ok=True)
        except (OSError, sqlite3.DatabaseError) as error:
            cause = getattr(error, "strerror", error)
            raise Refused(f"The study in {folder} cannot be opened ({cause}). Check the folder.") from None

    def _create(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        present = {path.name for path in self.folder.iterdir()}
        if present & set(SUBFOLDERS) and CATALOGUE not in present:
            raise Refused(f"{self.folder} holds other files and is not a study. Choose a new or empty folder.")
        if not present:  # A folder that is in use for other things keeps its permissions.
            self.folder.chmod(0o700)
        (self.folder / CATALOGUE).touch(0o600)

    @property
    def db(self) -> sqlite3.Connection:
        if not hasattr(self._local, "db"):
            db = sqlite3.connect(self.folder / CATALOGUE, timeout=60, isolation_level=None)
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "temp_store = MEMORY"):
                db.execute(f"PRAGMA {pragma}")
            self._local.db = db
        return self._local.db

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        return self.db.execute(query, parameters).fetchall()

    def write(self, statement: str, *parameters: Any) -> int:
        """Returns the id of an inserted row."""
        return self.db.execute(statement, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, with other writers waiting. An inner transaction joins the outer one."""
        if self.db.in_transaction:
            yield
            return
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def atomic_file(self, path: Path) -> Iterator[IO[bytes]]:
        """The file appears under `path` only when it is whole and on the disk."""
        descriptor, draft = tempfile.mkstemp(dir=self.temporary)
        try:
            with os.fdopen(descriptor, "wb") as stream:
                yield stream
                stream.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def owns(self, path: Path) -> bool:
        path = path.resolve()
        inside = path.relative_to(self.folder).parts[:1] if path.is_relative_to(self.folder) else ()
        return any(name in SUBFOLDERS or name.startswith(CATALOGUE) for name in inside)
