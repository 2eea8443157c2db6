"""A visit's pressure picture, its ranked hot spots and its table of measures."""

from collections.abc import Sequence

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.person.hot_spots import RankedSpot, ranked_hot_spots
from plantar_dash.analyses.person.limit import COMPARABLE
from plantar_dash.analyses.person.views import VisitView, side_word
from plantar_dash.model.wording import count, duration, listing, sentence_case
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.pressure import (
    Callout,
    PicturedFoot,
    feet_picture,
    has_point_sensors,
    shows_numbers,
)
from plantar_dash.present.pressure_scale import PressureScale
from plantar_dash.present.sites import site_key
from plantar_dash.present.table import Cell, Table

OVER_LIMIT = "over limit"

_LEAST_CALLOUTS = 3
_MOST_CALLOUTS = 5
_LEAST_LISTED = 5
_MOST_FLAGS = 3
_PEAK_TITLES = {
    COMPARABLE: "Peak (kPa)",
    "peak_kpa": "Peak (kPa)",
    "peak_force_n": "Peak force (N)",
    "peak_raw": "Peak (raw units)",
}
_MEASURE_TITLES = {
    "peak_kpa": "peak (kPa)",
    COMPARABLE: "peak over 2 cm² (kPa)",
    "mean_kpa": "mean (kPa)",
    "pti_kpa_s": "pressure-time integral (kPa·s)",
    "peak_force_n": "peak force (N)",
    "mean_force_n": "mean force (N)",
    "fti_n_s": "force-time integral (N·s)",
    "contact_area_cm2": "contact area (cm²)",
    "peak_raw": "peak (raw units)",
    "load_share_pct": "share of the load (%)",
}
_MEASURES_ON_PAPER = ("peak_kpa", COMPARABLE, "mean_kpa", "pti_kpa_s", "peak_force_n", "peak_raw")


def _is_windowed(measures: FootMeasures) -> bool:
    """Whether its sensors are so small that the peak over 2 cm² is not the highest sensor's."""
    return any(region.comparable_peak_kpa not in (None, region.peak_kpa) for region in measures.regions)


def _worth_naming(spots: list[RankedSpot], least: int) -> list[RankedSpot]:
    return [spot for place, spot in enumerate(spots) if place < least or spot.is_over_limit]


def _callouts(spots: list[RankedSpot], scale: PressureScale) -> list[Callout]:
    return [
        Callout(spot.ranked.region, spot.short_amount(scale), spot.is_over_limit, is_highest=spot.rank == 1)
        for spot in _worth_naming(spots, _LEAST_CALLOUTS)[:_MOST_CALLOUTS]
    ]


def basis_words(view: VisitView) -> str:
    """What the picture and the numbers rest on."""
    amounts = []
    for measures in view.measured:
        if measures.standing_s is not None:
            amount = f"{duration(measures.standing_s)} of standing"
        elif measures.are_mid_gait:
            amount = count(measures.steps, "mid-gait step" if view.visit.set.in_shoe else "step")
        else:
            amount = f"{count(measures.steps, 'contact')}, none mid-gait"
        if len(measures.entries) > 1:
            amount += f" in {len(measures.entries)} recordings"
        amounts.append(f"{side_word(measures.foot.side)} foot: {amount}")
    return sentence_case("; ".join(amounts))


def _wearing(view: VisitView) -> str:
    return "In shoe" if view.visit.set.in_shoe else "Barefoot"


def visit_picture(view: VisitView, height: int) -> Picture | None:
    scale = view.scale
    spots = ranked_hot_spots(view)
    feet = []
    for measures in view.measured:
        if measures.picture:
            own_spots = [spot for spot in spots if spot.measures is measures]
            if shows_numbers(measures.picture, height):  # More lines would cross them.
                own_spots = own_spots[:1]
            feet.append(PicturedFoot(measures.picture, measures.foot.side, _callouts(own_spots, scale), view.sites))
    if not feet:
        return None
    title = f"{_wearing(view)}, {view.visit.set.device}: {view.visit.label.occasion}"
    return Picture(feet_picture(feet, scale, height), title, basis_words(view))


def _interval(peak: Estimate, scale: PressureScale) -> str | None:
    if peak.low is None or peak.high is None:
        return None
    return f"{scale.number(max(peak.low, 0))}–{scale.number(peak.high)}"


