"""A participant's fitting, from their walks, their sites and what staff have chosen."""

from collections import defaultdict
from dataclasses import replace

from plantar_dash.analyses.measures.measuring import measure_foot
from plantar_dash.analyses.offloading import pairing, wording
from plantar_dash.analyses.offloading.feet import WalkedFoot, foot_verdict
from plantar_dash.analyses.offloading.method.rule import Marked
from plantar_dash.analyses.offloading.method.types import SiteReason
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict, Round
from plantar_dash.analyses.person.visits import Visit, is_earlier, visit_titles, visits
from plantar_dash.model.clinic import WHOLE_FOOT
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.regions import REGIONS
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import clinic, events, fittings, sites
from plantar_dash.study.store import Study

_REGIONS_LOST = {
    "big toe": ("Hallux",),
    "lesser toes": ("Lesser toes",),
    "all toes": ("Hallux", "Lesser toes"),
    "forefoot": REGIONS[: REGIONS.index("Medial midfoot")],
    "forefoot and midfoot": REGIONS[: REGIONS.index("Heel")],
}


class _Checker:
    """Measures each foot of each walk once."""

    def __init__(self, study: Study, member: Member) -> None:
        self._study = study
        self._sites = sites.of_participant(study, member.key)
        self._events = events.of_participant(study, member.key)
        self._recorded_sides = {entry.label.side for entry in member.entries if entry.label.side}
        self._walked: dict[tuple[str, Side | None], WalkedFoot] = {}
        self.settings = clinic.settings(study)
        self.choices = fittings.of_participant(study, member.key)

    def _measure(self, visit: Visit, side: Side | None) -> WalkedFoot:
        foot = next((foot for foot in visit.feet if foot.side == side), None)
        if foot is None:
            return WalkedFoot(why_missing=wording.BLANK_INSOLE if side in visit.blank_sides else wording.NO_RECORDING)
        measures = measure_foot(self._study, foot)
        return WalkedFoot(why_missing=measures.reason) if isinstance(measures, Unavailable) else WalkedFoot(measures)

    def walked(self, visit: Visit | None, side: Side | None) -> WalkedFoot:
        if visit is None:
            return WalkedFoot()
        if (visit.key, side) not in self._walked:
            self._walked[visit.key, side] = self._measure(visit, side)
        return self._walked[visit.key, side]

    @property
    def has_unplaced_ulcer(self) -> bool:
        return any(one.kind == "ulcer" and one.site is None for one in self._events)

    def can_be_assessed(self, visit: Visit) -> bool:
        return any(self.walked(visit, foot.side).can_be_assessed for foot in visit.feet if foot.side)

    def _marked(self, side: Side | None, after: Visit | None) -> Marked:
        reasons: dict[str, list[SiteReason]] = defaultdict(list)
        for site in self._sites:
            if site.side == side and site.kind not in reasons[site.region]:
                reasons[site.region].append(site.kind)
        recorded = {entry.id for entry in after.entries} if after else set()
        day = after.label.date if after else None
        extents = [one.extent for one in self._events if one.extent and one.side == side and one.had_happened_by(day)]
        return Marked(
            gone=[region for extent in extents for region in _REGIONS_LOST.get(extent, ())],
            sites=dict(reasons),
            set_aside={one.region: one.reason for one in self.choices.set_aside if one.side == side},
            apertures=[one.region for one in self.choices.apertures if one.side == side and one.recording in recorded],
        )

    def _sides(self, before: Visit | None, after: Visit | None) -> list[Side | None]:
        """A foot with a site is never passed over in silence, unless it has been amputated."""
        walked = [visit for visit in (before, after) if visit]
        expected: set[Side | None] = {site.side for site in self._sites}
        if not walked:
            expected |= self._recorded_sides
        for visit in walked:
            expected |= {*visit.blank_sides, *(foot.side for foot in visit.feet)}
        lost = {one.side for one in self._events if one.extent == WHOLE_FOOT}
        latest = {foot.side for visit in walked[-1:] for foot in visit.feet}
        return [side for side in (*SIDES, None) if side in (expected - lost) | latest]

    def feet(self, before: Visit | None, after: Visit | None, obstacles: list[str]) -> list[FootVerdict]:
        return [
            foot_verdict(
                side,
                self.walked(before, side),
                self.walked(after, side),
                self._marked(side, after),
                self.settings,
                obstacles,
            )
            for side in self._sides(before, after)
        ]

    def round(self, before: Visit, after: Visit, *, is_in_order: bool) -> Round:
        obstacles = []
        if not is_in_order:
            obstacles.append(wording.UNKNOWN_ORDER)
        if not pairing.is_same_device(before, after):
            obstacles.append(wording.other_device(before.set, after.set))
        return Round(before, after, self.feet(before, after, obstacles))


