"""Where a previous ulcer or a callus lies on a thermogram."""

import numpy as np

from plantar_dash.analyses.thermal.method import regions
from plantar_dash.analyses.thermal.method.asymmetry import SITES
from plantar_dash.model.arrays import Mask
from plantar_dash.model.clinic import Site
from plantar_dash.model.places import MIDDLES
from plantar_dash.model.recording import Side

# A bare sole has its bones further forward than the drawn insole. In the terms of `SITES`.
_ON_BARE_SOLE = {
    "Hallux": SITES["big toe"],
    "Lesser toes": SITES["lesser toes"],
    "MTH1": SITES["first metatarsal head"],
    "MTH2": (0.27, 0.37),
    "MTH3": (0.28, 0.53),
    "MTH4": (0.30, 0.69),
    "MTH5": SITES["fifth metatarsal head"],
    "Medial midfoot": SITES["medial midfoot"],
    "Lateral midfoot": SITES["lateral midfoot"],
    "Heel": SITES["heel"],
}
_PLACE_WEIGHT = 0.5  # A click's distance from the middle counts by half, so that the mark stays in its region.


def site_pixel(site: Site, on_foot: Mask, side: Side) -> tuple[int, int]:
    """Row and column on a sole at full length that has the shape of `side`. An amputated site lies beyond the stump."""
    middle = MIDDLES[site.region]
    sideways, forwards = _PLACE_WEIGHT * np.subtract(site.place or middle, middle)
    from_toes, from_medial = np.clip(np.add(_ON_BARE_SOLE[site.region], (-forwards, sideways)), 0.02, 0.98)
    row = int(from_toes * len(on_foot))
    rows_with_skin = np.flatnonzero(on_foot.any(axis=1))
    nearest_row = rows_with_skin[np.abs(rows_with_skin - row).argmin()]
    across = from_medial if side == "left" else 1 - from_medial
    return row, int(np.abs(regions.across(on_foot)[nearest_row] - across).argmin())
