"""The ten regions of the sole under their clinical names, and a foot's sensors with the regions that they lie in."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Ints

REGIONS = (
    "Hallux",
    "Lesser toes",
    "MTH1",
    "MTH2",
    "MTH3",
    "MTH4",
    "MTH5",
    "Medial midfoot",
    "Lateral midfoot",
    "Heel",
)
# The paper's eight, in its order. Layouts, corrections and the JSON of `profiles` hold the names on the left.
PAPER_REGIONS = {
    "D1": "Hallux",
    "MTB-1": "MTH1",
    "MTB-2": "MTH2",
    "MTB-3": "MTH3",
    "MTB-4": "MTH4",
    "MTB-5": "MTH5",
    "Lateral": "Lateral midfoot",
    "Calcaneus": "Heel",
}
ADDED_REGIONS = ("Lesser toes", "Medial midfoot")
# Stored corrections name a region by its place here, so the paper's eight stay first.
NUMBERED_REGIONS = (*PAPER_REGIONS.values(), *ADDED_REGIONS)
NO_REGION = -1
UNDIVIDED = "Whole foot"


def clinical_name(name: str) -> str:
    """For one of the paper's names. Where a layout is at hand, `Layout.clinical_names` knows a device's own too."""
    return PAPER_REGIONS.get(name, name)


def toes_to_heel(names: Collection[str]) -> list[str]:
    """In the order of `REGIONS`. A device with regions of its own keeps its order."""
    return sorted(names, key=REGIONS.index) if set(names) <= set(REGIONS) else list(names)


@dataclass(frozen=True, eq=False)
class Sole:
    """One foot's sensors seen from above on its true side, with the toes up and the back of the heel at y = 0.

    `regions` has the channels under each clinical name, from toes to heel, and leaves out a region that has none.
    Those that are `amputated` stay in it, since a stump can bear load.
    `shapes_mm` has a polygon per sensor. A matrix has its grid in the layout instead, and point sensors have neither.
    Where `areas_cm2` is None, `why_no_areas` says why in a sentence.
    `length_mm` is that of the whole foot, whether or not its toes bear load, and `width_mm` that of the forefoot.
    Unless the sole `is_to_scale`, its millimetres are good for drawing only.
    """

    regions: dict[str, Ints]
    centres_mm: Floats
    areas_cm2: Floats | None
    shapes_mm: list[Floats] | None
    covers_sole: bool
    is_to_scale: bool
    length_mm: float = 260.0
    width_mm: float = 100.0
    amputated: tuple[str, ...] = ()
    why_no_areas: str | None = None

    def __post_init__(self) -> None:
        # Arrays come back from JSON as floats.
        regions = {name: np.asarray(channels, dtype=int) for name, channels in self.regions.items()}
        object.__setattr__(self, "regions", regions)

    def region_of(self, names: tuple[str, ...]) -> Ints:
        """Each channel's place among `names`, or `NO_REGION`."""
        places = np.full(len(self.centres_mm), NO_REGION)
        for place, name in enumerate(names):
            if name in self.regions:
                places[self.regions[name]] = place
        return places
