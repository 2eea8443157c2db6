"""Pressure in walking: the fitting's verdict, peaks over the limit, and rises."""

from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.analyses.findings.kinds import Check, Evidence, Finding, foot_words
from plantar_dash.analyses.findings.rules import rise
from plantar_dash.analyses.measures.comparing import regional_peaks
from plantar_dash.analyses.measures.measuring import measure_feet
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.person import limit
from plantar_dash.analyses.person.visits import Visit, is_earlier, visits
from plantar_dash.model.clinic import place_words
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import clinic
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class _Walk:
    """Of one foot. It has no `numbers` if its insole measured nothing or it cannot be analysed."""

    visit: Visit
    numbers: FootNumbers | None

    @property
    def why_no_all_clear(self) -> str | None:
        return limit.why_no_all_clear(self.numbers) if self.numbers else "The recording cannot be analysed."


def _walks(study: Study, every: list[Visit], side: Side | None) -> list[_Walk]:
    """Latest first."""
    found = []
    for visit in reversed(every):
        feet = [foot for foot in visit.feet if foot.side == side]
        if visit.is_walk and (feet or side in visit.blank_sides):
            measured, _ = measure_feet(study, feet if visit.unit else [])
            found.append(_Walk(visit, measured[0] if measured else None))
    return found


def _peaks_over(walk: _Walk, limit_kpa: float) -> dict[str, float]:
    if walk.numbers is None or limit.why_no_limit(walk.numbers):
        return {}
    return {region: peak for region, peak in regional_peaks(walk.numbers).items() if peak >= limit_kpa}


def _over_limit(
    in_shoe: list[_Walk], side: Side | None, limit_kpa: float, told: set[tuple[str, str]]
) -> Finding | None:
    """A peak stands until a later walk bears an all-clear. `told` has the visits' regions of other findings."""
    walk = next((walk for walk in in_shoe if _peaks_over(walk, limit_kpa)), None)
    if walk is None:
        return None
    later = [other for other in in_shoe if is_earlier(walk.visit, other.visit)]
    if side and any(not other.why_no_all_clear and not _peaks_over(other, limit_kpa) for other in later):
        return None
    peaks = {name: peak for name, peak in _peaks_over(walk, limit_kpa).items() if (walk.visit.key, name) not in told}
    if not peaks:
        return None
    highest_first = sorted(peaks, key=lambda region: -peaks[region])
    places = listing(f"{peaks[region]:.0f} kPa at the {place_words(side, region)}" for region in highest_first)
    words = f"In the shoe, the peak is {places}. The limit is {limit_kpa:g} kPa."
    if later:
        words += " No later walk could show that it has come down."
    evidence = Evidence("/participants/person", {"visit": walk.visit.key})
    return Finding("over limit", side, words, evidence, walk.visit.label.date, max(peaks.values()))


def _is_round_of_fitting(earlier: Visit, later: Visit) -> bool:
    """New footwear is meant to move load, and the fitting judges where it went."""
    is_same_day = earlier.label.date is not None and earlier.label.date == later.label.date
    return is_same_day and earlier.feet[0].condition != later.feet[0].condition


def _latest_pairs(walks: list[_Walk]) -> list[tuple[_Walk, _Walk]]:
    """For each kind of recording, its latest walk that can be compared, after the one before it."""
    pairs = {}
    for after in walks:
        for before in walks:
            if not (before.numbers and after.numbers and rise.can_compare(before.numbers, after.numbers)):
                continue
            if is_earlier(before.visit, after.visit) and not _is_round_of_fitting(before.visit, after.visit):
                pairs.setdefault(after.visit.set, (before, after))
    return list(pairs.values())


def _rise(before: _Walk, after: _Walk, side: Side, told: set[tuple[str, str]]) -> Finding | None:
    found = rise.rises(before.numbers, after.numbers) if before.numbers and after.numbers else []
    found = [one for one in found if (after.visit.key, one.region) not in told]
    if not found:
        return None
    unit = after.visit.unit
    changes = listing(
        f"from {one.before:.0f} to {one.after:.0f} {unit} at the {place_words(side, one.region)}" for one in found
    )
    wearing = "In the shoe" if after.visit.set.in_shoe else "Barefoot"
    words = f"{wearing}, the peak rose {changes}. That is more than the steps vary."
    evidence = Evidence("/participants/person/follow-up", {"before": before.visit.key, "after": after.visit.key})
    return Finding("rise", side, words, evidence, after.visit.label.date, 1 - found[0].before / found[0].after)


def _check_foot(
    walks: list[_Walk], side: Side | None, limit_kpa: float, told: set[tuple[str, str]], result: Check
) -> None:
    in_shoe = [walk for walk in walks if walk.visit.set.in_shoe and walk.visit.unit == "kPa"]
    found = [_over_limit(in_shoe, side, limit_kpa, told)]
    if in_shoe and (reason := in_shoe[0].why_no_all_clear):
        result.gaps.append(f"{sentence_case(foot_words(side))}: the latest walk in shoes bears no all-clear. {reason}")
    elif in_shoe:
        result.was_judged = True
    if side:
        for before, after in _latest_pairs(walks):
            result.was_judged = True
            found.append(_rise(before, after, side, told))
    result.findings += filter(None, found)


def _check(study: Study, member: Member) -> Check:
    result = Check()
    every = visits(member)
    limit_kpa = clinic.settings(study).limit_kpa
    for side in (*SIDES, None):
        _check_foot(_walks(study, every, side), side, limit_kpa, set(), result)
    result.was_judged |= bool(result.findings)
    return result


def check_each(study: Study, members: Sequence[Member]) -> list[Check]:
    return [_check(study, member) for member in members]
