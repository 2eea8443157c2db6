"""A study's private folder and its database connection."""

import copy
import os
import secrets
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from plantar_dash.model.content import Content
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Samples
from plantar_dash.study import catalogue, disk, schema
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.kept import Kept

T = TypeVar("T")
# The samples in an original, given its name, its bytes and the answers that it was read with.
SignalReader = Callable[[str, Content, Mapping[str, str]], Iterable[Samples]]
SUBFOLDERS = ("originals", "signals", "arrays", "temporary", "job-cache")
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def no_signals(_path: str, _data: Content, _answers: Mapping[str, str]) -> list[Samples]:
    return []


def private_file(path: Path) -> IO[bytes]:
    return open(path, "wb", opener=partial(os.open, mode=0o600))


def _flush(path: Path) -> None:
    descriptor = disk.patiently(lambda: os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR))
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def flush_folder(folder: Path) -> None:
    if os.name == "posix":
        _flush(folder)


class Study:
    """Safe to share between threads: each gets its own connection.

    `as_found` opens it without writing, in whatever format it has. Damaged samples are rebuilt with `read_signals`.
    """

    def __init__(
        self, folder: Path, *, create: bool = False, as_found: bool = False, read_signals: SignalReader = no_signals
    ) -> None:
        catalogue.require_sqlite()
        self.folder = folder.expanduser().resolve()
        self.originals = self.folder / "originals"
        self.signals = self.folder / "signals"
        self.arrays = self.folder / "arrays"
        self.temporary = self.folder / "temporary"
        self.job_cache = self.folder / "job-cache"
        self.read_signals = read_signals
        self._connect = catalogue.connect_as_found if as_found else catalogue.connect
        self._local = threading.local()
        self.kept = Kept()
        try:
            self._open(create=create, as_found=as_found)
        except BaseException as error:
            self.close()
            if getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                raise catalogue.damaged(self.folder, f"damaged or cut off ({error})") from None
            if isinstance(error, OSError | sqlite3.DatabaseError):
                cause = getattr(error, "strerror", error)
                raise Refused(f"The study in {folder} cannot be opened ({cause}). Check the folder.") from None
            raise

    def _open(self, *, create: bool, as_found: bool) -> None:
        # The subfolders are made last, so a catalogue beside them has once been whole.
        has_subfolders = any((self.folder / name).exists() for name in SUBFOLDERS)
        if fault := self._why_no_catalogue():
            if has_subfolders:
                raise catalogue.damaged(self.folder, fault)
            if not create:
                raise Refused(f"There is no study in {self.folder}. Import recordings into it first.")
            self._create()
        catalogue.require_whole_pages(self.db, self.folder)
        if as_found:
            return
        schema.migrate(self.db, self.folder)
        for name in SUBFOLDERS:
            with suppress(OSError):  # A full or read-only study can still be read.
                (self.folder / name).mkdir(0o700, exist_ok=True)

    def _why_no_catalogue(self) -> str | None:
        path = self.folder / CATALOGUE
        if not path.exists():
            return "missing, or else this folder holds other files and is not a study"
        # Asked before connecting, since SQLite deletes the journal of an empty file.
        if path.stat().st_size <= 1 or not schema.format_version(self.db):
            return "empty, as after a failed copy"
        return None

    def _create(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        if not any(self.folder.iterdir()):  # A folder that is in use for other things keeps its permissions.
            self.folder.chmod(0o700)
        (self.folder / CATALOGUE).touch(0o600)

    @property
    def db(self) -> sqlite3.Connection:
        """Fetch all of a query's rows at once: while a cursor is open, nobody can commit."""
        if not hasattr(self._local, "db"):
            self._local.db = self._connect(self.folder)
        return self._local.db

    @property
    def _drafts(self) -> dict[Path, Path]:
        return vars(self._local).setdefault("drafts", {})

    def close(self) -> None:
        """This thread's connection. Windows can neither move nor delete an open file."""
        if hasattr(self._local, "db"):
            self._local.db.close()
        vars(self._local).clear()

    def seen_through(self, snapshot: sqlite3.Connection) -> "Study":
        """For this thread: the study's files with a copy of its catalogue."""
        view = copy.copy(self)
        view._local = threading.local()
        view._local.db = snapshot
        view.kept = Kept()
        return view

    def _revision(self) -> int:
        return int(self.rows("SELECT mark FROM revision")[0][0])

    def until_changed(self, name: Hashable, read: Callable[[], T]) -> T:
        """What `read` gives, kept until a table of `schema.REVISED` changes. Threads share it, so never alter it."""
        revision = self._revision()
        if not self.db.in_transaction:
            return self.kept.value(revision, name, read)
        ready = self.kept.ready(revision)  # Nothing new is kept, since other threads do not see these changes.
        return ready[name] if name in ready else read()

    def has_ready(self, name: Hashable) -> bool:
        """Whether `until_changed` has it already."""
        return name in self.kept.ready(self._revision())

    def until_written(self, name: str, read: Callable[[], T]) -> T:
        """What `read` gives, kept by this thread until another connection writes anything. For any format."""
        ((commits_of_others,),) = self.rows("PRAGMA data_version")
        kept = vars(self._local)
        if kept.get(name, (None,))[0] != commits_of_others:
            kept[name] = commits_of_others, read()
        return kept[name][1]

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        return self.db.execute(query, parameters).fetchall()

    def write(self, statement: str, *parameters: Any) -> int:
        """Returns the id of an inserted row."""
        return self.db.execute(statement, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, files included, with other writers waiting. An inner one is committed with the outer."""
        outermost = not self.db.in_transaction
        drafts = self._drafts
        first_draft = len(drafts)
        self.db.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT inner")
        try:
            yield
            note = self._put_in_place() if outermost and drafts else None
            self.db.execute("COMMIT" if outermost else "RELEASE inner")
        except BaseException:
            while len(drafts) > first_draft:
                disk.delete(drafts.popitem()[1])
            if self.db.in_transaction:  # SQLite has rolled back by itself if the disk is full.
                for statement in ("ROLLBACK",) if outermost else ("ROLLBACK TO inner", "RELEASE inner"):
                    self.db.execute(statement)
            raise
        if note:
            with suppress(OSError):  # Its files are listed now, so a note that stays does no harm.
                disk.delete(note)

    def _put_in_place(self) -> Path:
        """Returns the note of which files are new. It stays if the commit fails, and allows their deletion."""
        drafts = self._drafts
        note = self.temporary / f"placing-{secrets.token_hex(8)}"
        with private_file(note) as stream:
            stream.write("\n".join(self.place_of(target) for target in drafts if not target.exists()).encode())
        with ThreadPoolExecutor(8) as pool:  # Flushes that wait together cost the disk little more than one.
            list(pool.map(_flush, [note, *drafts.values()]))
        for folder in {target.parent for target in drafts}:
            folder.mkdir(0o700, exist_ok=True)
        for target, draft in drafts.items():
            disk.replace(draft, target)
        for folder in {target.parent for target in drafts}:
            flush_folder(folder)
        drafts.clear()
        return note

    def placing_notes(self) -> list[Path]:
        return list(self.temporary.glob("placing-*"))

    @contextmanager
    def atomic_file(self, path: Path) -> Iterator[IO[bytes]]:
        """The file appears under `path` only when it is whole and on the disk, just before its transaction commits."""
        with self.transaction():
            self.temporary.mkdir(0o700, exist_ok=True)
            draft = self._drafts.setdefault(path, self.temporary / f"tmp{secrets.token_hex(8)}")
            with private_file(draft) as stream:
                yield stream

    def is_writing(self, path: Path) -> bool:
        return path in self._drafts

    def delete_files(self, paths: Iterable[Path]) -> None:
        """For good, so that a power cut does not bring them back."""
        folders = set()
        for path in paths:
            if path.exists():
                disk.delete(path)
                folders.add(path.parent)
        for folder in folders:
            flush_folder(folder)

    def place_of(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def owns(self, path: Path) -> bool:
        path = path.resolve()
        inside = path.relative_to(self.folder).parts[:1] if path.is_relative_to(self.folder) else ()
        return any(name in SUBFOLDERS or name.startswith(CATALOGUE) for name in inside)
