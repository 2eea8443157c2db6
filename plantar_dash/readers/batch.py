"""Files, folders and zip archives as one flat list of files to read."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from plantar_dash.model.content import Content, all_bytes, content_of
from plantar_dash.model.errors import Refused
from plantar_dash.readers import limits

_LITTER = re.compile(r"(^|/)(__MACOSX/.*|\.[^/.][^/]*|~\$[^/]*|Thumbs\.db|desktop\.ini)$", re.IGNORECASE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
_DAMAGED = "The archive is damaged, cut off or locked with a password. Unpack it and add the files instead."


@dataclass(frozen=True)
class Item:
    """One file. `load` returns its bytes or raises `Refused`; it is None for operating-system litter."""

    path: str
    size_bytes: int
    load: Callable[[], Content] | None


@dataclass
class _Budget:
    """What one archive may still unpack, shared with the archives inside it."""

    size_bytes: int
    entries: int
    inner_bytes: int

    @property
    def is_overdrawn(self) -> bool:
        return self.size_bytes < 0 or self.entries < 0


def files_under(paths: Iterable[Path]) -> list[tuple[str, Path]]:
    """The name to show and the place on disk of every file in or among `paths`."""
    files: list[Path] = []
    for path in paths:
        files += sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    # A name in no known encoding must still be storable.
    return [(file.as_posix().encode(errors="replace").decode(), file) for file in files]


def list_items(files: Iterable[tuple[str, Path]], open_archives: ExitStack) -> list[Item]:
    """Archives are replaced by their members, which can be loaded while `open_archives` lasts."""
    items: list[Item] = []
    for name, file in files:
        if _LITTER.search(name):
            items.append(Item(name, 0, None))
        elif _is_archive(name):
            budget = _Budget(limits.MAX_ARCHIVE_BYTES, limits.MAX_ARCHIVE_ENTRIES, limits.MAX_INNER_ARCHIVE_BYTES)
            try:
                _check_on_disk(file)
                items += list(_members(name, file, budget, open_archives, depth=1))
            except Refused as refusal:
                items.append(Item(name, 0, partial(_raise, refusal)))
        else:
            items.append(Item(name, file.stat().st_size if file.is_file() else 0, partial(_load_file, file)))
    return items


def _is_archive(name: str) -> bool:
    # By name, since a workbook is a zip archive too.
    return name.casefold().endswith(".zip")


def _raise(refusal: Refused) -> bytes:
    raise refusal


def _check_on_disk(file: Path) -> None:
    if not file.is_file():
        raise Refused("There is no such file or folder. Check the path.")
    limits.check_file_size(file.stat().st_size)


@contextmanager
def _open_file(file: Path) -> Iterator[IO[bytes]]:
    try:
        with file.open("rb") as stream:
            yield stream
    except OSError as error:
        raise Refused(f"The file cannot be opened ({error.strerror}). Check its permissions.") from None


def _load_file(file: Path) -> Content:
    _check_on_disk(file)
    return content_of(partial(_open_file, file), file.stat().st_size)


@contextmanager
def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    try:
        with archive.open(member) as stream:
            yield stream
    except _ZIP_ERRORS:
        raise Refused(_DAMAGED) from None


def _load_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Content:
    limits.check_file_size(member.file_size)
    return content_of(partial(_open_member, archive, member), member.file_size)


def _inner_archive(archive: zipfile.ZipFile, member: zipfile.ZipInfo, budget: _Budget) -> IO[bytes]:
    """In memory, since an archive is not read from start to end."""
    if member.file_size > budget.inner_bytes:
        raise Refused("The archives inside this archive are over 500 MB together. Unpack the outer one, and add those.")
    budget.inner_bytes -= member.file_size
    return io.BytesIO(all_bytes(_load_member(archive, member)))


def _members(name: str, file: Path | IO[bytes], budget: _Budget, stack: ExitStack, depth: int) -> Iterator[Item]:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise Refused("The archive holds archives more than three deep. Unpack it and add the files instead.")
    try:
        archive = stack.enter_context(zipfile.ZipFile(file))
    except _ZIP_ERRORS:
        raise Refused(_DAMAGED) from None
    members = sorted((member for member in archive.infolist() if not member.is_dir()), key=lambda m: m.filename)
    budget.size_bytes -= sum(member.file_size for member in members)
    budget.entries -= len(archive.infolist())
    if budget.is_overdrawn:
        raise Refused("The archive unpacks to over 20 GB or 100,000 entries. Split it into smaller archives.")
    if not members:
        raise Refused("The archive holds no files. Pack it again.")
    for member in members:
        # A member's name is only ever shown: nothing is written under it, so it cannot escape the study.
        path = name + "/" + member.filename.replace("\\", "/")
        if _LITTER.search(path):
            yield Item(path, 0, None)
        elif _is_archive(path):
            try:
                inner = _inner_archive(archive, member, budget)
                yield from _members(path, inner, budget, stack, depth + 1)
            except Refused as refusal:
                if budget.is_overdrawn:  # That limit is the outermost archive's.
                    raise
                yield Item(path, 0, partial(_raise, refusal))
        else:
            yield Item(path, member.file_size, partial(_load_member, archive, member))
