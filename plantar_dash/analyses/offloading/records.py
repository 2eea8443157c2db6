"""A fitting as plain values, for JSON and DataFrames."""

from typing import Any

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict, HotSpot, SiteVerdict
from plantar_dash.analyses.person.limit import mid_gait_steps
from plantar_dash.analyses.person.visits import Visit

Record = dict[str, Any]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)


def site_record(site: SiteVerdict) -> Record:
    after = site.after if site.unit == "kPa" else None
    return {
        "region": site.region,
        "before_kpa": _rounded(site.before_kpa),
        "after_kpa": _rounded(site.after_kpa),
        "after_low_kpa": _rounded(after.low) if after else None,
        "after_high_kpa": _rounded(after.high) if after else None,
        "change_pct": None if site.change is None else _rounded(100 * site.change),
        "verdict": site.verdict,
        "close": site.close,
        "why": wording.why_site(site),
        "set_aside": site.set_aside,
    }


def hot_spot_record(spot: HotSpot) -> Record:
    return {
        "region": spot.region,
        "before_kpa": _rounded(spot.before_kpa),
        "after_kpa": _rounded(spot.after_kpa),
        "close": spot.close,
        "within_site": spot.within_site,
    }


def _steps(measures: FootMeasures | None) -> int | None:
    return mid_gait_steps(measures) if measures else None


def foot_record(foot: FootVerdict) -> Record:
    """Without its sites."""
    return {
        "side": foot.side,
        "verdict": foot.verdict,
        "reason": foot.reason,
        "new_hot_spots": [spot.region for spot in foot.new_hot_spots],
        "steps_before": _steps(foot.before),
        "steps_after": _steps(foot.after),
        "doubts": wording.doubts(foot.doubts),
    }


def _whole_foot(foot: FootVerdict) -> Record:
    return foot_record(foot) | {
        "sites": [site_record(site) for site in foot.sites],
        "hot_spot_peaks": [hot_spot_record(spot) for spot in foot.new_hot_spots],
    }


def walk_title(fitting: Fitting, walk: Visit | None) -> str | None:
    return fitting.title(walk) if walk else None


def fitting_record(fitting: Fitting) -> Record:
    return {
        "before": walk_title(fitting, fitting.baseline),
        "after": walk_title(fitting, fitting.after),
        "verdict": fitting.verdict,
        "feet": [_whole_foot(foot) for foot in fitting.feet],
        "rounds": [
            {"after": fitting.title(one.after), "verdict": one.verdict, "feet": list(map(_whole_foot, one.feet))}
            for one in fitting.rounds
        ],
        "walks": [fitting.title(walk) for walk in fitting.walks],
        "notices": fitting.notices,
        "limit_kpa": fitting.settings.limit_kpa,
        "fall_pct": _rounded(100 * fitting.settings.fall),
        "synthetic": fitting.is_synthetic,
    }
