"""The stretches of walking, standing and no load that a pressure recording is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Literal

Activity = Literal["standing", "walking"]
BoutKind = Literal["standing", "walking", "unloaded"]
ACTIVITIES: tuple[Activity, Activity] = ("walking", "standing")
# Within a longer recording, a part with less is shown but not analysed.
LEAST_STEPS = 3
LEAST_STANDING_S = 10.0


@dataclass(frozen=True)
class Bout:
    """In a recording's own sequence, a bout ends where the next begins. Limits that staff set include their end."""

    kind: BoutKind
    start_s: float
    end_s: float

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("kind", "start_s", "end_s")

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


def time_spent_s(bouts: Iterable[Bout], kind: BoutKind) -> float:
    return sum(bout.duration_s for bout in bouts if bout.kind == kind)
