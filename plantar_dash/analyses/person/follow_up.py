"""One person over time: their sessions, what changed between two, and the footwear check."""

from collections.abc import Sequence

import numpy as np

from plantar_dash.analyses.person.load import Finding, FootwearRule, Load, check_footwear
from plantar_dash.analyses.person.sections import profile_words, side_of
from plantar_dash.analyses.person.visits import FootView, VisitView
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.present import theme
from plantar_dash.present.document import Fact, Picture, Section, Tone
from plantar_dash.present.foot import foot_map, scaled_map
from plantar_dash.present.table import Cell, Table

_TONES: dict[str, Tone] = {"met": "success", "not met": "danger", "not assessable": "neutral"}


def _short_title(foot: FootView) -> str:
    label = foot.entry.label
    return f"{side_of(foot).capitalize()}, {label.date or f'session {label.session}'}"


def timeline_section(views: Sequence[VisitView], height: int = 190, *, one_row: bool = False) -> Section:
    """All on the one scale of relative pressure. `one_row` is for a few sessions of one kind, on paper."""
    rows, lead = [], []
    for side in (*SIDES, None):
        own = [(view, foot) for view in views if (foot := view.foot(side))]
        rows.append(
            [
                Picture(
                    foot_map(f.layout, f.features.mean_rpp, f.entry.label.side, height),
                    _short_title(f) if one_row else str(v.visit),
                    sentence_case(profile_words(v, f)) if f.placement else "",
                    theme.profile_colour(f.placement.cluster) if f.placement else None,
                )
                for v, f in own
            ]
        )
        last: dict[object, str] = {}
        for view, foot in (pair for pair in own if pair[1].placement):
            words = profile_words(view, foot)
            if last.setdefault(view.visit.set, words) != words:
                lead.append(f"The {side_of(foot)} foot changed from {last[view.visit.set]}, to {words} ({view.visit}).")
            last[view.visit.set] = words
    compared = any(foot.placement for view in views for foot in view.feet) and len(views) > 1
    doubtful = bool(lead) and any(view.reference and is_unreliable(view.reference) for view in views)
    caution = ["Between profiles that are not reliable, a change may mean nothing."] * doubtful
    only_clusters = not any(view.reference and view.reference.profiles for view in views)
    unchanged = f"No foot has changed its {'cluster' if only_clusters else 'profile'}."
    return Section(
        "Sessions over time",
        [*lead, *caution][-3:] or ([unchanged] if compared else []),
        pictures=[[one for row in rows for one in row]] if one_row else [row for row in rows if row],
        scale="pressure",
    )


def _peaks_kpa(foot: FootView) -> Floats:
    peaks = dict(zip(foot.load.regions, foot.load.peak_kpa, strict=True)) if isinstance(foot.load, Load) else {}
    return np.array([peaks.get(name, 0.0) for name in foot.layout.region_names])


def change_section(before: VisitView, after: VisitView) -> Section:
    """Calibrated walking is compared by peak: relative pressure would hide a fall in all regions together."""
    title = "Before, after and difference"
    if before.visit.set != after.visit.set:
        return Section(title, [f"These cannot be compared. One is {before.visit.set}; the other is {after.visit.set}."])
    if not (pairs := [(old, new) for new in after.feet if (old := before.foot(new.entry.label.side))]):
        return Section(title, ["These two sessions have no foot in common."])
    in_kpa = after.visit.set.activity == "walking" and all(
        isinstance(foot.load, Load) for pair in pairs for foot in pair
    )
    values = np.array(
        [[_peaks_kpa(foot) if in_kpa else 100 * foot.features.mean_rpp for foot in pair] for pair in pairs]
    )
    unit, top = ("kPa", 50 * np.ceil(values.max() / 50 + 1e-9)) if in_kpa else ("points", 100)
    row, lead = [], []
    for (_, foot), (old, new) in zip(pairs, values, strict=True):
        side, name, most = foot.entry.label.side, side_of(foot).capitalize(), int(np.argmax(np.abs(new - old)))
        row += [
            Picture(scaled_map(foot.layout, own, side, top, unit), f"{name}, {when}")
            for own, when in ((old, "before"), (new, "after"))
        ]
        row.append(
            Picture(scaled_map(foot.layout, new - old, side, 0.4 * top, unit, signed=True), f"{name}, difference")
        )
        lead.append(
            f"{name}: the largest change is {(new - old)[most]:+.0f} {unit} at {foot.layout.region_names[most]}."
        )
    what = (
        f"Peak pressure per step, from 0 (pale) to {top:g} kPa (dark)." if in_kpa else "Relative pressure, in percent."
    )
    note = f"{what} In the difference, red is more and blue is less, up to {0.4 * top:g} {unit}."
    return Section(title, [" ".join(lead)], pictures=[row], scale=None if in_kpa else "pressure", notes=[note])


def footwear_section(before: VisitView | None, after: VisitView, rule: FootwearRule) -> Section:
    def fact(foot: FootView, criterion: str, finding: Finding) -> Fact:
        return Fact(
            finding.verdict.capitalize(),
            f"{side_of(foot).capitalize()}, {criterion}. {finding.reason}",
            _TONES[finding.verdict],
        )

    facts, lead, rows, regions = [], [], list[list[Cell]](), list[str]()
    findings: list[Finding] = []
    for foot in after.feet:
        old = before.foot(foot.entry.label.side) if before else None
        check = check_footwear(old.load if old else None, foot.load, rule)
        facts += [
            fact(foot, f"below {rule.below_kpa:g} kPa", check.below_limit),
            fact(foot, f"{100 * rule.lower_by:g}% lower", check.reduced),
        ]
        findings += [check.below_limit, check.reduced]
        if check.moved_to:
            lead.append(f"Load has moved to {listing(check.moved_to)} in the {side_of(foot)} foot.")
        if (
            check.reduced.verdict != "not assessable"
            and old
            and isinstance(old.load, Load)
            and isinstance(foot.load, Load)
        ):
            regions = regions or foot.load.regions
            for when, load in (("before", old.load), ("after", foot.load)):
                peaks = dict(zip(load.regions, load.peak_kpa.round().astype(int).tolist(), strict=True))
                rows.append([f"{side_of(foot).capitalize()}, {when}", *map(peaks.get, regions)])
    if len({(one.verdict, one.reason) for one in findings}) == 1 and findings[0].verdict == "not assessable":
        facts, lead = [], [f"Not assessable. {findings[0].reason}"]
    rule_words = (
        f"Relief is shown when the peak pressure in walking is below {rule.below_kpa:g} kPa, or "
        f"{100 * rule.lower_by:g}% lower than "
        "before wherever it was high. IWGDF 2023 gives 200 kPa and 30%."
    )
    compared = f"Before: {before.visit}. After: {after.visit}." if before else f"Recorded: {after.visit}."
    return Section(
        "Footwear check",
        [" ".join(lead)] * bool(lead),
        facts,
        table=Table(["Peak (kPa)", *regions], rows) if rows else None,
        notes=[f"{compared} {rule_words}"],
    )
