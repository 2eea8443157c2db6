"""What can be chosen in a profile analysis. Light to import: pages and commands build these."""

from dataclasses import dataclass
from typing import Literal

from plantar_dash.model.errors import Refused

Distance = Literal["rpp", "pairs", "centers", "peaks", "impulses"]
Algorithm = Literal["kmedoids", "dbscan", "single", "complete", "average"]

# Shares of the standing load below which pressure counts as released. Each is measured, so a change is instant.
RELEASE_THRESHOLDS = tuple(percent / 100 for percent in range(5, 55, 5))
RELEASE_BELOW = 0.2


@dataclass(frozen=True)
class RegionalLoad:
    """A clinical measure of each region, on which a distance is Euclidean."""

    measure: str
    title: str
    unit: str


# The other distances compare relative pressure.
LOADS = {
    "peaks": RegionalLoad("peak_kpa", "Peak pressure", "kPa"),
    "impulses": RegionalLoad("load_share_pct", "Share of the impulse", "%"),
}


@dataclass(frozen=True)
class Method:
    """`k` is chosen by silhouette when None. For DBSCAN it is minPts."""

    distance: Distance = "rpp"
    algorithm: Algorithm = "kmedoids"
    k: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.k is not None and self.k < 2:
            raise Refused("The number of clusters, or DBSCAN's minPts, must be 2 or more.")
        if not 0 <= self.seed < 2**32:
            raise Refused("The seed must be a whole number from 0 to 4,294,967,295.")
