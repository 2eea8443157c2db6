"""How much of this computer one piece of work may take, and how its threads share Python."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# A container or `taskset` may allow fewer cores than the computer has.
THREADS = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

_held = threading.local()


@contextmanager
def taking(turn: "threading.Lock") -> Iterator[None]:
    """For work made of many short NumPy calls.

    Each such call hands Python's lock to any waiting thread, and the handovers cost more than a second thread gains.
    So the threads take turns, and one gives way only for a long stretch of compiled code.
    """
    with turn:
        _held.turn = turn
        try:
            yield
        finally:
            _held.turn = None


@contextmanager
def giving_way() -> Iterator[None]:
    if turn := getattr(_held, "turn", None):
        turn.release()
    try:
        yield
    finally:
        if turn:
            turn.acquire()
