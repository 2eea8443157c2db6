"""One foot in two walks: whether they can be compared and, if so, the rule's verdict."""

from dataclasses import dataclass, replace
from functools import cached_property

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.measures.trials import AMPUTATED
from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.method.footprint import LOADED_KPA
from plantar_dash.analyses.offloading.method.rule import Marked, judge, sites_of
from plantar_dash.analyses.offloading.method.types import Judgement, Walk, When
from plantar_dash.analyses.offloading.results import FootVerdict
from plantar_dash.analyses.offloading.walks import walk_of
from plantar_dash.analyses.person import limit
from plantar_dash.model.arrays import field_values
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.recording import Side


@dataclass(frozen=True)
class WalkedFoot:
    """One side of one walk. Without `measures`, `why_missing` says why. A walk that is yet to come has neither."""

    measures: FootMeasures | None = None
    why_missing: str | None = None

    @cached_property
    def walk(self) -> Walk:
        return walk_of(self.measures) if self.measures else Walk({})

    @property
    def obstacle(self) -> str | None:
        """What more steps would not mend."""
        return limit.why_not_a_walk_in_kpa(self.measures) if self.measures else self.why_missing

    @property
    def steps_needed(self) -> int:
        if self.measures is None or self.obstacle:
            return 0
        return max(0, limit.LEAST_STEPS - limit.mid_gait_steps(self.measures))

    @property
    def can_be_assessed(self) -> bool:
        return self.measures is not None and not self.obstacle and not self.steps_needed


def _with_amputations(marked: Marked, foot: WalkedFoot) -> Marked:
    """A part that is gone cannot be relieved. A stump that bears load is judged like any region."""
    regions = foot.measures.regions if foot.measures else []
    amputated = [*marked.gone, *(one.name for one in regions if AMPUTATED in (one.note or ""))]
    loaded = {region for region, peak in foot.walk.peaks.items() if peak.mean > LOADED_KPA}
    return replace(marked, gone=[region for region in amputated if region not in loaded])


def _numbers_alone(before: WalkedFoot, after: WalkedFoot, marked: Marked, settings: ClinicSettings) -> Judgement:
    """Of two units, kPa or else the earlier one is shown."""
    units = [foot.measures.unit for foot in (before, after) if foot.measures]
    unit = "kPa" if "kPa" in units or not units else units[0]
    peaks_before, peaks_after = (
        foot.walk.peaks if foot.measures and foot.measures.unit == unit else {} for foot in (before, after)
    )
    sites = sites_of(peaks_before or peaks_after, peaks_after, marked, settings.limit_kpa if unit == "kPa" else None)
    shown = [replace(site, before=peaks_before.get(site.region), unit=unit) for site in sites]
    return Judgement("not assessable", shown)


def _withheld(judgement: Judgement) -> Judgement:
    """Too few steps show everything but the verdicts."""
    sites = [site if site.set_aside else replace(site, verdict="not assessable") for site in judgement.sites]
    return replace(judgement, verdict="not assessable", sites=sites)


def foot_verdict(
    side: Side | None,
    before: WalkedFoot,
    after: WalkedFoot,
    marked: Marked,
    settings: ClinicSettings,
    obstacles: list[str],
) -> FootVerdict:
    """`obstacles` are those of the pair as a whole."""
    marked = _with_amputations(marked, after if after.measures else before)
    both: dict[When, WalkedFoot] = {"before": before, "after": after}
    obstacles = [*obstacles, *wording.obstacles(before.obstacle, after.obstacle)]
    if side is None and before.measures and after.measures:
        obstacles.append(wording.UNKNOWN_SIDE)
    too_few = [wording.too_few_steps(when, foot.steps_needed) for when, foot in both.items() if foot.steps_needed]
    if obstacles:
        judgement = _numbers_alone(before, after, marked, settings)
    else:
        judgement = judge(before.walk, after.walk, marked, settings)
        if too_few:
            judgement = _withheld(judgement)
    foot = FootVerdict(
        **field_values(judgement),
        side=side,
        before=before.measures,
        after=after.measures,
        obstacles=[*obstacles, *too_few],
        steps_needed_before=before.steps_needed,
        steps_needed_after=after.steps_needed,
        apertures=list(marked.apertures),
    )
    return replace(foot, reason=wording.reason(foot, settings))
