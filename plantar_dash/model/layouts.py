"""Where an insole's sensors lie, and which of them make up each region."""

from dataclasses import dataclass
from typing import Literal

Zone = Literal["toe", "medial forefoot", "central forefoot", "lateral forefoot", "midfoot", "heel"]


@dataclass(frozen=True)
class Region:
    """`across` runs from the medial edge (0) to the lateral (1), `along` from heel (0) to toe (1)."""

    name: str
    zone: Zone
    across: float
    along: float
    sensors: tuple[int, ...] = ()


@dataclass(frozen=True)
class Layout:
    """One device family's sensors. Feet are compared only within a family."""

    device: str
    channels: int
    regions: tuple[Region, ...]
    in_shoe: bool = True

    @property
    def region_names(self) -> list[str]:
        return [region.name for region in self.regions]


def _one_sensor_each(device: str, *regions: tuple[str, Zone, float, float]) -> Layout:
    return Layout(device, len(regions), tuple(Region(*region, (i,)) for i, region in enumerate(regions)))


# Positions read off Figure 7.1 of the foot-profile study (see docs/methods.md).
STANDARD = _one_sensor_each(
    "eight-region insole",
    ("D1", "toe", 0.16, 0.83),
    ("MTB-1", "medial forefoot", 0.15, 0.61),
    ("MTB-2", "central forefoot", 0.33, 0.63),
    ("MTB-3", "central forefoot", 0.51, 0.65),
    ("MTB-4", "lateral forefoot", 0.69, 0.63),
    ("MTB-5", "lateral forefoot", 0.87, 0.61),
    ("Lateral", "midfoot", 0.76, 0.35),
    ("Calcaneus", "heel", 0.58, 0.08),
)

# The database's sensors 1 to 8. They cannot tell the metatarsals apart, so they keep names of their own.
GAITPDB = _one_sensor_each(
    "gaitpdb insole",
    ("Heel", "heel", 0.56, 0.09),
    ("Rear lateral", "heel", 0.74, 0.27),
    ("Rear medial", "heel", 0.38, 0.27),
    ("Mid lateral", "midfoot", 0.76, 0.48),
    ("Mid medial", "midfoot", 0.32, 0.48),
    ("Fore lateral", "lateral forefoot", 0.74, 0.69),
    ("Fore medial", "medial forefoot", 0.24, 0.69),
    ("Toes", "toe", 0.38, 0.88),
)
