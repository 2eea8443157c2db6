"""The flow of exclusions: how many people and feet remain after each step from the study to the result."""

from dataclasses import dataclass
from typing import TypeAlias

from plantar_dash.model.criteria import Criterion
from plantar_dash.model.wording import count


@dataclass(frozen=True)
class Headcount:
    """Only recordings of pressure have `feet`. A foot counts once for each session and condition."""

    people: int
    feet: int | None
    recordings: int

    def __str__(self) -> str:
        size = count(self.recordings, "recording") if self.feet is None else count(self.feet, "foot")
        return f"{size} of {count(self.people, 'person')}"


@dataclass(frozen=True)
class FlowRow:
    """`step` is in words, or is a filter's. That lost `unknown_people` since nothing tells whether they meet it."""

    step: str | Criterion
    remaining: Headcount
    unknown_people: int = 0


Flow: TypeAlias = list[FlowRow]
