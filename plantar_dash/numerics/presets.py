"""How a foot's samples are cleaned, smoothed and chosen."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity

Preset = Literal["standard", "published", "raw"]
SampleChoice = Literal["loaded", "all"]


@dataclass(frozen=True)
class Preprocessing:
    """`fence_iqr` and `span` of 0 switch cleaning and smoothing off. "loaded" is standing, or foot contact."""

    preset: Preset = "standard"
    fence_iqr: float = 1.5
    span: float = 0.05
    samples: SampleChoice = "loaded"
    quantity: Quantity = "pressure"

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("preset", "fence_iqr", "span", "samples", "quantity")

    def __post_init__(self) -> None:
        if not 0 <= self.fence_iqr <= 10:
            raise Refused("The fence must be between 0 (off) and 10 interquartile ranges.")
        if not 0 <= self.span <= 0.5:
            raise Refused("The span must be between 0 (off) and 0.5, which is half of the recording.")

    @staticmethod
    def of(preset: Preset = "standard", **changes: float | str | None) -> "Preprocessing":
        """A preset with any changes that are not None."""
        base = Preprocessing(preset)
        if preset == "raw":
            base = Preprocessing(preset, fence_iqr=0.0, span=0.0, samples="all")
        stated: dict[str, Any] = {}
        for name, value in changes.items():
            if isinstance(value, str):
                stated[name] = value
            elif value is not None:
                stated[name] = float(value)  # 2 and 2.0 must give one cache key.
        return replace(base, **stated)
