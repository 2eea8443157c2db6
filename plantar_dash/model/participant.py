"""What a participant sheet says about one person."""

from dataclasses import dataclass, field, fields, replace
from typing import ClassVar, Literal

PATIENT = "patient"
VOLUNTEER = "volunteer"
NO_GROUP = "no group"

# Per measure: its range, and what to say of a value outside it.
PLAUSIBLE = {
    "age_years": (0, 125, "an age in years"),
    "height_cm": (90, 250, "a height in cm"),
    "weight_kg": (10, 400, "a weight in kg"),
    "risk_category": (0, 3, "a risk category from 0 to 3"),
}


def participant_key(participant_id: str) -> str:
    """`p017` and `P017` are one person."""
    return participant_id.casefold()


@dataclass(frozen=True)
class Participant:
    id: str
    group: str | None = None
    sex: Literal["f", "m", "other"] | None = None
    age_years: float | None = None
    height_cm: float | None = None
    weight_kg: float | None = None
    risk_category: int | None = None
    ulcer_history: str | None = None
    amputation: str | None = None
    withdrawn: bool = False
    other: dict[str, str] = field(default_factory=dict)

    FINGERPRINTED: ClassVar[tuple[str, ...]] = (
        "id",
        "group",
        "sex",
        "age_years",
        "height_cm",
        "weight_kg",
        "risk_category",
        "ulcer_history",
        "amputation",
        "withdrawn",
        "other",
    )

    @property
    def bmi(self) -> float | None:
        if self.height_cm is None or self.weight_kg is None:
            return None
        return self.weight_kg / (self.height_cm / 100) ** 2

    def updated_with(self, newer: "Participant") -> "Participant":
        """A later sheet overrides what it states; its empty cells erase nothing."""
        values = {one.name: getattr(newer, one.name) for one in fields(self)}
        stated = {name: value for name, value in values.items() if value is not None}
        return replace(self, **{**stated, "id": self.id, "other": self.other | newer.other})
