"""Sites, their relief, new hot spots, and the verdict for the foot."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from plantar_dash.analyses.offloading.method.doubts import doubts_about
from plantar_dash.analyses.offloading.method.footprint import by_cell, cells_round, moved_back, shift_between
from plantar_dash.analyses.offloading.method.types import (
    Doubt,
    HotSpot,
    Judgement,
    SiteReason,
    SiteVerdict,
    Verdict,
    Walk,
)
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.regions import toes_to_heel
from plantar_dash.numerics.estimates import Estimate

_ROUNDING_KPA = 1e-3  # Samples are stored in single precision, and a peak exactly on a line must stay on it.


@dataclass(frozen=True)
class Marked:
    """What staff have said of one foot, by region. `set_aside` has their reasons, and what is `gone` is amputated."""

    sites: Mapping[str, Sequence[SiteReason]] = field(default_factory=dict)
    set_aside: Mapping[str, str] = field(default_factory=dict)
    apertures: Collection[str] = ()
    gone: Collection[str] = ()


def is_over(peak_kpa: float, limit_kpa: float) -> bool:
    """At the limit counts as over it."""
    return peak_kpa >= limit_kpa - _ROUNDING_KPA


def _spans(peak: Estimate, line_kpa: float) -> bool:
    return peak.low is not None and peak.high is not None and peak.low < line_kpa < peak.high


def sites_of(
    before: Mapping[str, Estimate], after: Mapping[str, Estimate], marked: Marked, limit_kpa: float | None
) -> list[SiteVerdict]:
    """With their numbers, and no verdict yet. Peaks that are not in kPa have no limit."""
    reasons = {region: list(why) for region, why in marked.sites.items()}
    for region, peak in before.items():
        if limit_kpa is not None and is_over(peak.mean, limit_kpa):
            reasons.setdefault(region, []).append("over the limit")
    if before and not reasons.keys() - set(marked.gone):
        reasons.setdefault(max(before, key=lambda region: before[region].mean), []).append("highest")
    set_aside = {**dict.fromkeys(marked.gone, "amputated"), **marked.set_aside}
    sites = []
    for region in toes_to_heel(reasons):
        site = SiteVerdict(region, tuple(reasons[region]), before.get(region), after.get(region))
        if region in set_aside:
            site = replace(site, verdict="set aside", set_aside=set_aside[region])
        sites.append(site)
    return sites


def _judged(site: SiteVerdict, settings: ClinicSettings) -> SiteVerdict:
    if site.set_aside or site.before is None or site.after is None:
        return site
    fallen_kpa = (1 - settings.fall) * site.before.mean
    close = _spans(site.after, max(settings.limit_kpa, fallen_kpa))
    if not is_over(site.after.mean, settings.limit_kpa):
        return replace(site, verdict="met", relieved_by="limit", close=close)
    if site.after.mean <= fallen_kpa + _ROUNDING_KPA:
        return replace(site, verdict="met", relieved_by="fall", close=close)
    return replace(site, verdict="not met", close=close)


def _risen_place(region: str, before: Walk, after: Walk, limit_kpa: float) -> HotSpot | None:
    """The highest one. Only the earlier interval counts, or one hard step afterwards could widen the way to a pass."""
    risen = []
    cells = by_cell(before)
    shift = shift_between(before, after)
    for key, sensor in after.sensors.items():
        if sensor.region != region or sensor.place is None or not is_over(sensor.place.mean, limit_kpa):
            continue
        cell = moved_back(sensor.cell, shift) if sensor.cell else None
        same = cells.get(cell) if cell else before.sensors.get(key)
        earlier = same.place if same else None
        # A place one cell away is mostly the same 2 cm², and the flank of a peak that slid there has not risen.
        beside = [cells[near].place for near in cells_round(cell) if near in cells] if cell else []
        usual_up_to_kpa = max((place.high or place.mean for place in (earlier, *beside) if place), default=0)
        if sensor.place.mean > usual_up_to_kpa + _ROUNDING_KPA:
            risen.append(
                HotSpot(
                    region,
                    before_kpa=earlier.mean if earlier else None,
                    after_kpa=sensor.place.mean,
                    close=_spans(sensor.place, max(limit_kpa, usual_up_to_kpa)),
                    within_site=True,
                    centre_mm=sensor.centre_mm,
                )
            )
    return max(risen, key=lambda spot: spot.after_kpa, default=None)


def _new_hot_spots(before: Walk, after: Walk, sites: Collection[str], limit_kpa: float) -> list[HotSpot]:
    spots = []
    for region, peak in after.peaks.items():
        if not is_over(peak.mean, limit_kpa):
            continue
        if region not in sites:
            earlier_kpa = before.peaks[region].mean if region in before.peaks else None
            spots.append(HotSpot(region, earlier_kpa, peak.mean, close=_spans(peak, limit_kpa)))
        elif spot := _risen_place(region, before, after, limit_kpa):
            spots.append(spot)
    return spots


def _allowing_for(doubts: Sequence[Doubt], site: SiteVerdict) -> SiteVerdict:
    """Relief needs sound sensors at the site. A failure stands, unless only the peak before was cut off."""
    own = [doubt for doubt in doubts if doubt.region in (site.region, None)]
    saturated = {doubt.when for doubt in own if doubt.kind == "saturated"}
    fall_is_understated = saturated == {"before"}
    if (site.verdict == "met" and own) or (site.verdict == "not met" and fall_is_understated):
        return replace(site, verdict="not assessable")
    return site


def judge(before: Walk, after: Walk, marked: Marked, settings: ClinicSettings) -> Judgement:
    """For two walks in kPa from one device."""
    limit_kpa = settings.limit_kpa
    sites = [_judged(site, settings) for site in sites_of(before.peaks, after.peaks, marked, limit_kpa)]
    site_regions = [site.region for site in sites]
    judged_regions = [site.region for site in sites if not site.set_aside]
    doubts = doubts_about(before, after, judged_regions, [*marked.apertures, *marked.gone], limit_kpa)
    sites = [_allowing_for(doubts, site) for site in sites]
    hot_spots = _new_hot_spots(before, after, site_regions, limit_kpa)
    close_regions = [
        region
        for region, peak in after.peaks.items()
        if region not in site_regions and not is_over(peak.mean, limit_kpa) and _spans(peak, limit_kpa)
    ]

    of_sites = {site.verdict for site in sites if not site.set_aside}
    verdict: Verdict = "not assessable"
    if hot_spots or "not met" in of_sites:
        verdict = "not met"
    elif of_sites == {"met"} and not doubts:
        verdict = "met"
    return Judgement(verdict, sites, hot_spots, doubts, close_regions)
