"""How workflows report progress, share out work, and log faults."""

import logging
import os
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from plantar_dash.model.errors import Refused
from plantar_dash.model.machine import THREADS
from plantar_dash.model.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

_STORAGE_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY")
_DAMAGE_ERRORS = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_CANTOPEN")
_BYTES_IN_FLIGHT = 100_000_000
_WORTH_A_THREAD_BYTES = 150_000  # Below this the work is mostly Python, and threads only queue for its lock.


class Cancelled(BaseException):
    """Not an Exception, so that no handler for a bad file can swallow it."""


def silent(_share: float, _message: str) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that takes up `start` to `end` of the whole."""
    return lambda share, message: progress(start + share * (end - start), message)


def in_threads(work: Callable[[T], R], items: Iterable[T], size_bytes: Callable[[T], int]) -> Iterator[R]:
    """Results in order. Only a few items are started ahead, so memory does not grow with the batch."""
    ahead: deque[tuple[Future[R], int]] = deque()

    def has_room_for(size: int) -> bool:
        bytes_in_flight = sum(own_size for _, own_size in ahead)
        return len(ahead) <= 2 * THREADS and bytes_in_flight + size <= _BYTES_IN_FLIGHT

    def oldest_result() -> R:
        future, _ = ahead.popleft()
        return future.result()

    with ThreadPoolExecutor(THREADS) as pool:
        for item in items:
            size = size_bytes(item)
            while ahead and not has_room_for(size):
                yield oldest_result()
            if size < _WORTH_A_THREAD_BYTES:
                while ahead:
                    yield oldest_result()
                yield work(item)
            else:
                ahead.append((pool.submit(work, item), size))
        while ahead:
            yield oldest_result()


def report_fault(error: BaseException) -> str:
    """Log where an unforeseen error arose and return words for the user.

    The error's own text is left out of the log, because it can quote a file name or a cell. A developer can ask for it.
    """
    logger = logging.getLogger("plantar_dash")
    if os.environ.get("PLANTAR_DASH_FULL_ERRORS") == "1":
        logger.error("%s", type(error).__name__, exc_info=error)
    else:
        logger.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    if isinstance(error, OSError) and error.strerror:
        return f"The computer reported: {error.strerror}. Put that right and try again."
    sqlite_error = getattr(error, "sqlite_errorname", "")
    if sqlite_error.startswith(_STORAGE_ERRORS):
        return f"The study could not be written ({error}). See that its disk is writable and has room, and try again."
    if sqlite_error.startswith(_DAMAGE_ERRORS):
        return f"The study's catalogue is damaged or out of reach ({error}). Stop working in it, and run `check`."
    return f"Plantar Dash met a fault of its own ({type(error).__name__}). The log shows where; your data is unchanged."


def words_for(error: Exception) -> str:
    return str(error) if isinstance(error, Refused) else report_fault(error)
