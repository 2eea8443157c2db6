"""One person's visits in a row, each with its left and right foot, and what became of their profiles."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from plantar_dash.analyses.person.hot_spots import ranked_hot_spots
from plantar_dash.analyses.person.sections import profile_words
from plantar_dash.analyses.person.views import VisitView, shared_scale, side_word
from plantar_dash.analyses.person.visits import Visit, is_earlier
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import SIDES, RecordingSet, Side
from plantar_dash.model.wording import date_words, sentence_case
from plantar_dash.pipeline.feet import BAREFOOT, named_condition
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.pressure import PicturedFoot, small_feet
from plantar_dash.present.pressure_scale import PressureScale, scale_figure
from plantar_dash.present.sites import site_key

_HEIGHT_PX = 190
_ON_PAPER_PX = 96
_PER_PRINTED_ROW = 4
_MOST_CHANGES = 3


def sites_of(views: Sequence[VisitView]) -> list[Site]:
    return list(dict.fromkeys(site for view in views for site in view.sites))


def short_occasions(every: Sequence[Visit]) -> dict[str, str]:
    """By key. The day or else the session, with the first detail that tells a day's visits of one kind apart."""
    by_day = defaultdict(list)
    for visit in every:
        label = visit.label
        day = date_words(label.date) if label.date else f"session {label.session}"
        by_day[day, visit.set].append(visit)
    occasions = {}
    for (day, _kind), own in by_day.items():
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


def _caption(view: VisitView, *, names_device: bool) -> str:
    """A line each for what was done, the highest peak and the profiles."""
    visit = view.visit
    wearing = visit.label.footwear or named_condition(visit.label) or (None if visit.set.in_shoe else BAREFOOT)
    lines = [sentence_case(", ".join(filter(None, (visit.set.activity, wearing))))]
    if names_device:
        lines.append(visit.set.device)
    if visit.unit and (spots := ranked_hot_spots(view)):
        lines.append(f"{spots[0].amount}, {spots[0].place}")
    placed = [(foot.side, foot.placement.cluster) for foot in view.feet if foot.placement]
    if view.reference and placed:
        numbers = ", ".join(f"{side_word(side)} {number or 'none'}" for side, number in placed)
        lines.append(f"{view.reference.noun.capitalize()}: {numbers}")
    return "\n".join(lines)


def _pictures(views: Sequence[VisitView], scale: PressureScale, height: int) -> list[Picture]:
    occasions = short_occasions([view.visit for view in views])
    names_device = len({view.visit.set.device for view in views}) > 1
    pictures = []
    for view in views:
        feet = [PicturedFoot(one.picture, one.foot.side, sites=view.sites) for one in view.measured if one.picture]
        if feet:
            title = sentence_case(occasions[view.visit.key])
            pictures.append(Picture(small_feet(feet, scale, height), title, _caption(view, names_device=names_device)))
    return pictures


def _rows(views: Sequence[VisitView], *, on_paper: bool) -> list[list[Picture]]:
    """Of visits in one unit. Each row ends with the scale."""
    feet = [measures for view in views for measures in view.measured]
    scale = shared_scale(views[0].visit.unit, feet, views[0].limit_kpa)
    height = _ON_PAPER_PX if on_paper else _HEIGHT_PX
    pictures = _pictures(views, scale, height)
    per_row = _PER_PRINTED_ROW if on_paper else len(views)
    key = Picture(scale_figure(scale, height))
    return [[*pictures[first : first + per_row], key] for first in range(0, len(pictures), per_row)]


def _placed(view: VisitView, side: Side) -> str | None:
    foot = view.foot(side)
    return profile_words(view, foot) if foot and foot.placement else None


def profile_change(before: VisitView, after: VisitView, side: Side) -> str | None:
    """Profiles of different sets of recordings are not compared."""
    old = _placed(before, side)
    new = _placed(after, side)
    if before.visit.set != after.visit.set or None in (old, new) or old == new:
        return None
    if not is_earlier(before.visit, after.visit):
        return f"The {side} foot differs between two visits: {old}, against {new}."
    return f"The {side} foot changed from {old}, to {new} ({after.visit.occasion})."


def _successive(views: Sequence[VisitView]) -> list[tuple[VisitView, VisitView, Side]]:
    """Each placing of a foot with its next one, in time order. Feet of unknown side need not be one foot."""
    histories: dict[tuple[RecordingSet, Side], list[VisitView]] = defaultdict(list)
    for view in views:
        for side in SIDES:
            if _placed(view, side):
                histories[view.visit.set, side].append(view)
    pairs = [(before, after, side) for (_, side), own in histories.items() for before, after in pairwise(own)]
    return sorted(pairs, key=lambda pair: views.index(pair[1]))


def profile_history(views: Sequence[VisitView]) -> list[str]:
    """It speaks only of feet that were placed twice."""
    pairs = _successive(views)
    references = [after.reference for _, after, _ in pairs if after.reference]
    is_doubtful = any(is_unreliable(reference) or not reference.profiles for reference in references)
    if changes := [words for pair in pairs if (words := profile_change(*pair))]:
        doubt = ["Between profiles that are not reliable, a change may mean nothing."] if is_doubtful else []
        return [*changes[-_MOST_CHANGES:], *doubt]
    if is_doubtful:
        return []
    latest = {side: _placed(after, side) for _, after, side in pairs}
    return [f"The {side} foot is still {latest[side]}." for side in SIDES if side in latest]


def timeline_section(views: Sequence[VisitView], *, on_paper: bool = False) -> Section:
    rows = []
    for unit in dict.fromkeys(view.visit.unit for view in views):
        rows += _rows([view for view in views if view.visit.unit == unit], on_paper=on_paper)
    notes = ["Under each pair of feet is its highest peak."] if any(view.visit.unit for view in views) else []
    notes += site_key(sites_of(views))
    return Section("Sessions over time", profile_history(views), pictures=rows, notes=[] if on_paper else notes)
