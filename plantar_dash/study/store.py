"""A study's private folder and its database connection."""

import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from plantar_dash.model.errors import Refused
from plantar_dash.study import schema

T = TypeVar("T")
CATALOGUE = "study.sqlite"
SUBFOLDERS = ("originals", "signals", "arrays", "temporary", "job-cache")
_OLDEST_SQLITE = (3, 24)  # The first with ON CONFLICT. RETURNING needs 3.35, which RHEL 9 and Debian 11 lack.


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _require_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.OperationalError):
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE and db.execute("SELECT json('1')"):
            return
    raise Refused(
        f"Plantar Dash needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or newer with its JSON functions, and this "
        f"Python has {sqlite3.sqlite_version}. Use a Python from python.org or from uv."
    )


def private_file(path: Path) -> IO[bytes]:
    return open(path, "wb", opener=partial(os.open, mode=0o600))


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _put_in_place(drafts: dict[Path, Path]) -> None:
    """Flushes that wait together cost the disk little more than one."""
    if drafts:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(_flush, drafts.values()))
    for target, draft in drafts.items():
        draft.replace(target)
    for folder in {target.parent for target in drafts if os.name == "posix"}:
        _flush(folder)
    drafts.clear()


class Study:
    """Safe to share between threads: each gets its own connection."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        _require_sqlite()
        self.folder = folder.expanduser().resolve()
        self.originals, self.signals, self.arrays, self.temporary, self.job_cache = (
            self.folder / name for name in SUBFOLDERS
        )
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
            self._local.db, self._local.drafts = db, {}
        return self._local.db

    def until_changed(self, name: str, read: Callable[[], T]) -> T:
        """What `read` gives, kept by this thread until anybody writes to the catalogue."""
        if self.db.in_transaction:  # It may yet be rolled back.
            return read()
        stamp, kept = (self.rows("PRAGMA data_version")[0][0], self.db.total_changes), vars(self._local)
        if kept.get(name, (None,))[0] != stamp:
            kept[name] = stamp, read()
        return kept[name][1]

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        return self.db.execute(query, parameters).fetchall()

    def write(self, statement: str, *parameters: Any) -> int:
        """Returns the id of an inserted row."""
        return self.db.execute(statement, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, files included, with other writers waiting. An inner one is committed with the outer."""
        outermost, drafts = not self.db.in_transaction, self._local.drafts
        first_draft = len(drafts)
        self.db.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT inner")
        try:
            yield
            if outermost:
                _put_in_place(drafts)
            self.db.execute("COMMIT" if outermost else "RELEASE inner")
        except BaseException:
            while len(drafts) > first_draft:
                drafts.popitem()[1].unlink(missing_ok=True)
            if self.db.in_transaction:  # SQLite has rolled back by itself if the disk is full.
                for statement in ("ROLLBACK",) if outermost else ("ROLLBACK TO inner", "RELEASE inner"):
                    self.db.execute(statement)
            raise

    @contextmanager
    def atomic_file(self, path: Path) -> Iterator[IO[bytes]]:
        """The file appears under `path` only when it is whole and on the disk, just before its transaction commits."""
        with self.transaction():
            draft = self._local.drafts.setdefault(path, self.temporary / f"tmp{secrets.token_hex(8)}")
            with private_file(draft) as stream:
                yield stream

    def will_hold(self, path: Path) -> bool:
        return path.exists() or path in self._local.drafts

    def owns(self, path: Path) -> bool:
        path = path.resolve()
        inside = path.relative_to(self.folder).parts[:1] if path.is_relative_to(self.folder) else ()
        return any(name in SUBFOLDERS or name.startswith(CATALOGUE) for name in inside)
