"""Where each of the ten regions lies on the drawn sole, and which region a place on it belongs to."""

from math import hypot

from plantar_dash.model.layouts import STANDARD, WIDTH
from plantar_dash.model.regions import clinical_name

Place = tuple[float, float]  # Across from the medial edge, and along from the heel, as shares of the foot.

MIDDLES: dict[str, Place] = {
    **{clinical_name(region.name): (region.across, region.along) for region in STANDARD.regions},
    "Lesser toes": (0.56, 0.83),
    "Medial midfoot": (0.36, 0.37),
}


def region_at(place: Place) -> str:
    """The one whose middle is nearest."""
    across, along = place
    return min(MIDDLES, key=lambda name: hypot(WIDTH * (across - MIDDLES[name][0]), along - MIDDLES[name][1]))
