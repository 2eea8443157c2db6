"""What has been worked out from a catalogue, kept in memory for all the threads that use it."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)
_MOST_RECENT = 4


@dataclass(frozen=True)
class _AtRevision:
    revision: int | None
    values: dict[Hashable, Any] = field(default_factory=dict)
    locks: dict[Hashable, threading.Lock] = field(default_factory=lambda: defaultdict(threading.Lock))


class Kept:
    def __init__(self) -> None:
        self._latest = _AtRevision(None)
        self._switching = threading.Lock()
        self._by_inputs: dict[Hashable, tuple[Mapping[Any, object], dict[Any, Any]]] = {}
        self._recent: dict[Hashable, dict[Hashable, tuple[object, Any]]] = {}

    def ready(self, revision: int) -> Mapping[Hashable, Any]:
        latest = self._latest
        return latest.values if latest.revision == revision else {}

    def value(self, revision: int, name: Hashable, work: Callable[[], T]) -> T:
        """A thread that wants what another is working out waits for it."""
        with self._switching:
            if self._latest.revision != revision:
                self._latest = _AtRevision(revision)
            values = self._latest.values
            lock = self._latest.locks[name]
        with lock:
            if name not in values:
                values[name] = work()
            return values[name]

    def recent(self, group: Hashable, name: Hashable, inputs: object, work: Callable[[], T]) -> T:
        """What `work` gave before, if its inputs are equal. Only a group's last few names are kept."""
        recent = self._recent.setdefault(group, {})
        earlier = recent.get(name)
        value = earlier[1] if earlier and earlier[0] == inputs else work()
        with self._switching:
            recent.pop(name, None)
            recent[name] = inputs, value
            if len(recent) > _MOST_RECENT:
                del recent[next(iter(recent))]
        return value

    def each(self, name: Hashable, inputs: Mapping[Key, object], work: Callable[[Key], T]) -> dict[Key, T]:
        """`work` for each key, but only where its inputs are not equal to those of the last call under this name.

        So one person's new recording costs one person's work. The inputs must have all that the work depends on.
        """
        return self.each_at_once(name, inputs, lambda keys: {key: work(key) for key in keys})

    def each_at_once(
        self, name: Hashable, inputs: Mapping[Key, object], work: Callable[[list[Key]], Mapping[Key, T]]
    ) -> dict[Key, T]:
        """As `each`, with one call for all that have changed. A key that it leaves out is asked for again next time."""
        inputs_before, before = self._by_inputs.get(name, ({}, {}))
        changed = [key for key, own in inputs.items() if key not in before or inputs_before[key] != own]
        fresh = work(changed) if changed else {}
        left_out = set(changed) - fresh.keys()
        now = {key: fresh[key] if key in fresh else before[key] for key in inputs if key not in left_out}
        self._by_inputs[name] = inputs, now
        return now
