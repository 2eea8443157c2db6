"""One person over time: their sessions, and what changed between two."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.analyses.measures.comparing import main_peak, regional_peaks
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.person.figures import regions_over_visits
from plantar_dash.analyses.person.limit import COMPARABLE
from plantar_dash.analyses.person.sections import profile_words
from plantar_dash.analyses.person.views import FootView, VisitView, shared_scale, side_word
from plantar_dash.analyses.person.visits import Visit, visit_titles
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import SIDES, RecordingSet
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.pipeline.feet import named_condition
from plantar_dash.present import theme
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.foot import scaled_map
from plantar_dash.present.pressure import pressure_picture
from plantar_dash.present.pressure_scale import PressureScale, difference_scale, scale_figure, scale_for
from plantar_dash.present.sites import on_side, site_key

_CHANGE_TITLE = "Before, after and difference"
_CHANGE_HEIGHT_PX = 340
_TOP_DIFFERENCE_POINTS = 40


def _sites_of(views: Sequence[VisitView]) -> list[Site]:
    return list(dict.fromkeys(site for view in views for site in view.sites))


def short_occasions(every: Sequence[Visit]) -> dict[str, str]:
    """By key. The day or else the session, with the first detail that tells the visits of one day apart."""
    by_day = defaultdict(list)
    for visit in every:
        by_day[visit.label.date or f"session {visit.label.session}"].append(visit)
    occasions = {}
    for day, own in by_day.items():
        labels = [visit.label for visit in own]
        details: list[list[str | None]] = [
            [None for _ in labels],
            [label.time and label.time[:5] for label in labels],
            [label.footwear or named_condition(label) for label in labels],
            [f"session {label.session}" for label in labels],
            [f"recording {visit.id}" for visit in own],
        ]
        telling = next((words for words in details if len(set(words)) == len(own)), details[-1])
        for visit, detail in zip(own, telling, strict=True):
            occasions[visit.key] = f"{day}, {detail}" if detail else day
    return occasions


def _timeline_picture(
    view: VisitView, measures: FootMeasures, scale: PressureScale, height: int, occasion: str
) -> Picture | None:
    if measures.picture is None:
        return None
    side = measures.foot.side
    figure = pressure_picture(measures.picture, side, height=height, scale=scale, sites=view.sites)
    title = f"{side_word(side).capitalize()}, {occasion}"
    foot = view.foot(side)
    if foot is None or foot.placement is None:
        return Picture(figure, title)
    caption = sentence_case(profile_words(view, foot))
    return Picture(figure, title, caption, theme.profile_colour(foot.placement.cluster))


def _timeline_rows(views: Sequence[VisitView], height: int, *, one_row: bool) -> list[list[Picture]]:
    """Of visits in one unit. Each row ends with the scale."""
    feet = [measures for view in views for measures in view.measured]
    scale = shared_scale(views[0].visit.unit, feet, views[0].limit_kpa)
    every = [view.visit for view in views]
    occasions = short_occasions(every) if one_row else visit_titles(every)
    rows = []
    for side in (*SIDES, None):
        sessions = [(view, measures) for view in views if (measures := view.measures(side))]
        pictures = [
            _timeline_picture(view, measures, scale, height, occasions[view.visit.key]) for view, measures in sessions
        ]
        rows.append([picture for picture in pictures if picture])
    if one_row:
        rows = [[picture for row in rows for picture in row]]
    return [[*row, Picture(scale_figure(scale, height))] for row in rows if row]


def _profile_changes(sessions: list[tuple[VisitView, FootView]]) -> list[str]:
    """Of one foot. Profiles of different sets of recordings are not compared."""
    changes = []
    last_words: dict[RecordingSet, str] = {}
    for view, foot in sessions:
        if foot.placement is None:
            continue
        words = profile_words(view, foot)
        earlier = last_words.get(view.visit.set, words)
        if earlier != words:
            changes.append(f"The {side_word(foot.side)} foot changed from {earlier}, to {words} ({view.visit}).")
        last_words[view.visit.set] = words
    return changes


def _timeline_lead(views: Sequence[VisitView], changes: list[str]) -> list[str]:
    references = [view.reference for view in views if view.reference]
    if changes and any(map(is_unreliable, references)):
        return [*changes[-2:], "Between profiles that are not reliable, a change may mean nothing."]
    if changes:
        return changes[-3:]
    placed_sets = [view.visit.set for view in views if any(foot.placement for foot in view.feet)]
    if len(placed_sets) == len(set(placed_sets)):  # No two sessions were placed against the same profiles.
        return []
    noun = "profile" if any(reference.profiles for reference in references) else "cluster"
    return [f"No foot has changed its {noun}."]


def timeline_section(views: Sequence[VisitView], height: int = 190, *, one_row: bool = False) -> Section:
    """`one_row` is for a few sessions of one kind, on paper."""
    rows = []
    for unit in dict.fromkeys(view.visit.unit for view in views):
        rows += _timeline_rows([view for view in views if view.visit.unit == unit], height, one_row=one_row)
    changes = []
    for side in (*SIDES, None):
        changes += _profile_changes([(view, foot) for view in views if (foot := view.foot(side))])
    return Section(
        "Sessions over time",
        _timeline_lead(views, changes),
        pictures=rows,
        notes=[] if one_row else site_key(_sites_of(views)),
    )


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
            figure = regions_over_visits(titles, peaks, scale, on_side(_sites_of(views), side))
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
        lead.append(f"{name}: the largest change is {amount} at {largest}.")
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
        lead.append(f"{name}: the largest change is {change[largest]:+.0f} points at {region}.")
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
