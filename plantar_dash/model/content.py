"""A file's bytes. A small file is held in memory, and a large one is read again for each pass through it."""

import gzip
import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TypeAlias, cast

MOST_HELD_BYTES = 16_000_000
BLOCK_BYTES = 4_000_000
CHANGED = "The file changed while it was being read. Wait until it is written, and import it again."

Opener: TypeAlias = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class LargeFile:
    open: Opener
    size_bytes: int

    def __len__(self) -> int:
        return self.size_bytes

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for block in blocks_of(self):
            digest.update(block)
        return digest.hexdigest()


Content: TypeAlias = bytes | LargeFile


def content_of(opener: Opener, size_bytes: int) -> Content:
    if size_bytes > MOST_HELD_BYTES:
        return LargeFile(opener, size_bytes)
    with opener() as stream:
        return stream.read(size_bytes + 1)  # Bounded, in case the stated size is untrue.


def content_at(path: Path) -> Content:
    return content_of(lambda: path.open("rb"), path.stat().st_size)


def content_from(blocks: Iterable[bytes]) -> Content:
    """A file that is on no disk. A large one is held compressed."""
    packed = io.BytesIO()
    with gzip.open(packed, "wb", compresslevel=1) as stream:
        size_bytes = sum(map(stream.write, blocks))
    data = packed.getvalue()
    return content_of(lambda: cast(IO[bytes], gzip.open(io.BytesIO(data))), size_bytes)


def opened(content: Content) -> AbstractContextManager[IO[bytes]]:
    return content.open() if isinstance(content, LargeFile) else io.BytesIO(content)


def blocks_of(content: Content) -> Iterator[bytes]:
    with opened(content) as stream:
        while block := stream.read(BLOCK_BYTES):
            yield block


def start_of(content: Content, size_bytes: int) -> bytes:
    with opened(content) as stream:
        return stream.read(size_bytes)


def all_bytes(content: Content) -> bytes:
    return start_of(content, len(content))


def sha256_of(content: Content) -> str:
    return content.sha256 if isinstance(content, LargeFile) else hashlib.sha256(content).hexdigest()
