"""The 16 sensors of a Moticon OpenGo insole."""

import numpy as np

from plantar_dash.model.arrays import Floats

DEVICE = "Moticon OpenGo"
SENSORS = 16
# Fitted by least squares to the total force in the example files of moticon-rego/moticon-opengo (Apache-2.0).
# Each is the part of the sole that the sensor stands for, which is more than the sensor covers.
_AREAS_CM2 = {
    "7": (
        *(12.37, 11.05, 13.36, 13.12, 13.13, 13.02, 17.98, 18.22),
        *(15.66, 12.43, 12.50, 12.68, 10.23, 10.13, 12.50, 6.47),
    )
}


def areas_cm2() -> dict[str, Floats]:
    """Each sensor's area, by the insole's size."""
    return {size: np.array(areas) for size, areas in _AREAS_CM2.items()}


def why_no_areas(size: str | None) -> str | None:
    if size in _AREAS_CM2:
        return None
    if not size:
        return "The file gives no Moticon insole size, so the sensors' areas are not known."
    return f"The sensors' areas are not known for Moticon size {size}, only for size 7."
