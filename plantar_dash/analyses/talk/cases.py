"""One person as slides. These are made of numbers and fixed words alone, and of nothing that staff typed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse

from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.figures import FootDrawing, picture_key
from plantar_dash.analyses.offloading.lines import Line, lines_of, unit_of
from plantar_dash.analyses.offloading.pairing import is_in_shoe_walk
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.analyses.person import hot_spots, pressure
from plantar_dash.analyses.person.views import view_person
from plantar_dash.analyses.person.visits import visits
from plantar_dash.model.clinic import SITE_WORDS, place_words, plain_place
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline.roster import Member
from plantar_dash.present.document import Fact, Picture
from plantar_dash.present.slides import Slide
from plantar_dash.study.store import Study

_MOST_SITES = 3
_FEET_HEIGHT_PX = 560  # A lower figure is enlarged more, until its numbers cover each other.
_ONE_CASE = "One case is an example, not evidence."


def may_have_fitting(member: Member) -> bool:
    """Known without reading a recording."""
    return sum(map(is_in_shoe_walk, visits(member))) > 1


def _names_two_conditions(member: Member) -> bool:
    return len({visit.feet[0].condition for visit in visits(member) if is_in_shoe_walk(visit)}) > 1


def likely_fittings(members: Sequence[Member]) -> Iterator[Member]:
    """First those whose walks differ in footwear or are called before and after. Others may be routine visits."""
    yield from filter(_names_two_conditions, members)
    yield from filter(may_have_fitting, filterfalse(_names_two_conditions, members))


def _title(fitting: Fitting, foot: FootVerdict) -> str:
    """It leads with what decided the verdict."""
    settings = fitting.settings
    if foot.verdict == "met":
        relieved = [site for site in foot.sites if site.verdict == "met" and not wording.was_never_over(site, settings)]
        if not relieved:
            return f"The {foot.side} foot stayed under {settings.limit_kpa:g} kPa, and met the target"
        site = max(relieved, key=lambda one: one.before_kpa or 0)
        before, after = (wording.kpa(peak or 0, settings) for peak in (site.before_kpa, site.after_kpa))
        return f"Pressure at the {plain_place(foot.side, site.region)} fell from {before} to {after} kPa"
    if failed := [site for site in foot.sites if site.verdict == "not met"]:
        site = max(failed, key=lambda one: one.after_kpa or 0)
        after = wording.kpa(site.after_kpa or 0, settings)
        return f"The {plain_place(foot.side, site.region)} was not relieved, and has {after} kPa"
    spot = max(foot.new_hot_spots, key=lambda one: one.after_kpa)
    after = wording.kpa(spot.after_kpa, settings)
    return f"A new hot spot of {after} kPa appeared at the {plain_place(foot.side, spot.region)}"


def _verdicts(fitting: Fitting, foot: FootVerdict) -> str:
    """The other foot's is always given, so that a good foot does not pass for a good fitting."""
    if len(fitting.feet) == 2 and {one.verdict for one in fitting.feet} == {"met"}:
        return "Both feet met the target."
    return " ".join(f"{wording.headline(one)}." for one in sorted(fitting.feet, key=lambda one: one is not foot))


def _fact(foot: FootVerdict, line: Line) -> Fact:
    """Without the line's detail, which may be staff's reason for setting the site aside."""
    place = sentence_case(place_words(None, line.region))
    if marked := [words for words in SITE_WORDS.values() if words in line.why]:
        place += f" ({', '.join(marked)})"
    meaning = f"{line.number}. {place}: {line.verdict.lower()}"
    return Fact(f"{line.before} → {line.after} {unit_of(foot)}", meaning, line.tone)


def _foot_slide(fitting: Fitting, foot: FootVerdict) -> Slide:
    settings = fitting.settings
    lines = lines_of(foot, settings)
    shown = sorted(lines, key=lambda line: (line.tone != "danger", line.tone != "success"))[:_MOST_SITES]
    shown = [replace(line, number=number) for number, line in enumerate(shown, 1)]
    drawing = FootDrawing(foot.side, [foot.before, foot.after], (), settings)  # A site's mark would hide its colour.
    figures = {"Before": drawing.before(foot, shown), "After": drawing.after(foot, shown)}
    verdicts = _verdicts(fitting, foot)
    if len(lines) > len(shown):
        verdicts += f" Not shown: {count(len(lines) - len(shown), 'further site')}."
    if fitting.newer:
        verdicts += " There is a newer walk, which this does not cover."
    return Slide(
        str(foot.side),
        "a fitting",
        _title(fitting, foot),
        [verdicts, _ONE_CASE],
        [_fact(foot, line) for line in shown],
        [Picture(figure, when) for when, figure in figures.items() if figure],
        notes=[foot.reason, wording.rule(settings), wording.credit(settings), *picture_key([foot])],
        synthetic=fitting.is_synthetic,
    )


def _interest(foot: FootVerdict) -> tuple[bool, float]:
    return foot.verdict == "not met", max((site.before_kpa or 0 for site in foot.sites), default=0)


def fitting_slides(study: Study, member: Member) -> list[Slide]:
    """One for each foot that has a verdict. A foot that missed the target leads, or else that with the higher peak."""
    fitting = fitting_of(study, member)
    judged = [foot for foot in fitting.feet if foot.verdict != "not assessable"]
    if not judged:
        raise Refused("This fitting has no verdict, so there is no before and after to show. See their Fitting tab.")
    return [_foot_slide(fitting, foot) for foot in sorted(judged, key=_interest, reverse=True)]


def feet_slides(study: Study, member: Member) -> list[Slide]:
    """The visit that their own page opens with."""
    every = visits(member)
    view = view_person(study, every).shown if every else None
    picture = pressure.visit_picture(view, _FEET_HEIGHT_PX) if view else None
    if view is None or picture is None:
        raise Refused("This participant has no recording that gives a picture of their feet.")
    slide = Slide(
        "feet",
        "the feet",
        hot_spots.headline(view).removesuffix("."),
        list(filter(None, [hot_spots.limit_words(view), _ONE_CASE])),
        pictures=[Picture(picture.figure)],
        notes=[f"{pressure.basis_words(view)}.", *pressure.picture_key([view])],
        synthetic=view.visit.set.synthetic,
    )
    return [slide]
