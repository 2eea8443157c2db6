"""Work on several threads, with progress and cancelling on the calling one."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeAlias, TypeVar

from plantar_dash.model.machine import THREADS

T = TypeVar("T")
Item = TypeVar("Item")
ReportShare: TypeAlias = Callable[[float], object]
Check: TypeAlias = Callable[[], None]

REPORT_EVERY_S = 0.1


def carry_on() -> None:
    """The check of work that nobody can cancel."""


def run_each(
    work: Callable[[Item, Check], T],
    items: Sequence[Item],
    progress: ReportShare | None = None,
    *,
    threads: int | None = None,
    weights: Sequence[float] | None = None,
) -> list[T]:
    """`work(item, check)` for each item. Once `progress` or any item has raised, so does `check()`."""
    stopped = Event()
    results: dict[int, T] = {}
    weights = weights or [1] * len(items)
    total = sum(weights)
    waiting = iter(range(len(items)))  # Shared, so that each thread takes the next item.
    done = [0.0] * (threads or THREADS)

    def check() -> None:
        if stopped.is_set():
            raise CancelledError

    def drain(thread: int) -> None:
        for index in waiting:
            check()
            results[index] = work(items[index], check)
            done[thread] += weights[index]

    with ThreadPoolExecutor(len(done)) as pool:
        try:
            running = {pool.submit(drain, thread) for thread in range(len(done))}
            while running:
                finished, running = wait(running, timeout=REPORT_EVERY_S, return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                if progress:
                    progress(sum(done) / total if total else 1.0)
        finally:
            stopped.set()
    return [results[index] for index in range(len(items))]
