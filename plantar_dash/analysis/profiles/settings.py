"""What can be chosen in a profile analysis. Light to import: pages and commands build these."""

from dataclasses import dataclass, replace
from typing import Literal

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity

Preset = Literal["standard", "published", "raw"]
Samples = Literal["loaded", "all"]
Distance = Literal["rpp", "pairs", "centers"]
Algorithm = Literal["kmedoids", "dbscan", "single", "complete", "average"]

# Shares of the standing load below which pressure counts as released. Each is measured, so a change is instant.
RELEASE_THRESHOLDS = tuple(percent / 100 for percent in range(5, 55, 5))
RELEASE_BELOW = 0.2


@dataclass(frozen=True)
class Preprocessing:
    """`fence_iqr` and `span` of 0 switch cleaning and smoothing off. "loaded" is standing, or foot contact."""

    preset: Preset = "standard"
    fence_iqr: float = 1.5
    span: float = 0.05
    samples: Samples = "loaded"
    quantity: Quantity = "pressure"

    def __post_init__(self) -> None:
        if not 0 <= self.fence_iqr <= 10:
            raise Refused("The fence must be between 0 (off) and 10 interquartile ranges.")
        if not 0 <= self.span <= 0.5:
            raise Refused("The span must be between 0 (off) and 0.5, which is half of the recording.")

    @staticmethod
    def of(preset: Preset = "standard", **changes: float | str | None) -> "Preprocessing":
        """A preset with any changes that are not None."""
        base = Preprocessing("raw", 0.0, 0.0, "all") if preset == "raw" else Preprocessing(preset)
        stated = {name: value for name, value in changes.items() if value is not None}
        # 2 and 2.0 must give one cache key.
        return replace(base, **{n: v if isinstance(v, str) else float(v) for n, v in stated.items()})  # type: ignore[arg-type]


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
