"""A fitting in sentences for the clinician. patient_words.py has those for the patient."""

from collections import defaultdict
from collections.abc import Sequence

from plantar_dash.analyses.offloading.method.doubts import MOST_CONTACT_GROWTH
from plantar_dash.analyses.offloading.method.rule import is_over
from plantar_dash.analyses.offloading.method.types import Doubt, DoubtKind, HotSpot, SiteReason, SiteVerdict, When
from plantar_dash.analyses.offloading.results import FootVerdict
from plantar_dash.analyses.person.limit import LEAST_STEPS
from plantar_dash.model.clinic import SITE_WORDS, ClinicSettings
from plantar_dash.model.recording import RecordingSet, Side
from plantar_dash.model.wording import count, listing, sentence_case

SOURCES = "Bus and colleagues (2011) and Diabetic Foot Australia (2018)"
NO_WALK = "There is no walk in shoes yet."
ONLY_BASELINE = "There is only a baseline so far. Add a walk in the new or adjusted footwear."
UNKNOWN_ORDER = "The walks do not say which came first. Choose which is before and which is after."
UNKNOWN_SIDE = "The recordings do not say which foot they are of. Correct their side."
WITHDRAWN = "This participant has withdrawn, so their recordings are not used."
NO_RECORDING = "This foot has no recording in use."
BLANK_INSOLE = "The insole measured nothing."
UNPLACED_ULCER = "A recorded ulcer lacks its foot or its place, so it is not among the sites."
NEW_FITTING = "Older walks are left out, since a walk in their own shoes, or one called “before”, began a new fitting."
CHOICE_IS_GONE = "A walk that was chosen is no longer in use, so the order in time decides in its place."
AGAINST_THE_CLOCK = "The walk chosen as before was recorded later than the one chosen as after."

_SITE_REASONS: dict[SiteReason, str] = {
    "ulcer": SITE_WORDS["ulcer"],
    "callus": SITE_WORDS["callus"],
    "over the limit": "over the limit",
    "highest": "highest peak",
}
_SENSOR_DOUBTS: dict[DoubtKind, str] = {
    "faulty": "A sensor is faulty {where} in the walk {when}, so the load there is not known.",
    "saturated": "A sensor is saturated {where} in the walk {when}, so its true peak is not known.",
    "stuck": "A sensor is stuck {where} in the walk {when}, so the load there is not known.",
    "lost values": "A sensor lost its values {where} in some steps of the walk {when}.",
    "drops out": "A sensor responds {where} in some steps of the walk {when}, and not in others.",
    "silent": "A sensor is silent {where} in the walk {when}. Check the insole, or confirm an aperture there.",
}


def rule(settings: ClinicSettings) -> str:
    return (
        f"A site is relieved if its peak is under {settings.limit_kpa:g} kPa or has fallen by at least "
        f"{100 * settings.fall:g}%. The target is met if every site is relieved and there is no new hot spot."
    )


def credit(settings: ClinicSettings) -> str:
    usual = ClinicSettings()
    if (settings.limit_kpa, settings.fall) == (usual.limit_kpa, usual.fall):
        return f"The rule follows {SOURCES}."
    return f"The rule follows {SOURCES}, with this clinic's own limit and fall."


def foot_name(side: Side | None) -> str:
    return f"{side} foot" if side else "foot of unknown side"


def newer_walk(title: str) -> str:
    return f"There is a newer walk ({title}), which this verdict does not cover."


def passed_over(title: str) -> str:
    return f"The earliest walk ({title}) is not the baseline, since it cannot be assessed against the latest."


def old_baseline(fresher_title: str) -> str:
    return f"The baseline is over three months old. If a new fitting began with “{fresher_title}”, judge against that."


def other_device(before: RecordingSet, after: RecordingSet) -> str:
    names = [f"synthetic {one.device}" if one.synthetic else one.device for one in (before, after)]
    return f"The walks are from different devices: {listing(names)}."


def obstacles(before: str | None, after: str | None) -> list[str]:
    if before and before == after:
        return [f"Before and after: {before}"]
    return [f"{when}: {words}" for when, words in (("Before", before), ("After", after)) if words]


def too_few_steps(when: When, needed: int) -> str:
    has = count(LEAST_STEPS - needed, "mid-gait step")
    return f"The walk {when} has {has}, and needs {needed} more to make {LEAST_STEPS}."


def kpa(peak_kpa: float, settings: ClinicSettings) -> str:
    """The number alone. One just under the limit is not rounded up to it."""
    if not is_over(peak_kpa, settings.limit_kpa) and round(peak_kpa) >= settings.limit_kpa:
        return f"{min(peak_kpa, settings.limit_kpa - 0.1):.1f}"
    return f"{peak_kpa:.0f}"


def change(site: SiteVerdict, settings: ClinicSettings) -> str:
    """As "fell 35%". A fall just short of the target is not rounded up to it."""
    if site.change is None:
        return ""
    percent = abs(100 * site.change)
    target = 100 * settings.fall
    if round(percent) == 0:
        return "unchanged"
    if site.change > 0:
        return f"rose {percent:.0f}%"
    if round(percent, 3) < round(target, 3) <= round(percent):
        return f"fell {min(percent, target - 0.1):.1f}%"
    return f"fell {percent:.0f}%"


