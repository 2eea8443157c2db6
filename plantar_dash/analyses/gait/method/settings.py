"""What can be chosen in a gait analysis."""

from dataclasses import dataclass
from typing import Literal

from plantar_dash.model.errors import Refused

Feet = Literal["mirrored", "both", "left", "right"]
Kernel = Literal["gaussian", "linear", "polynomial"]
MOST_MODELS = 10


@dataclass(frozen=True)
class GaitMethod:
    """Without `clusters`, the paper's numbers: four for both feet as they are, and otherwise two."""

    feet: Feet = "mirrored"
    clusters: int | None = None
    kernel: Kernel = "gaussian"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.clusters is not None and not 2 <= self.clusters <= MOST_MODELS:
            raise Refused(f"The number of models must be from 2 to {MOST_MODELS}.")
