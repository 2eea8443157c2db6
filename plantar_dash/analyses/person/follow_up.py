"""One person over time: each region over the visits, and what changed between two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.analyses.measures.comparing import main_peak, regional_peaks
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.person.figures import regions_over_visits
from plantar_dash.analyses.person.hot_spots import RankedSpot, ranked_hot_spots
from plantar_dash.analyses.person.limit import COMPARABLE, why_a_place_is_unseen
from plantar_dash.analyses.person.timeline import sites_of
from plantar_dash.analyses.person.views import VisitView, shared_scale, side_word
from plantar_dash.analyses.person.visits import is_earlier
from plantar_dash.model.clinic import plain_place
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.foot import scaled_map
from plantar_dash.present.pressure import pressure_picture
from plantar_dash.present.pressure_scale import difference_scale, scale_figure, scale_for
from plantar_dash.present.sites import on_side, site_key

_CHANGE_TITLE = "Before, after and difference"
_CHANGE_HEIGHT_PX = 340
_TOP_DIFFERENCE_POINTS = 40


def _verb(old: RankedSpot, new: RankedSpot) -> str:
    """A rise or a fall only where it is more than the steps vary."""
    before, after = old.ranked.peak, new.ranked.peak
    if old.is_saturated or new.is_saturated:
        return "went"
    if before.low is not None and after.high is not None and after.high < before.low:
        return "went" if why_a_place_is_unseen(new.measures) else "fell"  # The peak may now lie where nothing is seen.
    if before.high is not None and after.low is not None and after.low > before.high:
        return "rose"
    return "went"


def _highest(view: VisitView, side: Side) -> RankedSpot | None:
    return next((spot for spot in ranked_hot_spots(view) if spot.side == side), None)


def peak_change(before: VisitView, after: VisitView) -> list[str]:
    """What became of each foot's highest peak, and then any doubt. It is empty where that cannot be told."""
    if before.visit.set != after.visit.set or not after.visit.unit or before.visit.unit != after.visit.unit:
        return []
    is_in_order = is_earlier(before.visit, after.visit)
    clauses = []
    doubts = []
    for side in SIDES:
        old = _highest(before, side)
        new = _highest(after, side)
        if not (old and new and old.ranked.measure == new.ranked.measure):
            continue
        if old.amount == new.amount:
            clauses.append(f"was {new.amount} both times on the {side}")
        elif is_in_order:
            clauses.append(f"{_verb(old, new)} from {old.amount} to {new.amount} on the {side}")
        else:
            clauses.append(f"was {old.amount} against {new.amount} on the {side}")
        doubts += [why_a_place_is_unseen(spot.measures) for spot in (old, new)]
        if not new.measures.sole.covers_sole:
            doubts.append("A peak between this insole's sensors would not show.")
    if not clauses:
        return []
    quantity = "pressure" if after.visit.unit == "kPa" else "force"
    return [f"The highest {quantity} {', and '.join(clauses)}.", *dict.fromkeys(filter(None, doubts))]


def _largest_change(side: Side | None, region: str, amount: str, unit: str) -> str:
    """`amount` has its sign."""
    name = f"{side_word(side).capitalize()} foot"
    if float(amount) == 0:
        return f"{name}: no region has changed."
    direction = "less" if float(amount) < 0 else "more"
    return f"{name}: the largest change is at the {plain_place(None, region)}, with {amount[1:]} {unit} {direction}."


def _regions_over_time(views: Sequence[VisitView]) -> Section:
    visit = views[0].visit
    feet = [measures for view in views for measures in view.measured]
    every_peak = [peak for measures in feet for peak in regional_peaks(measures).values()]
    scale = scale_for(visit.unit, every_peak, views[0].limit_kpa)
    titles = [view.visit.label.occasion for view in views]
    pictures = []
    for side in (*SIDES, None):
        own = [view.measures(side) for view in views]
        peaks = [regional_peaks(measures) if measures else {} for measures in own]
        if any(peaks):
            figure = regions_over_visits(titles, peaks, scale, on_side(sites_of(views), side))
            pictures.append(Picture(figure, f"{side_word(side).capitalize()} foot"))
    note = f"Each region's peak in {scale.unit}."
    if all(main_peak(measures) == COMPARABLE for measures in feet):
        note = f"Each region's peak over 2 cm², in kPa. From {scale.limit:g} kPa the colour is warm."
    return Section(f"Each region over the visits: {visit.set}", pictures=[pictures], notes=[note])


