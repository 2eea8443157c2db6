"""Sites that are not relieved and new hot spots, as the fitting judges them."""

from dataclasses import dataclass, field

from plantar_dash.analyses.findings.kinds import Evidence, Finding, Kind
from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict, Round, SiteVerdict
from plantar_dash.analyses.person.visits import is_earlier
from plantar_dash.model.clinic import SITE_WORDS, ClinicSettings
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import listing

_FITTING = Evidence("/participants/fitting")


@dataclass
class Failures:
    """Of one foot. `told` has the walk's key and the region of each place that the findings name."""

    findings: list[Finding] = field(default_factory=list)
    told: set[tuple[str, str]] = field(default_factory=set)


def _last_verdict(fitting: Fitting, side: Side | None) -> tuple[Round, FootVerdict] | None:
    """A round that cannot be assessed does not undo a failure before it."""
    if (current := fitting.current) is None:
        return None
    earlier = [one for one in fitting.rounds if is_earlier(one.after, current.after)]
    for one in [current, *reversed(earlier)]:
        for foot in one.feet:
            if foot.side == side and foot.verdict != "not assessable":
                return one, foot
    return None


def _site_words(site: SiteVerdict, settings: ClinicSettings) -> str:
    marks = [SITE_WORDS[why] for why in site.why if why in ("ulcer", "callus")]
    peak = f"{wording.kpa(site.after_kpa or 0, settings)} kPa"
    return f"{site.region} ({', '.join(filter(None, [*marks, peak, wording.change(site, settings)]))})"


def failures(fitting: Fitting, side: Side | None) -> Failures:
    found = Failures()
    if (last := _last_verdict(fitting, side)) is None or last[1].verdict == "met":
        return found
    judged, foot = last
    since = "" if judged is fitting.current else " The latest walk could not be assessed."

    def add(kind: Kind, predicate: str, peaks_kpa: dict[str, float]) -> None:
        words = f"The {wording.foot_name(side)} {predicate}.{since}"
        found.findings.append(Finding(kind, side, words, _FITTING, judged.after.label.date, max(peaks_kpa.values())))
        found.told |= {(judged.after.key, region) for region in peaks_kpa}

    if sites := [site for site in foot.sites if site.verdict == "not met"]:
        places = listing(_site_words(site, fitting.settings) for site in sites)
        add("not relieved", f"is not relieved at {places}", {site.region: site.after_kpa or 0.0 for site in sites})
    if spots := wording.spots_apart_from_failures(foot):
        places = listing(wording.hot_spot(spot, fitting.settings) for spot in spots)
        add("new hot spot", f"has a new hot spot at {places}", {spot.region: spot.after_kpa for spot in spots})
    return found


def why_no_verdict(fitting: Fitting, side: Side | None) -> str | None:
    """A baseline alone is no fitting yet. The reason may quote staff or a file, so it stays on the fitting's page."""
    if fitting.current and any(foot.side == side and foot.verdict == "not assessable" for foot in fitting.feet):
        return "the fitting is not assessable; its page says why."
    return None
