"""A foot's verdict as numbered lines: one for each site, then one for each new hot spot."""

import math
from dataclasses import dataclass, replace

from plantar_dash.analyses.offloading import patient_words, wording
from plantar_dash.analyses.offloading.method.rule import is_over
from plantar_dash.analyses.offloading.results import FootVerdict, HotSpot, SiteVerdict
from plantar_dash.model.clinic import SITE_WORDS, ClinicSettings
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.present.document import Tone
from plantar_dash.present.pressure_scale import RAW_UNITS

TONES: dict[str, Tone] = {"met": "success", "not met": "danger", "not assessable": "neutral", "set aside": "neutral"}
NO_NUMBER = "–"


@dataclass(frozen=True)
class Line:
    """Its pin in the pictures has its `number`, and points at `centre_mm` or else at the region's highest place.

    `detail` says by which criterion a site passed, what it would need to pass, or why it is set aside.
    """

    region: str
    place: str
    why: str
    before: str
    after: str
    change: str
    verdict: str
    detail: str
    tone: Tone
    centre_mm: tuple[float, float] | None = None
    number: int = 0


def unit_of(foot: FootVerdict) -> str:
    return (foot.sites[0].unit if foot.sites else "kPa") or RAW_UNITS


def _amount(peak: Estimate | None, unit: str | None, settings: ClinicSettings) -> str:
    if peak is None:
        return NO_NUMBER
    if unit == "kPa":
        return wording.kpa(peak.mean, settings)
    return f"{peak.mean:.3g}" if peak.mean < 100 else f"{peak.mean:.0f}"


def target_words(site: SiteVerdict, settings: ClinicSettings) -> str:
    """The easier of the two criteria, in whole kPa that would pass."""
    if site.after is None and not is_over(site.before_kpa or 0, settings.limit_kpa):
        return f"must stay under {settings.limit_kpa:g}"
    fallen_kpa = math.floor((1 - settings.fall) * (site.before_kpa or 0))
    return f"needs {fallen_kpa} or less" if fallen_kpa >= settings.limit_kpa else f"needs under {settings.limit_kpa:g}"


def _verdict_and_detail(site: SiteVerdict, settings: ClinicSettings) -> tuple[str, str]:
    close = ", but close" if site.close else ""
    if site.set_aside:
        return "Set aside", site.set_aside
    if site.verdict == "not assessable":
        return "Not assessable", ""
    if site.verdict == "not met":
        return f"Not relieved{close}", target_words(site, settings)
    if wording.was_never_over(site, settings):
        return f"Stays low{close}", f"under {settings.limit_kpa:g} kPa"
    if site.relieved_by == "limit":
        return f"Relieved{close}", f"under {settings.limit_kpa:g} kPa"
    return f"Relieved{close}", f"by {100 * settings.fall:g}% or more"


def _site_line(site: SiteVerdict, settings: ClinicSettings, *, for_patient: bool) -> Line:
    verdict, detail = _verdict_and_detail(site, settings)
    line = Line(
        site.region,
        place=site.region,
        why=wording.why_site(site),
        before=_amount(site.before, site.unit, settings),
        after=_amount(site.after, site.unit, settings),
        change=wording.change(site, settings),
        verdict=verdict,
        detail=detail,
        tone=TONES[site.verdict],
    )
    if not for_patient:
        return line
    marked = ", ".join(words for kind, words in SITE_WORDS.items() if kind in site.why)
    verdict, _, reason = patient_words.site_verdict(site).partition(": ")
    return replace(line, place=_plain_place(site.region), why=marked, verdict=verdict, detail=reason)


def _plain_place(region: str) -> str:
    """Short enough for a table, as "Ball, behind the big toe"."""
    return sentence_case(patient_words.place(region).removeprefix("the ").replace(" of the foot behind", ", behind"))


def _hot_spot_line(spot: HotSpot, settings: ClinicSettings, *, is_judged: bool, for_patient: bool) -> Line:
    before = None if spot.before_kpa is None else Estimate(spot.before_kpa)
    numbers = _site_line(
        SiteVerdict(spot.region, (), before, Estimate(spot.after_kpa)), settings, for_patient=for_patient
    )
    verdict = "New high pressure" if for_patient else "New hot spot"
    if not is_judged:
        verdict = f"Perhaps {verdict.lower()}"
    elif spot.close:
        verdict += " (close)"
    return replace(
        numbers,
        why="one spot within it" if spot.within_site else "",
        verdict=verdict,
        detail="",
        tone="danger" if is_judged else "neutral",
        centre_mm=spot.centre_mm,
    )


def further_doubts(foot: FootVerdict) -> list[str]:
    """Those that did not decide the verdict, and so are not in its reason, but bear on the next round."""
    return [words for words in wording.doubts(foot.doubts) if words not in foot.reason]


def lines_of(foot: FootVerdict, settings: ClinicSettings, *, for_patient: bool = False) -> list[Line]:
    """The patient's have the same order and numbers as the clinician's, in other words."""
    lines = [_site_line(site, settings, for_patient=for_patient) for site in foot.sites]
    lines += [
        _hot_spot_line(spot, settings, is_judged=foot.verdict == "not met", for_patient=for_patient)
        for spot in wording.spots_apart_from_failures(foot)
    ]
    if wording.UNKNOWN_ORDER in foot.obstacles:  # A fall may as well be a rise.
        lines = [replace(line, change="") for line in lines]
    return [replace(line, number=number) for number, line in enumerate(lines, start=1)]