def hot_spot_table(view: VisitView) -> Table | None:
    """The highest few, and all that are over the limit."""
    spots = _worth_naming(ranked_hot_spots(view), _LEAST_LISTED)
    if not spots:
        return None
    scale = view.scale
    rows: list[list[Cell]] = []
    for spot in spots:
        region = spot.measures.region(spot.ranked.region)
        one_sensor = region.peak_kpa if region and _is_windowed(spot.measures) else None
        rows.append(
            [
                f"{spot.rank}. {sentence_case(spot.place)}",
                OVER_LIMIT if spot.is_over_limit else None,
                spot.short_amount(scale),
                None if spot.is_saturated else _interval(spot.ranked.peak, scale),
                scale.number(one_sensor.mean) if one_sensor else None,
            ]
        )
    if any(spot.is_over_limit for spot in spots):
        for row in rows:
            row[1] = row[1] or ""
    columns = ["Hot spot", "", _PEAK_TITLES[spots[0].ranked.measure], "95% interval", "One sensor"]
    return Table(columns, rows).without_empty_columns()


def picture_key(views: Sequence[VisitView]) -> list[str]:
    """How to read the pictures, as far as it applies to them."""
    feet = [measures for view in views for measures in view.measured if measures.picture]
    key = site_key([site for view in views for site in view.sites]) if feet else []
    if any(foot.activity == "walking" for foot in feet):
        key.append("Seen from above. Colour is each sensor's peak, as the mean over the steps.")
    elif feet:
        key.append("Seen from above. Colour is the level that each sensor stays under for 95% of the standing.")
    if any(map(_is_windowed, feet)):
        key.append("The numbers are over 2 cm², as the limit is, so one sensor can read higher.")
    if any(foot.picture and has_point_sensors(foot.picture) for foot in feet):
        key.append("Circles are the sensors; colour between them is interpolated.")
    if any(foot.unit == "kPa" and (foot.activity != "walking" or not foot.foot.set.in_shoe) for foot in feet):
        key.append("The limit on the scale is for walking in shoes.")
    if any(region.name == "MTH1" for foot in feet for region in foot.regions):
        key.append("MTH1 to MTH5 are the metatarsal heads.")
    return key


def _doubts(view: VisitView) -> list[str]:
    """What is missing from the picture, and what is flagged in it."""
    found = list(view.problems)
    if len(view.visit.feet) == 1 and view.visit.feet[0].side:
        found.append(f"Only the {view.visit.feet[0].side} foot has a usable recording.")
    for measures in view.measured:
        words = [measures.why_no_peak] if measures.why_no_peak else []
        words += [f"A recording is left out. {left_out.reason}" for left_out in measures.left_out]
        words += [flag.words for entry in measures.entries for flag in entry.quality.flags]
        if words := list(dict.fromkeys(words))[:_MOST_FLAGS]:
            found.append(f"{side_word(measures.foot.side).capitalize()} foot: {' '.join(words)}")
    return found


def doubts(views: Sequence[VisitView]) -> list[str]:
    """Where there are two pictures, each doubt says which it is about."""
    if len(views) == 1:
        return _doubts(views[0])
    return [f"{_wearing(view)}: {' '.join(found)}" for view in views if (found := _doubts(view))]


def _measure_cell(estimate: Estimate | None) -> str | None:
    if estimate is None:
        return None
    return f"{estimate.mean:.1f}" if estimate.mean < 10 else f"{estimate.mean:.0f}"


def measures_section(view: VisitView, *, on_paper: bool = False) -> Section:
    regions = list(dict.fromkeys(region.name for measures in view.measured for region in measures.regions))
    names = [name for name in _MEASURE_TITLES if name in _MEASURES_ON_PAPER or not on_paper]
    if not any(map(_is_windowed, view.measured)):
        names.remove(COMPARABLE)
    rows: list[list[Cell]] = []
    for name in names:
        for measures in view.measured:
            estimates = {region.name: region.estimate(name) for region in measures.regions}
            if any(estimates.values()):
                heading = f"{side_word(measures.foot.side).capitalize()} {_MEASURE_TITLES[name]}"
                rows.append([heading, *(_measure_cell(estimates.get(region)) for region in regions)])
    if view.visit.is_walk:
        period = "Each is the mean over the steps that are used."
    else:
        period = "In standing, a peak is the 95th percentile over time."
    notes = ["From the device's own sensors, unsmoothed and without electrical spikes.", period]
    for measures in view.measured:
        if noted := [f"{region.name} ({region.note})" for region in measures.regions if region.note]:
            notes.append(f"{side_word(measures.foot.side).capitalize()} foot: {listing(noted)}.")
    title = "Load by region" if view.visit.unit else "Load in the device's own units"
    return Section(title, table=Table(["", *regions], rows), notes=notes)
