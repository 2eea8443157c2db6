"""A fitting's verdict for somebody who knows neither anatomy nor kilopascals. It describes, and promises nothing."""

from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.results import FootVerdict, SiteVerdict
from plantar_dash.model.wording import listing, sentence_case

_PLACES = {
    "Hallux": "the big toe",
    "Lesser toes": "the small toes",
    "MTH1": "the ball of the foot behind the big toe",
    "MTH2": "the ball of the foot behind the second toe",
    "MTH3": "the ball of the foot behind the middle toe",
    "MTH4": "the ball of the foot behind the fourth toe",
    "MTH5": "the ball of the foot behind the little toe",
    "Medial midfoot": "the arch",
    "Lateral midfoot": "the outer edge of the foot",
    "Heel": "the heel",
}
_BALL = "the ball of the foot"
_HEADLINES = {
    "met": "the pressure target is met",
    "not met": "the pressure target is not met",
    "not assessable": "we cannot tell yet",
}
_SITE_VERDICTS = {
    "met": "Target met",
    "not met": "Still too high",
    "not assessable": "Cannot tell",
    "set aside": "Not judged",
}


def place(region: str) -> str:
    """A device's own regions keep their names."""
    return _PLACES.get(region, region)


def _places(regions: list[str]) -> str:
    """Several metatarsal heads are simply the ball of the foot."""
    places = [place(region) for region in regions]
    if sum(one.startswith(_BALL) for one in places) > 1:
        places = [_BALL if one.startswith(_BALL) else one for one in places]
    return listing(dict.fromkeys(places))


def headline(foot: FootVerdict) -> str:
    return f"{sentence_case(wording.foot_name(foot.side))}: {_HEADLINES[foot.verdict]}"


def site_verdict(site: SiteVerdict) -> str:
    words = _SITE_VERDICTS[site.verdict]
    if site.set_aside:
        return f"{words}: {site.set_aside}"
    return f"{words} (close)" if site.close and site.verdict != "not assessable" else words


def _why_unknown(foot: FootVerdict) -> str:
    kinds = {doubt.kind for doubt in foot.doubts}
    if foot.before is None or foot.after is None:
        return "We need a walk before and a walk after with this foot to compare."
    if foot.steps_needed_before or foot.steps_needed_after:
        return "Too few steps were measured, so a longer walk is needed."
    if foot.obstacles:
        return "These two walks cannot be compared."
    if "sparse" in kinds:
        return "This measuring insole does not cover the whole sole, so it cannot show where the pressure went."
    if kinds - {"slower"}:
        return "Part of the measuring insole may not have worked, so it has to be checked."
    if kinds:
        return "You walked more slowly the second time, which lowers pressure by itself. The walk has to be repeated."
    return "Not every place that we watch could be judged."


def explanation(foot: FootVerdict) -> str:
    if foot.verdict == "not assessable":
        return _why_unknown(foot)
    sentences = []
    relieved = [site.region for site in foot.sites if site.verdict == "met"]
    if foot.verdict == "met":
        sentences.append(f"In this footwear the pressure under {_places(relieved)} meets the target.")
        sentences.append("No new place of high pressure was found.")
    if failed := [site.region for site in foot.sites if site.verdict == "not met"]:
        sentences.append(f"The pressure is too high under {_places(failed)}.")
    if spots := [spot.region for spot in wording.spots_apart_from_failures(foot)]:
        sentences.append(f"There is new high pressure under {_places(spots)}.")
    if aside := [site.region for site in foot.sites if site.set_aside and site.region not in spots]:
        sentences.append(f"This leaves out {_places(aside)}.")
    return " ".join(sentences)
