"""The marks that show a previous ulcer or a callus on every picture of a foot, and the sentence that explains them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import SITE_WORDS, Site, SiteKind
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import listing
from plantar_dash.present import theme

COLOUR = "#6d28a8"
SIGNS: dict[SiteKind, str] = {"ulcer": "◇", "callus": "□"}
ROUND_A_SENSOR_PX = 29  # Leaves the number in a sensor's circle free.
LARGE_PX = 17
SMALL_PX = 9

_SYMBOLS = {"ulcer": "diamond-open", "callus": "square-open"}


def on_side(sites: Iterable[Site], side: Side | None) -> list[Site]:
    """A foot whose side is not known has none."""
    return [site for site in sites if site.side == side]


def site_traces(sites: Sequence[Site], point_of: Callable[[Site], Floats], size_px: int) -> list[dict[str, Any]]:
    """Open shapes with a pale rim, so that they show on every colour and hide no reading."""
    if not sites:
        return []
    x, y = zip(*(theme.rounded(point_of(site)) for site in sites), strict=True)
    width_px = 2.4 if size_px > SMALL_PX else 1.6
    symbols = [_SYMBOLS[site.kind] for site in sites]

    def marks(colour: str, line_px: float) -> dict[str, Any]:
        marker = {"symbol": symbols, "size": size_px, "color": colour, "line": {"width": line_px}}
        points = {"type": "scatter", "x": list(x), "y": list(y), "mode": "markers", "marker": marker}
        return points | {"hoverinfo": "skip", "showlegend": False, "cliponaxis": False}

    named = {"name": "Sites", "text": [f"{site.words}, {site.where}" for site in sites]}
    return [marks(theme.PAPER, 2.2 * width_px), marks(COLOUR, width_px) | named]


def site_key(sites: Sequence[Site]) -> list[str]:
    """A note for a picture with these sites; none without any."""
    notes = []
    for kind, words in SITE_WORDS.items():
        if places := dict.fromkeys(site.where for site in sites if site.kind == kind):
            notes.append(f"{SIGNS[kind]} marks a {words}: {listing(places)}.")
    return notes


def site_suffix(sites: Sequence[Site], region: str) -> str:
    """To follow a region's name in a chart of one foot."""
    kinds = dict.fromkeys(site.kind for site in sites if site.region == region)
    return "".join(f' <span style="color:{COLOUR}">{SIGNS[kind]} {SITE_WORDS[kind]}</span>' for kind in kinds)
