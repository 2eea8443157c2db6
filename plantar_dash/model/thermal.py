"""One foot's thermogram, ready for analysis."""

from dataclasses import dataclass, field

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Side

ANGIOSOMES = ("LCA", "LPA", "MCA", "MPA")
THERMOGRAM = Layout("thermogram", (), in_shoe=False)
CELSIUS = "°C"


@dataclass(frozen=True, eq=False)
class ThermalFoot:
    """The sole seen from below with the toes in row 0, so a left foot has its medial side in the low columns.

    `temperature_c` is NaN off the foot. `picture` (rows, columns, RGB from 0 to 255) and `angiosomes`, of the same
    shape, are there only where files supplied them.
    """

    side: Side
    temperature_c: Floats
    picture: Floats | None = None
    angiosomes: dict[str, Mask] = field(default_factory=dict)
