"""One foot's thermogram, ready for analysis."""

from dataclasses import dataclass, field

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Side

ANGIOSOMES = ("LCA", "LPA", "MCA", "MPA")
PICTURE = "picture"
THERMOGRAM = Layout("thermogram", (), in_shoe=False)
CELSIUS = "°C"
# What staff can record, and the share of the length that each usually takes.
AMPUTATIONS = {"big toe": 0.0, "lesser toes": 0.0, "all toes": 0.17, "forefoot": 0.3, "forefoot and midfoot": 0.5}


@dataclass(frozen=True, eq=False)
class ThermalFoot:
    """The sole seen from below with the toes in row 0, so a left foot has its medial side in the low columns.

    `temperature_c` is NaN off the foot. `picture` (rows, columns, RGB from 0 to 255) and `angiosomes`, of the same
    shape, are there only where files supplied them. `amputated` is what staff have recorded, and
    `missing_share` is how much of a whole foot's length lies in front of the outline.
    """

    side: Side
    temperature_c: Floats
    picture: Floats | None = None
    angiosomes: dict[str, Mask] = field(default_factory=dict)
    amputated: tuple[str, ...] = ()
    missing_share: float = 0.0

    @property
    def amputated_across(self) -> bool:
        return any(AMPUTATIONS[name] for name in self.amputated)
