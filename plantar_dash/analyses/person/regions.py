"""A visit's regions against the volunteers' range."""

from collections.abc import Mapping

from plantar_dash.analyses.person.figures import against_volunteers
from plantar_dash.analyses.person.limit import COMPARABLE, why_a_place_is_unseen, why_clipped
from plantar_dash.analyses.person.views import VisitView, side_word
from plantar_dash.analyses.person.volunteers import (
    LEAST_VOLUNTEERS,
    RELATIVE,
    RegionRange,
    VolunteerRange,
    compared_measure,
    own_values,
)
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.model.participant import VOLUNTEER
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import count, listing
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.table import Cell, Table

_MEASURES = {
    COMPARABLE: ("Peak pressure", "kPa"),
    "peak_kpa": ("Peak pressure", "kPa"),
    "peak_force_n": ("Peak force", "N"),
    "mean_kpa": ("Mean pressure", "kPa"),
    "mean_force_n": ("Mean force", "N"),
    RELATIVE: ("Relative pressure", "%"),
}
_HOW_TO_READ = (
    "Each volunteer counts once, as the mean of their feet and sessions. At least one healthy value in five lies "
    "outside such a range."
)


def _range_words(usual: VolunteerRange | None) -> str:
    needed = f"A range needs {LEAST_VOLUNTEERS} other volunteers with such recordings"
    if usual is None:
        return f"{needed}. Staff say under Participants which group they are."
    source = "" if usual.group == VOLUNTEER else f" (group “{usual.group}”)"
    if not usual.regions:
        return f"{needed}, and the study has {usual.people}{source}."
    fewest = min(one.people for one in usual.regions.values())
    people = count(usual.people, "volunteer")
    if fewest < usual.people:
        people = f"{fewest} to {people}"
    return f"The range is the 10th to 90th percentile of {people}{source}, and no limit of safety."


def _against_range_words(
    view: VisitView, side: Side | None, values: Mapping[str, float], ranges: Mapping[str, RegionRange]
) -> str:
    """It goes by the numbers as the table rounds them."""
    compared = {region: round(value) for region, value in values.items() if region in ranges}
    above = [region for region, value in compared.items() if value > round(ranges[region].high)]
    below = [region for region, value in compared.items() if value < round(ranges[region].low)]
    outside = []
    if above:
        outside.append(f"above the range at {listing(above)}")
    if below:
        outside.append(f"below the range at {listing(below)}")
    everywhere = "everywhere" if compared.keys() == ranges.keys() | values.keys() else "where it could be compared"
    words = f"The {side_word(side)} foot is {' and '.join(outside) or f'within the range {everywhere}'}."
    measures = view.measures(side)
    doubt = measures and (why_a_place_is_unseen(measures) or why_clipped(measures))
    return f"{words} {doubt}" if doubt else words


def _release_words(view: VisitView, usual: VolunteerRange | None) -> str | None:
    shares = []
    for foot in view.feet:
        share = foot.features.release_share(RELEASE_BELOW)
        if share is not None:
            shares.append(f"{share:.0%} ({side_word(foot.side)})")
    if not shares:
        return None
    volunteers = ""
    if usual and usual.release:
        mean, sd = usual.release
        volunteers = f"; volunteers: {mean:.0%} ± {sd:.0%}"
    return f"Pressure was released for {listing(shares)} of standing time{volunteers}."


def _left_minus_right(feet: Mapping[Side | None, Mapping[str, float]]) -> dict[str, int]:
    """Rounded first, so that the difference agrees with the rows above it."""
    left, right = feet.get("left", {}), feet.get("right", {})
    return {region: round(value) - round(right[region]) for region, value in left.items() if region in right}


def _row(words: str, cells: Mapping[str, Cell], regions: list[str]) -> list[Cell]:
    return [words, *map(cells.get, regions)]


def regions_section(view: VisitView, usual: VolunteerRange | None, *, on_paper: bool = False) -> Section | None:
    if not (feet := own_values(view)):
        return None
    measure, unit = _MEASURES[compared_measure(view)]
    regions = list(dict.fromkeys(region for values in feet.values() for region in values))
    ranges = usual.regions if usual else {}
    lead = [_against_range_words(view, side, values, ranges) for side, values in feet.items() if ranges]
    rows = [
        _row(side_word(side).capitalize(), {region: round(value) for region, value in values.items()}, regions)
        for side, values in feet.items()
    ]
    if gaps := _left_minus_right(feet):
        rows.append(_row("Left minus right", gaps, regions))
        widest = max(gaps, key=lambda region: abs(gaps[region]))
        if gaps[widest]:
            lead.append(f"The feet differ most at {widest}, by {abs(gaps[widest])} {unit.replace('%', 'points')}.")
    if ranges:
        spans = {region: f"{round(one.low)}–{round(one.high)}" for region, one in ranges.items()}
        rows.append(_row("Volunteers' median", {region: round(one.median) for region, one in ranges.items()}, regions))
        rows.append(_row("Volunteers' range", spans, regions))
    if released := _release_words(view, usual):
        lead.append(released)
    title = f"{measure} ({unit})"
    notes = [_range_words(usual), f"In {measure.lower()}: {view.visit}."]
    if ranges and not on_paper:
        notes.append(_HOW_TO_READ)
    return Section(
        "Each region against the volunteers' range" if ranges else "Each region",
        [" ".join(lead)],
        pictures=[[Picture(against_volunteers(regions, feet, ranges, title, 160 if on_paper else 260))]],
        table=None if on_paper else Table([title, *regions], rows),
        notes=notes,
    )
