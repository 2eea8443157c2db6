"""One person over time: their sessions, what changed between two, and the footwear check."""

from collections.abc import Sequence

import numpy as np

from plantar_dash.analyses.person.load import CriterionResult, FootwearRule, Load, check_footwear
from plantar_dash.analyses.person.sections import profile_words, side_of
from plantar_dash.analyses.person.visits import FootView, VisitView
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import SIDES, RecordingSet
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.present import theme
from plantar_dash.present.document import Fact, Picture, Section, Tone
from plantar_dash.present.foot import foot_map, scaled_map
from plantar_dash.present.table import Cell, Table

_TONES: dict[str, Tone] = {"met": "success", "not met": "danger", "not assessable": "neutral"}


def _short_title(foot: FootView) -> str:
    label = foot.entry.label
    return f"{side_of(foot).capitalize()}, {label.date or f'session {label.session}'}"


def _timeline_picture(view: VisitView, foot: FootView, height: int, *, one_row: bool) -> Picture:
    figure = foot_map(foot.layout, foot.features.mean_rpp, foot.entry.label.side, height)
    title = _short_title(foot) if one_row else str(view.visit)
    if foot.placement is None:
        return Picture(figure, title)
    caption = sentence_case(profile_words(view, foot))
    return Picture(figure, title, caption, theme.profile_colour(foot.placement.cluster))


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
            changes.append(f"The {side_of(foot)} foot changed from {earlier}, to {words} ({view.visit}).")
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
    """All on the one scale of relative pressure. `one_row` is for a few sessions of one kind, on paper."""
    rows = []
    changes = []
    for side in (*SIDES, None):
        sessions = [(view, foot) for view in views if (foot := view.foot(side))]
        if sessions:
            rows.append([_timeline_picture(view, foot, height, one_row=one_row) for view, foot in sessions])
            changes += _profile_changes(sessions)
    if one_row:
        rows = [[picture for row in rows for picture in row]]
    return Section("Sessions over time", _timeline_lead(views, changes), pictures=rows, scale="pressure")


def _compared_values(foot: FootView, *, in_kpa: bool) -> Floats:
    """Per region, the peak in kPa or else the relative pressure in percent."""
    if not (in_kpa and isinstance(foot.load, Load)):
        return 100 * foot.features.mean_rpp
    peaks_kpa = dict(zip(foot.load.regions, foot.load.peak_kpa, strict=True))
    return np.array([peaks_kpa.get(name, 0.0) for name in foot.layout.region_names])


def change_section(before: VisitView, after: VisitView) -> Section:
    """Calibrated walking is compared by peak: relative pressure would hide a fall in all regions together."""
    title = "Before, after and difference"
    if before.visit.set != after.visit.set:
        return Section(title, [f"These cannot be compared. One is {before.visit.set}; the other is {after.visit.set}."])
    pairs = [(old, new) for new in after.feet if (old := before.foot(new.entry.label.side))]
    if not pairs:
        return Section(title, ["These two sessions have no foot in common."])
    is_calibrated = all(isinstance(foot.load, Load) for pair in pairs for foot in pair)
    in_kpa = is_calibrated and after.visit.set.activity == "walking"
    values = np.array([[_compared_values(foot, in_kpa=in_kpa) for foot in pair] for pair in pairs])
    if in_kpa:
        unit = "kPa"
        top = 50 * np.ceil(values.max() / 50 + 1e-9)
        scale_words = f"Peak pressure per step, from 0 (pale) to {top:g} kPa (dark)."
    else:
        unit = "points"
        top = 100
        scale_words = "Relative pressure, in percent."
    top_difference = 0.4 * top

    pictures = []
    lead = []
    for (_, foot), (old, new) in zip(pairs, values, strict=True):
        side = foot.entry.label.side
        name = side_of(foot).capitalize()
        change = new - old
        pictures += [
            Picture(scaled_map(foot.layout, old, side, top, unit), f"{name}, before"),
            Picture(scaled_map(foot.layout, new, side, top, unit), f"{name}, after"),
            Picture(scaled_map(foot.layout, change, side, top_difference, unit, signed=True), f"{name}, difference"),
        ]
        largest = int(np.argmax(np.abs(change)))
        region = foot.layout.region_names[largest]
        lead.append(f"{name}: the largest change is {change[largest]:+.0f} {unit} at {region}.")
    note = f"{scale_words} In the difference, red is more and blue is less, up to {top_difference:g} {unit}."
    return Section(title, [" ".join(lead)], pictures=[pictures], scale=None if in_kpa else "pressure", notes=[note])


def _criterion_fact(foot: FootView, criterion: str, result: CriterionResult) -> Fact:
    words = f"{side_of(foot).capitalize()}, {criterion}. {result.reason}"
    return Fact(result.verdict.capitalize(), words, _TONES[result.verdict])


def _peaks_table(loads: dict[str, Load]) -> Table | None:
    """`loads` are by the heading of their row."""
    if not loads:
        return None
    regions = next(iter(loads.values())).regions
    rows: list[list[Cell]] = []
    for heading, load in loads.items():
        peaks_kpa = dict(zip(load.regions, load.peak_kpa.round().astype(int).tolist(), strict=True))
        rows.append([heading, *map(peaks_kpa.get, regions)])
    return Table(["Peak (kPa)", *regions], rows)


def footwear_section(before: VisitView | None, after: VisitView, rule: FootwearRule) -> Section:
    facts = []
    lead = []
    outcomes: set[CriterionResult] = set()
    compared_loads = {}
    for foot in after.feet:
        old = before.foot(foot.entry.label.side) if before else None
        old_load = old.load if old else None
        check = check_footwear(old_load, foot.load, rule)
        facts.append(_criterion_fact(foot, f"below {rule.below_kpa:g} kPa", check.below_limit))
        facts.append(_criterion_fact(foot, f"{100 * rule.lower_by:g}% lower", check.reduced))
        outcomes |= {check.below_limit, check.reduced}
        if check.moved_to:
            lead.append(f"Load has moved to {listing(check.moved_to)} in the {side_of(foot)} foot.")
        if check.reduced.verdict != "not assessable" and isinstance(old_load, Load) and isinstance(foot.load, Load):
            compared_loads[f"{side_of(foot).capitalize()}, before"] = old_load
            compared_loads[f"{side_of(foot).capitalize()}, after"] = foot.load
    if len(outcomes) == 1:
        (outcome,) = outcomes
        if outcome.verdict == "not assessable":
            facts = []
            lead = [f"Not assessable. {outcome.reason}"]
    sessions = f"Before: {before.visit}. After: {after.visit}." if before else f"Recorded: {after.visit}."
    rule_words = (
        f"Relief is shown when the peak pressure in walking is below {rule.below_kpa:g} kPa, or "
        f"{100 * rule.lower_by:g}% lower than before wherever it was high. IWGDF 2023 gives 200 kPa and 30%."
    )
    return Section(
        "Footwear check",
        [" ".join(lead)] if lead else [],
        facts,
        table=_peaks_table(compared_loads),
        notes=[f"{sessions} {rule_words}"],
    )
