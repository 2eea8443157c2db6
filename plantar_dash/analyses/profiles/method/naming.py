"""A plain name for each profile, from its mean RPP or its mean loads per region."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.wording import sentence_case

_PEAK_RATIO = 1.3
_LOW_RATIO = 0.6
_FOREFOOT = ("medial forefoot", "central forefoot", "lateral forefoot")


def _zone_loads(mean_rpp: Floats, layout: Layout) -> dict[str, float]:
    """The highest region of each zone, since a hot spot matters more than its neighbours."""
    loads: dict[str, float] = defaultdict(float)
    for region, value in zip(layout.regions, mean_rpp, strict=True):
        loads[region.zone] = max(loads[region.zone], float(value))
    return loads


def _pattern(zones: dict[str, float]) -> str:
    ranked = sorted(zones, key=lambda zone: -zones[zone])
    top = zones[ranked[0]]
    if top >= _PEAK_RATIO * zones[ranked[1]]:
        return f"{ranked[0]} peak"
    forefoot = [zones[zone] for zone in _FOREFOOT if zone in zones]
    behind = [zones[zone] for zone in ("midfoot", "heel") if zone in zones]
    if forefoot and behind and min(forefoot) >= _PEAK_RATIO * max(behind):
        return "whole forefoot load"
    low = [zone for zone in reversed(ranked) if zones[zone] < _LOW_RATIO * top]
    if not low:
        return "even load"
    if "medial forefoot" in low and "lateral forefoot" not in low:
        return "lateral shift"
    if "lateral forefoot" in low and "medial forefoot" not in low and "heel" not in ranked[:1]:
        return "medial shift"
    if len(low) <= 2 and top >= 0.5:
        return f"low {low[0]} load"
    first = ranked[0].removesuffix(" forefoot") if ranked[1] in _FOREFOOT else ranked[0]
    return f"{first} and {ranked[1]} load"


def _warmth(zones: dict[str, float]) -> str:
    parts = {name: value for name, value in zones.items() if name not in _FOREFOOT}
    if forefoot := [zones[zone] for zone in _FOREFOOT if zone in zones]:
        parts["forefoot"] = float(np.mean(forefoot))
    warmest, *_, coolest = sorted(parts, key=lambda part: -parts[part]) * 2
    return f"warm {warmest}, cool {coolest}" if parts[warmest] - parts[coolest] > 0.15 else "evenly warm"


def _told_apart(names: list[str], patterns: Sequence[Floats], regions: Sequence[str]) -> list[str]:
    """Profiles that would share a name are told apart by the region where each differs most from the others."""
    result: list[str] = []
    for i, name in enumerate(names):
        if namesakes := [patterns[j] for j, other in enumerate(names) if other == name and j != i]:
            excess = patterns[i] - np.mean(namesakes, axis=0)
            options = [
                f"{name}, {'more' if excess[r] > 0 else 'less'} at {regions[r]}"
                for r in np.argsort(-np.abs(excess), kind="stable")
            ]
            name = next((option for option in options if option not in result), f"{name} ({i + 1})")
        result.append(name)
    return [sentence_case(name) for name in result]


def profile_names(patterns: Sequence[Floats], layout: Layout) -> list[str]:
    """RPP is relative to each foot's own highest value, so these names say nothing of how high that is."""
    named = _pattern if layout.quantity == "pressure" else _warmth
    return _told_apart([named(_zone_loads(pattern, layout)) for pattern in patterns], patterns, layout.clinical_names)


def peak_names(peaks_kpa: Sequence[Floats], regions: Sequence[str], *, with_level: bool) -> list[str]:
    """The level is left out of the name of a cluster of a few people, since it would give theirs away."""
    names = []
    for pattern in peaks_kpa:
        level = f", {round(pattern.max(), -1):.0f} kPa" if with_level else ""
        names.append(f"peak at {regions[int(pattern.argmax())]}{level}")
    return _told_apart(names, peaks_kpa, regions)


def share_names(shares: Sequence[Floats], usual_shares: Floats, regions: Sequence[str]) -> list[str]:
    """The heel has the largest share in most feet, so the name is of the share that most exceeds the cohort's."""
    names = []
    for pattern in shares:
        excess = pattern - usual_shares
        names.append(
            "the cohort's shares" if np.allclose(excess, 0) else f"larger share at {regions[int(excess.argmax())]}"
        )
    return _told_apart(names, shares, regions)
