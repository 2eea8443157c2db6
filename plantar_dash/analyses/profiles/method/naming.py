"""A plain name for each profile, from its mean RPP per region."""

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
        return "high, even load" if np.mean(list(zones.values())) >= 0.7 else "even load"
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


def profile_names(patterns: Sequence[Floats], layout: Layout) -> list[str]:
    """Profiles that would share a name are told apart by the region where each differs most from the others."""
    named = _pattern if layout.quantity == "pressure" else _warmth
    names = [named(_zone_loads(pattern, layout)) for pattern in patterns]
    result: list[str] = []
    for i, name in enumerate(names):
        if namesakes := [patterns[j] for j, other in enumerate(names) if other == name and j != i]:
            excess = patterns[i] - np.mean(namesakes, axis=0)
            options = [
                f"{name}, {'more' if excess[r] > 0 else 'less'} at {layout.clinical_names[r]}"
                for r in np.argsort(-np.abs(excess), kind="stable")
            ]
            name = next((option for option in options if option not in result), f"{name} ({i + 1})")
        result.append(name)
    return [sentence_case(name) for name in result]