def why_site(site: SiteVerdict) -> str:
    return ", ".join(_SITE_REASONS[why] for why in site.why)


def was_never_over(site: SiteVerdict, settings: ClinicSettings) -> bool:
    """The rule calls such a site relieved, which reads oddly where its peak rose."""
    return not is_over(site.before_kpa or 0, settings.limit_kpa)


def _from_to(before_kpa: float | None, after_kpa: float, settings: ClinicSettings) -> str:
    after = f"{kpa(after_kpa, settings)} kPa"
    return after if before_kpa is None else f"{kpa(before_kpa, settings)} to {after}"


def _site_numbers(site: SiteVerdict, settings: ClinicSettings) -> str:
    parts = [_from_to(site.before_kpa, site.after_kpa or 0, settings), change(site, settings), site.close and "close"]
    return f"{site.region} ({', '.join(part for part in parts if part)})"


def hot_spot(spot: HotSpot, settings: ClinicSettings) -> str:
    where = f"one place in {spot.region}" if spot.within_site else spot.region
    return f"{where} ({_from_to(spot.before_kpa, spot.after_kpa, settings)}{', close' if spot.close else ''})"


def doubts(every: Sequence[Doubt]) -> list[str]:
    """A sentence for each kind."""
    sentences = []
    regions = defaultdict(list)
    for doubt in every:
        if doubt.kind == "sparse":
            sentences.append(
                "This device does not cover the sole with small sensors, so it cannot see where the load went."
            )
        elif doubt.kind == "slower":
            sentences.append(
                f"The contact time grew by {doubt.growth:.1%}, which is over {MOST_CONTACT_GROWTH:.0%}. "
                "Walking slower lowers the peaks by itself, so repeat the walk at the earlier pace."
            )
        else:
            regions[doubt.kind, doubt.when].append(doubt.region)
    for (kind, when), own in regions.items():
        sentences.append(_SENSOR_DOUBTS[kind].format(where=listing(f"at {region}" for region in own), when=when))
    return sentences


def spots_apart_from_failures(foot: FootVerdict) -> list[HotSpot]:
    """A site that is not relieved needs no second mention."""
    failed = {site.region for site in foot.sites if site.verdict == "not met"}
    return [spot for spot in foot.new_hot_spots if spot.region not in failed]


def _failures(foot: FootVerdict, settings: ClinicSettings) -> list[str]:
    sentences = []
    if failed := [_site_numbers(site, settings) for site in foot.sites if site.verdict == "not met"]:
        sentences.append(f"{listing(failed)} {'is' if len(failed) == 1 else 'are'} not relieved.")
    if spots := [hot_spot(spot, settings) for spot in spots_apart_from_failures(foot)]:
        there = "There is a new hot spot" if len(spots) == 1 else "There are new hot spots"
        sentences.append(f"{there} at {listing(spots)}.")
    return sentences


def _success(foot: FootVerdict, settings: ClinicSettings) -> list[str]:
    met = [site for site in foot.sites if site.verdict == "met"]
    clauses = []
    if relieved := [_site_numbers(site, settings) for site in met if not was_never_over(site, settings)]:
        clauses.append(f"{listing(relieved)} {'is' if len(relieved) == 1 else 'are'} relieved")
    if under := [_site_numbers(site, settings) for site in met if was_never_over(site, settings)]:
        clauses.append(f"{listing(under)} {'stays' if len(under) == 1 else 'stay'} under the limit")
    sentences = [f"{', and '.join(clauses)}, with no new hot spot."]
    if foot.close_regions:
        sentences.append(f"The peak is close to the limit at {listing(foot.close_regions)}.")
    return sentences


def _unjudged(foot: FootVerdict) -> list[str]:
    """Why sites that no doubt concerns have no verdict."""
    judged = [site for site in foot.sites if not site.set_aside]
    if not judged:
        return ["Every site is set aside, so there is none to judge."]
    unseen = [site.region for site in judged if site.before is None or site.after is None]
    return [f"The device has no reading at {listing(unseen)} in one walk or both."] if unseen else []


def reason(foot: FootVerdict, settings: ClinicSettings) -> str:
    if foot.obstacles:
        return " ".join(foot.obstacles)
    if foot.verdict == "met":
        sentences = _success(foot, settings)
    elif foot.verdict == "not met":
        sentences = _failures(foot, settings)
    else:
        sentences = [*doubts(foot.doubts), *_unjudged(foot)]
    if aside := [site.region for site in foot.sites if site.set_aside]:
        sentences.append(f"Set aside: {listing(aside)}.")
    if foot.apertures:
        sentences.append(f"Staff confirmed an aperture at {listing(foot.apertures)}.")
    return " ".join(sentences)


def headline(foot: FootVerdict) -> str:
    """As "Left foot: target met"."""
    verdict = foot.verdict if foot.verdict == "not assessable" else f"target {foot.verdict}"
    return f"{sentence_case(foot_name(foot.side))}: {verdict}"
