"""The footwear check. docs/methods.md has its conditions."""

from dataclasses import dataclass
from typing import Literal

from plantar_dash.analyses.measures.comparing import hot_spots, main_peak
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.person import limit
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.time_words import place_in_time
from plantar_dash.present.pressure_scale import LIMIT_KPA

_MOVED_SHARE = 0.1
_MOVED_KPA = 10.0


@dataclass(frozen=True)
class FootwearRule:
    """The IWGDF 2023 guideline's definition of demonstrated pressure relief in walking."""

    below_kpa: float = LIMIT_KPA
    lower_by: float = 0.3

    def __post_init__(self) -> None:
        if not (0 < self.below_kpa <= 5000 and 0 < self.lower_by < 1):
            raise Refused("The limit must be above 0 kPa, and the reduction between 0 and 100%.")


@dataclass(frozen=True)
class CriterionResult:
    verdict: Literal["met", "not met", "not assessable"]
    reason: str


@dataclass(frozen=True)
class FootwearCheck:
    below_limit: CriterionResult
    reduced: CriterionResult
    moved_to: list[str]


def regional_peaks(measures: FootNumbers) -> dict[str, float]:
    """From toes to heel, in the best kind of peak that the device gives."""
    peaks = {spot.region: spot.peak.mean for spot in hot_spots(measures)}
    return {region.name: peaks[region.name] for region in measures.regions if region.name in peaks}


def _why_not_assessable(measures: FootNumbers) -> str | None:
    return limit.why_no_verdict(measures) or limit.why_peaks_are_unsure(measures)


def _not_assessable(reason: str) -> CriterionResult:
    return CriterionResult("not assessable", reason)


def _unless_a_place_is_unseen(after: FootNumbers, result: CriterionResult) -> CriterionResult:
    """A sensor that reads nothing can pass for relief, but cannot undo a failure."""
    reason = limit.why_a_place_is_unseen(after)
    return _not_assessable(reason) if reason and result.verdict == "met" else result


def _below_limit(after: FootNumbers, rule: FootwearRule) -> CriterionResult:
    if reason := limit.why_no_limit(after):
        return _not_assessable(reason)
    worst = hot_spots(after)[0]
    reason = f"The highest peak is {worst.peak.mean:.0f} kPa ({worst.region})."
    if worst.peak.high and worst.peak.mean < rule.below_kpa <= worst.peak.high:
        reason += f" That is close: its 95% interval reaches {worst.peak.high:.0f} kPa."
    return CriterionResult("met" if worst.peak.mean < rule.below_kpa else "not met", reason)


def _moment(measures: FootNumbers) -> tuple[str, int, int]:
    """The day, and within it what words such as "before" and "after" say."""
    session_stage, _ = place_in_time(measures.foot.label.session)
    trial_stage, _ = place_in_time(measures.foot.label.trial)
    return measures.foot.date or "", session_stage, trial_stage


def _comparable(before: FootNumbers | None, after: FootNumbers) -> FootNumbers | Unavailable:
    """The earlier walk, if the later one can be compared with it."""
    if before is None:
        return Unavailable("It needs an earlier recording of this foot to compare with.")
    if reason := _why_not_assessable(before):
        return Unavailable(f"Before: {reason}")
    same_device = before.foot.set == after.foot.set and main_peak(before) == main_peak(after)
    if not same_device or regional_peaks(before).keys() != regional_peaks(after).keys():
        return Unavailable("The two recordings are not from the same device, with the same regions.")
    if not before.foot.date or not after.foot.date:
        return Unavailable("It needs the dates of both recordings.")
    if _moment(before) > _moment(after):
        return Unavailable("The recording chosen as before is the later one.")
    return before


def _reduced(before_kpa: dict[str, float], after_kpa: dict[str, float], rule: FootwearRule) -> CriterionResult:
    """Relief is asked for where the pressure was high: at or over the limit, or else at the highest place."""
    high_from_kpa = min(rule.below_kpa, max(before_kpa.values()))
    falls = {region: 1 - after_kpa[region] / peak for region, peak in before_kpa.items() if peak >= high_from_kpa}
    changes = [f"{region} {'fell' if fall >= 0 else 'rose'} by {abs(fall):.1%}" for region, fall in falls.items()]
    is_met = min(falls.values()) >= rule.lower_by - 1e-9
    return CriterionResult("met" if is_met else "not met", "; ".join(changes) + ".")


def check_footwear(before: FootNumbers | None, after: FootNumbers, rule: FootwearRule) -> FootwearCheck:
    if reason := _why_not_assessable(after):
        neither = _not_assessable(reason)
        return FootwearCheck(below_limit=neither, reduced=neither, moved_to=[])
    below_limit = _unless_a_place_is_unseen(after, _below_limit(after, rule))
    earlier = _comparable(before, after)
    if isinstance(earlier, Unavailable):
        return FootwearCheck(below_limit, reduced=_not_assessable(earlier.reason), moved_to=[])
    before_kpa = regional_peaks(earlier)
    after_kpa = regional_peaks(after)
    reduced = _unless_a_place_is_unseen(after, _reduced(before_kpa, after_kpa, rule))
    moved_to = [
        region for region, peak in before_kpa.items() if after_kpa[region] - peak > max(_MOVED_KPA, _MOVED_SHARE * peak)
    ]
    return FootwearCheck(below_limit, reduced, moved_to)