def regions_over_time_sections(views: Sequence[VisitView]) -> list[Section]:
    """One for each kind of calibrated recording that was repeated."""
    by_kind = defaultdict(list)
    for view in views:
        if view.visit.unit and any(map(main_peak, view.measured)):
            by_kind[view.visit.set, view.visit.unit].append(view)
    return [_regions_over_time(own) for own in by_kind.values() if len(own) > 1]


def _painted_by_region(picture: PeakPicture, by_region: dict[str, float]) -> PeakPicture:
    values = np.array([*(by_region.get(name, np.nan) for name in picture.region_names), np.nan])
    return replace(picture, values=values[picture.region_of])  # `NO_REGION` counts from the end.


def _peak_changes(old: FootMeasures, new: FootMeasures) -> dict[str, float]:
    if main_peak(old) != main_peak(new):
        return {}
    old_peaks = regional_peaks(old)
    return {region: peak - old_peaks[region] for region, peak in regional_peaks(new).items() if region in old_peaks}


def _change_in_peaks(before: VisitView, after: VisitView) -> Section:
    scale = shared_scale(after.visit.unit, [*before.measured, *after.measured], after.limit_kpa)
    signed = difference_scale(scale.unit, scale.limit or scale.top / 2)
    pictures = []
    lead = []
    for new in after.measured:
        side = new.foot.side
        old = before.measures(side)
        changes = _peak_changes(old, new) if old else {}
        if not (changes and old):
            continue
        name = side_word(side).capitalize()
        largest = max(changes, key=lambda region: abs(changes[region]))
        amount = f"{signed.number(changes[largest])} {scale.unit}"
        if not (old.picture and new.picture):  # One force for the whole foot has no picture.
            lead.append(f"{name}: the peak changed by {amount}.")
            continue
        drawn = {
            "before": (old.picture, scale),
            "after": (new.picture, scale),
            "difference": (_painted_by_region(new.picture, changes), signed),
        }
        for words, (picture, own_scale) in drawn.items():
            figure = pressure_picture(picture, side, height=_CHANGE_HEIGHT_PX, scale=own_scale, sites=after.sites)
            pictures.append(Picture(figure, f"{name}, {words}"))
        lead.append(_largest_change(side, largest, signed.number(changes[largest]), scale.unit))
    if not pictures:
        return Section(
            _CHANGE_TITLE, [" ".join(lead) or "These two sessions have no peak of the same foot to compare."]
        )
    pictures.append(Picture(scale_figure(scale, _CHANGE_HEIGHT_PX)))
    note = f"In the difference of each region's peak, red is more and blue is less, up to {signed.top:g} {scale.unit}."
    return Section(_CHANGE_TITLE, [" ".join(lead)], pictures=[pictures], notes=[note, *site_key(after.sites)])


def _change_in_relative_pressure(before: VisitView, after: VisitView) -> Section:
    pictures = []
    lead = []
    for foot in after.feet:
        earlier = before.foot(foot.side)
        if earlier is None:
            continue
        name = side_word(foot.side).capitalize()
        old = 100 * earlier.features.mean_rpp
        new = 100 * foot.features.mean_rpp
        change = new - old
        difference = scaled_map(
            foot.layout, change, foot.side, _TOP_DIFFERENCE_POINTS, "points", signed=True, sites=after.sites
        )
        pictures += [
            Picture(scaled_map(foot.layout, old, foot.side, 100, "points", sites=after.sites), f"{name}, before"),
            Picture(scaled_map(foot.layout, new, foot.side, 100, "points", sites=after.sites), f"{name}, after"),
            Picture(difference, f"{name}, difference"),
        ]
        largest = int(np.argmax(np.abs(change)))
        region = foot.layout.clinical_names[largest]
        lead.append(_largest_change(foot.side, region, f"{change[largest]:+.0f}", "points"))
    if not pictures:
        return Section(_CHANGE_TITLE, ["These two sessions have no foot in common."])
    note = (
        "Relative pressure, in percent. "
        f"In the difference, red is more and blue is less, up to {_TOP_DIFFERENCE_POINTS} points."
    )
    return Section(
        _CHANGE_TITLE, [" ".join(lead)], pictures=[pictures], scale="pressure", notes=[note, *site_key(after.sites)]
    )


def change_section(before: VisitView, after: VisitView) -> Section:
    """Real units are compared by peak, since relative pressure would hide a fall in all regions together."""
    if before.visit.set != after.visit.set:
        words = f"These cannot be compared. One is {before.visit.set}; the other is {after.visit.set}."
        return Section(_CHANGE_TITLE, [words])
    if after.visit.unit and before.visit.unit == after.visit.unit:
        return _change_in_peaks(before, after)
    return _change_in_relative_pressure(before, after)
