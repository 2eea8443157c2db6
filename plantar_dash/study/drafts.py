"""Files outside the study that a kill does not leave half written."""

import glob
import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from plantar_dash.study import disk, schema
from plantar_dash.study.store import flush_folder


def _draft_name(target: Path) -> Path:
    return target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")


def _private(path: Path) -> IO[bytes]:
    return open(path, "x+b", opener=partial(os.open, mode=0o600))


def delete_left_over(target: Path) -> None:
    """Where a file must have a name, a kill leaves it behind."""
    for path in target.parent.glob(f".{glob.escape(target.name)}*.partial"):
        disk.delete(path)


class DraftFile:
    """Becomes `target` on `publish`. On Linux it has no name until then, and so vanishes with its process."""

    def __init__(self, target: Path) -> None:
        self._target = target
        self._path = _draft_name(target)
        try:
            self.stream: IO[bytes] = os.fdopen(os.open(target.parent, os.O_TMPFILE | os.O_RDWR, 0o600), "w+b")
        except (AttributeError, OSError):  # Other systems, and most network drives.
            self.stream = _private(self._path)

    def flush(self) -> None:
        self.stream.flush()
        os.fsync(self.stream.fileno())

    def publish(self) -> None:
        if os.fstat(self.stream.fileno()).st_nlink == 0 and os.name == "posix":
            self._give_name()
        self.stream.close()
        disk.replace(self._path, self._target)
        flush_folder(self._target.parent)

    def _give_name(self) -> None:
        descriptors = os.open("/proc/self/fd", os.O_RDONLY)
        try:  # Python follows the link only if it is given the folder as a descriptor.
            os.link(str(self.stream.fileno()), self._path, src_dir_fd=descriptors)
        finally:
            os.close(descriptors)

    def close(self) -> None:
        try:
            self.stream.close()
        finally:
            disk.delete(self._path)


def _drop_name(path: Path) -> None:
    if os.name == "posix":  # Windows cannot delete an open file.
        disk.delete(path)


@contextmanager
def scratch_copy(source: sqlite3.Connection, beside: Path) -> Iterator[tuple[sqlite3.Connection, IO[bytes]]]:
    """A copy of a catalogue and its file, for one connection and with no journal."""
    path = _draft_name(beside)
    try:
        with _private(path) as stream, closing(sqlite3.connect(path, isolation_level=None)) as copy:
            for setting in ("locking_mode = EXCLUSIVE", "journal_mode = OFF", "synchronous = OFF", "user_version = 0"):
                copy.execute(f"PRAGMA {setting}").fetchall()
            if schema.is_current(source):  # An older format brings its write-ahead log along, which needs the name.
                _drop_name(path)
            source.backup(copy)
            copy.execute("PRAGMA journal_mode = OFF").fetchall()
            _drop_name(path)
            yield copy, stream
    finally:
        disk.delete(path)
