"""Pressure in walking: the fitting's verdict, peaks over the limit, and rises."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from plantar_dash.analyses.findings.kinds import Check, Evidence, Finding, foot_words
from plantar_dash.analyses.findings.rules import fitting, rise
from plantar_dash.analyses.measures.comparing import regional_peaks
from plantar_dash.analyses.measures.measuring import measure_ahead, measure_feet
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.method.rule import is_over
from plantar_dash.analyses.offloading.results import Fitting
from plantar_dash.analyses.person import limit
from plantar_dash.analyses.person.visits import Visit, is_earlier, visits
from plantar_dash.model.clinic import WHOLE_FOOT, place_words, plain_place
from plantar_dash.model.recording import SIDES, RecordingSet, Side
from plantar_dash.model.wording import count, listing, sentence_case
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import events
from plantar_dash.study.store import Study

_MOST_RISES_NAMED = 2
_MOST_PEAKS_NAMED = 3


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
    return {region: peak for region, peak in regional_peaks(walk.numbers).items() if is_over(peak, limit_kpa)}


def _latest_pairs(walks: list[_Walk]) -> list[tuple[_Walk, _Walk]]:
    """For each kind of recording, its latest walk that can be compared, after the one before it."""
    pairs: dict[RecordingSet, tuple[_Walk, _Walk]] = {}
    for after, before in permutations(walks, 2):
        if after.visit.set in pairs or not is_earlier(before.visit, after.visit):
            continue
        if before.numbers and after.numbers and rise.can_compare(before.numbers, after.numbers):
            pairs[after.visit.set] = before, after
    return list(pairs.values())


class _CheckedFoot:
    """One foot's findings. A place that one of them names is not named again by a less urgent one."""

    def __init__(self, walks: list[_Walk], side: Side | None, fitted: Fitting) -> None:
        self._side = side
        self._fitted = fitted
        self._limit_kpa = fitted.settings.limit_kpa
        self._in_shoe = [walk for walk in walks if walk.visit.set.in_shoe and walk.visit.unit == "kPa"]
        self._pairs = _latest_pairs(walks) if side else []
        self._failures = fitting.failures(fitted, side)

    def _later_than(self, walk: _Walk) -> list[_Walk]:
        """Recordings of unknown side need not be of one foot."""
        return [other for other in self._in_shoe if self._side and is_earlier(walk.visit, other.visit)]

    def _stands_over_limit(self, walk: _Walk) -> bool:
        """Until a walk that is known to be later sees the whole sole."""
        is_superseded = any(not other.why_no_all_clear for other in self._later_than(walk))
        return bool(_peaks_over(walk, self._limit_kpa)) and not is_superseded

    def _over_limit(self) -> Finding | None:
        walk = next(filter(self._stands_over_limit, self._in_shoe), None)
        if walk is None:
            return None
        over = _peaks_over(walk, self._limit_kpa)
        regions = [region for region in over if (walk.visit.key, region) not in self._failures.told]
        if not regions:
            return None
        regions.sort(key=lambda region: -over[region])
        names = [plain_place(self._side, regions[0]), *(place_words(self._side, region) for region in regions[1:])]
        peaks = [f"{over[region]:.0f} kPa at the {name}" for region, name in zip(regions, names, strict=True)]
        if len(peaks) > _MOST_PEAKS_NAMED + 1:
            peaks[_MOST_PEAKS_NAMED:] = [f"over the limit at {count(len(peaks) - _MOST_PEAKS_NAMED, 'more place')}"]
        words = f"In the shoe, the peak was {listing(peaks)}. The limit is {self._limit_kpa:g} kPa."
        if self._later_than(walk):
            words += " No later walk could show that it has come down."
        evidence = Evidence("/participants/person", {"visit": walk.visit.key})
        return Finding("over limit", self._side, words, evidence, walk.visit.label.date, over[regions[0]])

    def _rise(self, before: _Walk, after: _Walk) -> Finding | None:
        found = rise.rises(before.numbers, after.numbers) if before.numbers and after.numbers else []
        found = [one for one in found if (after.visit.key, one.region) not in self._failures.told]
        if not found:
            return None
        changes = [
            f"from {one.before:.0f} to {one.after:.0f} {after.visit.unit} at the {place_words(self._side, one.region)}"
            for one in found[:_MOST_RISES_NAMED]
        ]
        if unnamed := len(found) - len(changes):
            changes.append(f"at {count(unnamed, 'more place')}")
        wearing = "In the shoe" if after.visit.set.in_shoe else "Barefoot"
        words = f"{wearing}, the peak rose {listing(changes)}. That is more than the steps vary."
        evidence = Evidence("/participants/person/follow-up", {"before": before.visit.key, "after": after.visit.key})
        size = 1 - found[0].before / found[0].after
        return Finding("rise", self._side, words, evidence, after.visit.label.date, size)

    def gap(self) -> str | None:
        if self._in_shoe and (reason := self._in_shoe[0].why_no_all_clear):
            return f"the latest walk in shoes cannot show that all is under the limit. {reason}"
        return fitting.why_no_verdict(self._fitted, self._side)

    def add_to(self, result: Check) -> None:
        others = [self._over_limit(), *(self._rise(before, after) for before, after in self._pairs)]
        result.findings += [*self._failures.findings, *filter(None, others)]
        if result.findings or self._pairs or any(not walk.why_no_all_clear for walk in self._in_shoe):
            result.was_judged = True


def _check(study: Study, member: Member) -> Check:
    result = Check()
    every = visits(member)
    fitted = fitting_of(study, member)
    lost_feet = {event.side for event in events.of_participant(study, member.key) if event.extent == WHOLE_FOOT}
    sides_by_gap = defaultdict(list)
    for side in (*SIDES, None):
        if side and side in lost_feet:
            continue
        foot = _CheckedFoot(_walks(study, every, side), side, fitted)
        foot.add_to(result)
        if gap := foot.gap():
            sides_by_gap[gap].append(side)
    for gap, sides in sides_by_gap.items():
        feet = "both feet" if sides == list(SIDES) else listing(map(foot_words, sides))
        result.gaps.append(f"{sentence_case(feet)}: {gap}")
    return result


def check_each(study: Study, members: Sequence[Member]) -> list[Check]:
    # All at once, since each commit waits for the disk.
    walks = [visit for member in members for visit in visits(member) if visit.is_walk]
    measure_ahead(study, [foot for walk in walks if walk.unit or walk.set.in_shoe for foot in walk.feet])
    return [_check(study, member) for member in members]