def _wanted(
    every: list[Visit], choices: fittings.Choices, before: str | None, after: str | None
) -> tuple[Visit | None, Visit | None]:
    """A name outranks the stored choice."""
    walks = list(filter(pairing.is_in_shoe_walk, every))
    named_before, named_after = (pairing.called(every, name) if name else None for name in (before, after))
    stored = (pairing.with_recording(walks, entry_id) for entry_id in (choices.before, choices.after))
    stored_before, stored_after = (None if walk is named_before or walk is named_after else walk for walk in stored)
    if stored_before is stored_after:  # A correction has made one walk of the two.
        stored_before = stored_after = None
    return named_before or stored_before, named_after or stored_after


def _baseline_notices(fitting: Fitting, pair: pairing.Pair) -> list[str]:
    """Of a baseline that nobody has chosen."""
    if pair.before is None:
        return []
    notices = []
    if pair.superseded:
        notices.append(wording.NEW_FITTING)
    own = [walk for walk in fitting.walks if not pair.superseded or is_earlier(pair.superseded[-1], walk)]
    if passed_over := [walk for walk in own if is_earlier(walk, pair.before)]:
        notices.append(wording.passed_over(fitting.title(passed_over[0])))
    if pair.after and (fresher := pairing.fresher_baseline(pair.before, pair.after, fitting.walks)):
        notices.append(wording.old_baseline(fitting.title(fresher)))
    return notices


def _notices(fitting: Fitting, checker: _Checker, pair: pairing.Pair, *, baseline_is_chosen: bool) -> list[str]:
    notices = []
    choices = checker.choices
    stored = [entry_id for entry_id in (choices.before, choices.after) if entry_id]
    if not all(pairing.with_recording(fitting.walks, entry_id) for entry_id in stored):
        notices.append(wording.CHOICE_IS_GONE)
    if fitting.baseline and fitting.after and is_earlier(fitting.after, fitting.baseline):
        notices.append(wording.AGAINST_THE_CLOCK)
    if not baseline_is_chosen:
        notices += _baseline_notices(fitting, pair)
    if fitting.baseline and checker.has_unplaced_ulcer:
        notices.append(wording.UNPLACED_ULCER)
    if fitting.newer:
        notices.append(wording.newer_walk(fitting.title(fitting.newer)))
    return notices


def fitting_of(study: Study, member: Member, before: str | None = None, after: str | None = None) -> Fitting:
    """`before` and `after` name walks for this once, as `pairing.called` takes them. One walk as both is refused."""
    checker = _Checker(study, member)
    every = visits(member)
    walks = list(filter(pairing.is_in_shoe_walk, every))
    wanted_before, wanted_after = _wanted(every, checker.choices, before, after)
    pair = pairing.choose_pair(walks, wanted_before, wanted_after, checker.can_be_assessed)
    fitting = Fitting(
        walks,
        visit_titles(every),
        checker.settings,
        feet=[],
        baseline=pair.before,
        after=pair.after,
        is_chosen=bool(wanted_before or wanted_after),
        newer=pairing.newer_than(pair, walks) if wanted_after else None,
    )
    if pair.before is None or pair.after is None:
        missing = wording.ONLY_BASELINE if pair.before else wording.NO_WALK
        fitting = replace(fitting, feet=checker.feet(pair.before, None, [missing]))
    else:
        fitting = _with_rounds(fitting, checker, pair.before, pair.after, is_settled=not pair.must_ask_order)
    return replace(fitting, notices=_notices(fitting, checker, pair, baseline_is_chosen=wanted_before is not None))


def _with_rounds(fitting: Fitting, checker: _Checker, baseline: Visit, after: Visit, *, is_settled: bool) -> Fitting:
    """A clinician who has chosen the baseline has said that the walks of unknown order follow it."""
    is_in_order = is_settled and (fitting.is_chosen or bool(is_earlier(baseline, after)))
    current = checker.round(baseline, after, is_in_order=is_in_order)
    rounds = []
    for walk in fitting.walks:
        follows = is_earlier(baseline, walk)
        if walk is after:
            rounds.append(current)
        elif walk is not baseline and follows is not False:
            rounds.append(checker.round(baseline, walk, is_in_order=follows or fitting.is_chosen))
    if not pairing.is_in_shoe_walk(after):
        rounds.append(current)
    return replace(fitting, feet=current.feet, rounds=rounds, must_ask_order=not is_in_order)


def choose_pair(study: Study, member: Member, before: str | None, after: str | None) -> None:
    """Store a clinician's choice. A walk that is None follows the order in time again."""
    every = visits(member)
    chosen = [pairing.called(every, name) if name else None for name in (before, after)]
    if not all(pairing.is_in_shoe_walk(walk) for walk in chosen if walk):
        raise Refused("Only walks in shoes can be compared. Choose another.")
    if before and chosen[0] is chosen[1]:
        raise Refused(pairing.SAME_WALK)
    fittings.choose_pair(study, member.key, *(walk.id if walk else None for walk in chosen))
