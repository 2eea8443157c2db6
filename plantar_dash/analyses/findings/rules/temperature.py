"""Warm spots in thermograms. Insoles raise none, since the limit is for bare feet at rest."""

from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.analyses.findings.kinds import Check, Evidence, Finding
from plantar_dash.analyses.thermal.method.asymmetry import LIMIT_C, ThermalSite, same_spot
from plantar_dash.analyses.thermal.visits import ThermalVisit, visits
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class _Spot:
    """As it last showed. Once confirmed, it stays so for as long as it is over the limit."""

    site: ThermalSite
    visit: ThermalVisit
    is_confirmed: bool


def _compared_sites(visit: ThermalVisit) -> set[str]:
    if visit.doubt or not (visit.asymmetry and visit.asymmetry.comparable):
        return set()
    return {site.name for site in visit.asymmetry.sites}


def _is_whole(visit: ThermalVisit) -> bool:
    return bool(_compared_sites(visit) and visit.asymmetry and not visit.asymmetry.not_compared)


def _has_cooled(spot: _Spot, later: ThermalVisit) -> bool:
    """Only a look at that very skin clears a spot, and an undated session may be the newer one."""
    if later.day and not spot.visit.day:
        return False
    if spot.visit.doubt:  # Its site's name cannot be trusted.
        return _is_whole(later)
    return spot.site.name in _compared_sites(later)


def _open_spots(earliest_first: list[ThermalVisit]) -> list[_Spot]:
    spots: list[_Spot] = []
    for visit in earliest_first:
        today = []
        for site in visit.flagged:
            # A spot whose peak has moved on leaves its edge over the limit at the old site.
            reach = [one for one in visit.over_limit if one == site or one.spot_at == site.name]
            continued = [spot for spot in spots if any(same_spot(spot.site, one) for one in reach)]
            is_confirmed = site in visit.confirmed or any(spot.is_confirmed for spot in continued)
            today.append(_Spot(site, visit, is_confirmed))
        unseen = [spot for spot in spots if not any(same_spot(spot.site, site) for site in visit.over_limit)]
        spots = [*today, *(spot for spot in unseen if not _has_cooled(spot, visit))]
    return spots


def _place_words(spot: _Spot) -> str:
    place = "in a place that its outline leaves unsure" if spot.visit.doubt else f"at the {spot.site.name}"
    return f"{abs(spot.site.difference_c):.1f} °C warmer {place}"


def _finding(spots: list[_Spot]) -> Finding:
    """Of one foot's spots, all confirmed or all not."""
    spots = sorted(spots, key=lambda spot: -abs(spot.site.difference_c))
    warmest = spots[0]
    words = f"The {warmest.site.warmer} foot is {listing(map(_place_words, spots))}."
    if warmest.is_confirmed:
        words += f" It was over {LIMIT_C} °C on two consecutive days."
    else:
        words += " Repeat the thermogram: it takes two consecutive days to confirm."
    return Finding(
        kind="confirmed temperature" if warmest.is_confirmed else "unconfirmed temperature",
        side=warmest.site.warmer,
        words=words,
        evidence=Evidence("/temperature/person", {"session": str(warmest.visit.entry.id)}),
        date=warmest.visit.entry.label.date,
        size=abs(warmest.site.difference_c),
    )


def _gap(latest: ThermalVisit) -> str | None:
    if latest.absent:
        return f"The latest thermograms lack the {latest.absent.side} foot, so left and right were not compared."
    if latest.doubt:
        return "An outline in the latest thermograms is in doubt, so a warm site could be missed."
    if not _compared_sites(latest):
        return "The feet in the latest thermograms differ too much in shape to be compared."
    if latest.asymmetry and latest.asymmetry.not_compared:
        return f"The latest thermograms could not be compared at the {listing(latest.asymmetry.not_compared)}."
    return None


def _check(study: Study, member: Member) -> Check:
    latest_first, left_out = visits(study, member.of_kind("thermogram"))
    if not latest_first:
        return Check(gaps=["No thermogram can be used."])
    latest = latest_first[0]
    result = Check(was_judged=any(map(_compared_sites, latest_first)))
    spots = _open_spots(latest_first[::-1])
    for side in SIDES:
        for is_confirmed in (True, False):
            if own := [spot for spot in spots if (spot.site.warmer, spot.is_confirmed) == (side, is_confirmed)]:
                result.findings.append(_finding(own))
    unusable = [one.entry for one in left_out if not one.entry.marks.excluded]
    if gap := _gap(latest):
        result.gaps.append(gap)
    elif any(entry.label.time_order > latest.entry.label.time_order for entry in unusable):
        result.gaps.append("The latest thermogram could not be used.")
    return result


def check_each(study: Study, members: Sequence[Member]) -> list[Check]:
    return [_check(study, member) for member in members]
