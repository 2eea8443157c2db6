"""What can be chosen in a sway analysis."""

from dataclasses import dataclass
from typing import Literal

from plantar_dash.model.errors import Refused

Centroid = Literal["pam", "dba"]
SLOT_LENGTHS_S = (3.0, 5.0, 6.0, 10.0)
USUAL_SLOT_S = 5.0
USUAL_KS = (3, 4, 5)
MOST_CLUSTERS = 10
# The 12 Hz filter leaves next to nothing that this rate cannot hold, and DTW takes the square of the rate.
USUAL_RATE_HZ = 30


@dataclass(frozen=True)
class SwayMethod:
    """Every combination is run."""

    slots_s: tuple[float, ...] = (USUAL_SLOT_S,)
    ks: tuple[int, ...] = USUAL_KS
    centroids: tuple[Centroid, ...] = ("pam",)
    rate_hz: int = USUAL_RATE_HZ
    seed: int = 0

    def __post_init__(self) -> None:
        if not (self.slots_s and self.ks and self.centroids):
            raise Refused("Choose at least one slot length, one number of clusters and one method.")
        if not all(1 <= seconds <= 30 for seconds in self.slots_s) or not 10 <= self.rate_hz <= 100:
            raise Refused("A slot must last from 1 to 30 s, at 10 to 100 Hz.")
        if not all(2 <= k <= MOST_CLUSTERS for k in self.ks):
            raise Refused(f"The number of clusters must be from 2 to {MOST_CLUSTERS}.")
