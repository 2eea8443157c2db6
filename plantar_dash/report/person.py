"""What is said of one participant. Only a `typical_foot` of "medoid" shows anybody else's data."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from plantar_dash.analysis.load import Finding, FootwearRule, Load, check_footwear
from plantar_dash.analysis.profiles.result import Cluster
from plantar_dash.analysis.profiles.settings import RELEASE_BELOW
from plantar_dash.figures import theme
from plantar_dash.figures.foot import foot_map, scaled_map
from plantar_dash.figures.person import against_volunteers
from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import count, listing, sentence_case
from plantar_dash.report.document import Fact, Picture, Section, Tone
from plantar_dash.report.table import Cell, Table
from plantar_dash.workflows.person import LEAST_VOLUNTEERS, FootView, VisitView, VolunteerRange

_NOT_RECORDED = "not recorded"
_TONES: dict[str, Tone] = {"met": "success", "not met": "danger", "not assessable": "neutral"}


def side_of(foot: FootView) -> str:
    return foot.entry.label.side or "unknown"


def risk_facts(person: Participant) -> list[Fact]:
    def history(value: str | None, meaning: str) -> Fact:
        negative = (value or "no").casefold() in ("no", "none", "n", "0", "false", "nein")
        return Fact(value or _NOT_RECORDED, meaning, "neutral" if negative else "warning")

    risk = person.risk_category
    measures = (
        f"{value:g} {unit}"
        for value, unit in ((person.age_years, "years"), (person.weight_kg, "kg"))
        if value is not None
    )
    return [
        Fact(
            _NOT_RECORDED if risk is None else str(risk),
            "Risk category (IWGDF 0–3)",
            "warning" if (risk or 0) >= 2 else "neutral",
        ),
        history(person.ulcer_history, "Ulcer history"),
        history(person.amputation, "Amputation"),
        Fact(person.group or "no group", ", ".join(filter(None, (person.sex, *measures))) or "Group"),
    ]


def _cluster(view: VisitView, number: int | None) -> Cluster | None:
    return next((c for c in view.reference.clusters if c.number == number), None) if view.reference else None


def profile_words(view: VisitView, foot: FootView) -> str:
    if foot.placement is None:
        return "no profiles to compare with"
    cluster = _cluster(view, foot.placement.cluster)
    return f"{cluster.title.lower()}, {cluster.name[0].lower()}{cluster.name[1:]}" if cluster else "unlike any profile"


def headline(view: VisitView) -> str:
    words = [profile_words(view, foot) for foot in view.feet]
    if not view.feet or not view.feet[0].placement:
        peaks = [f"{f.layout.region_names[int(np.argmax(f.features.mean_rpp))]} ({side_of(f)})" for f in view.feet]
        return f"The load is highest at {listing(peaks)}." if peaks else "This session cannot be analysed."
    if len(words) == 2 and words[0] == words[1]:
        return f"Both feet: {words[0]}."
    return " ".join(f"{side_of(foot).capitalize()} foot: {own}." for foot, own in zip(view.feet, words, strict=True))


def reference_words(view: VisitView) -> str:
    if view.stored is None or view.reference is None:
        return f"There are no profiles of this kind of recording yet ({view.visit.set})."
    verdict = view.reference.trust.verdict if view.reference.trust else "not checked"
    return f"Compared with {view.stored.title}, from {count(len(view.reference.people), 'person')}; verdict: {verdict}."


def _margin_words(view: VisitView, foot: FootView) -> str:
    if (placed := foot.placement) is None:
        return ""
    if placed.cluster is None:
        return f"Outside the spread of the nearest, number {placed.nearest}"
    if placed.runner_up is None:
        return ""
    return f"Distance {placed.distance:.2f}; runner-up {placed.runner_up} is {placed.margin:.2f} further"


def feet_section(view: VisitView, typical_foot: Literal["medoid", "mean"], height: int = 340) -> Section:
    """Each foot beside its profile. A mean of too few people would give individuals away, and is not drawn."""
    row = []
    for foot in view.feet:
        side = foot.entry.label.side
        row.append(
            Picture(
                foot_map(foot.layout, foot.features.mean_rpp, side, height),
                f"{side_of(foot).capitalize()} foot",
                _margin_words(view, foot),
            )
        )
        cluster = _cluster(view, foot.placement.nearest) if foot.placement else None
        if cluster and view.reference and foot.placement and (cluster.is_profile or typical_foot == "medoid"):
            rpp = view.reference.feet[cluster.medoid].mean_rpp if typical_foot == "medoid" else cluster.mean_rpp
            what = (
                "Its most typical foot (medoid)"
                if typical_foot == "medoid"
                else f"Mean of {count(cluster.people, 'person')}"
            )
            title = f"{'' if foot.placement.cluster else 'Nearest: '}{cluster.number} {cluster.name}"
            row.append(
                Picture(
                    foot_map(view.reference.layout, rpp, side, height),
                    title,
                    what,
                    theme.profile_colour(cluster.number),
                )
            )
    flags = [f"{side_of(f).capitalize()} foot: {flag.words}" for f in view.feet for flag in f.entry.quality.flags[:3]]
    only = (
        [f"Only the {side_of(view.feet[0])} foot was recorded."]
        if len(view.visit.entries) == len(view.feet) == 1
        else []
    )
    return Section(f"Feet: {view.visit}", pictures=[row], scale="pressure", notes=[*only, *view.problems, *flags])


def _outside(foot: FootView, usual: VolunteerRange) -> list[str]:
    scores = (foot.features.mean_rpp - usual.mean) / np.maximum(usual.sd, 1e-9)
    names = np.array(foot.layout.region_names)
    return [
        f"{word} the range at {listing(names[mask])}"
        for word, mask in (("above", scores > 2), ("below", scores < -2))
        if mask.any()
    ]


def regions_section(view: VisitView, usual: VolunteerRange | None, height: int = 230) -> Section:
    regions, lead = view.feet[0].layout.region_names, []
    rows: list[list[Cell]] = [
        [f"{side_of(f).capitalize()} (%)", *(round(100 * v) for v in f.features.mean_rpp)] for f in view.feet
    ]
    for foot in view.feet if usual else []:
        where = " and ".join(_outside(foot, usual)) if usual else ""
        lead.append(f"The {side_of(foot)} foot is {where or 'within the range everywhere'}.")
    if (left := view.foot("left")) and (right := view.foot("right")):
        gaps = 100 * (left.features.mean_rpp - right.features.mean_rpp)
        rows.append(["Left minus right", *(round(gap) for gap in gaps)])
        widest = int(np.argmax(np.abs(gaps)))
        lead.append(f"Left and right differ most at {regions[widest]}, by {abs(gaps[widest]):.0f} points.")
    released = [
        f"{share:.1%} ({side_of(f)})"
        for f in view.feet
        if (share := f.features.release_share(RELEASE_BELOW)) is not None
    ]
    if released:
        others = f"; volunteers: {usual.release[0]:.1%} ± {usual.release[1]:.1%}" if usual and usual.release else ""
        lead.append(f"Pressure was released for {listing(released)} of standing time{others}.")
    about = (
        f"The range is the mean ± 2 SD of {usual.people} volunteers' feet."
        if usual
        else f"A range needs {LEAST_VOLUNTEERS} volunteers with such recordings."
    )
    figure = against_volunteers(regions, {side_of(foot): foot.features.mean_rpp for foot in view.feet}, usual, height)
    table = Table(["Relative pressure", *regions], rows)
    return Section(
        "Each region against the volunteers' range",
        [" ".join(lead)],
        pictures=[[Picture(figure)]],
        table=table,
        notes=[about],
    )


def load_section(view: VisitView) -> Section:
    loads = {side_of(foot): foot.load for foot in view.feet if isinstance(foot.load, Load)}
    missing = [f"{side_of(foot).capitalize()} foot: {foot.load}" for foot in view.feet if isinstance(foot.load, str)]
    if not loads:
        return Section("Load in real units", ["Not available. " + " ".join(missing)])
    regions, walking = (
        list(dict.fromkeys(name for load in loads.values() for name in load.regions)),
        view.visit.set.activity == "walking",
    )
    measures = {
        "peak (kPa)": "peak_kpa",
        **({"highest (kPa)": "highest_kpa"} if walking else {}),
        "mean (kPa)": "mean_kpa",
        "integral (kPa·s)": "integral_kpa_s",
    }
    rows: list[list[Cell]] = []
    for words, name in measures.items():
        for side, load in loads.items():
            values = dict(zip(load.regions, getattr(load, name).tolist(), strict=True))
            rows.append(
                [
                    f"{side.capitalize()} {words}",
                    *(f"{v:.{int(v < 1000)}f}" if (v := values.get(r)) is not None else None for r in regions),
                ]
            )
    steps = listing(f"{load.steps} {side}" for side, load in loads.items())
    period = (
        f"Each is a mean over whole steps ({steps}); highest is over the whole recording."
        if walking
        else "Each covers all standing, spikes included."
    )
    definition = (
        "From the device's own sensors, unsmoothed. Peak: the region's highest sensor. "
        "Mean: over its sensors and time. "
        "Pressure-time integral: the region's peak in each frame times the frame's duration, summed. "
    )
    return Section("Load in real units", table=Table(["", *regions], rows), notes=[definition + period, *missing])


def timeline_section(views: Sequence[VisitView], height: int = 190) -> Section:
    """All on the one scale of relative pressure."""
    rows, lead = [], []
    for side in (*SIDES, None):
        own = [(view, foot) for view in views if (foot := view.foot(side))]
        rows.append(
            [
                Picture(
                    foot_map(f.layout, f.features.mean_rpp, f.entry.label.side, height),
                    str(v.visit),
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
    return Section(
        "Sessions over time",
        lead[-3:] or ["No foot has changed its profile."] * compared,
        pictures=[row for row in rows if row],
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
    for foot in after.feet:
        old = before.foot(foot.entry.label.side) if before else None
        check = check_footwear(old.load if old else None, foot.load, rule)
        facts += [
            fact(foot, f"below {rule.below_kpa:g} kPa", check.below_limit),
            fact(foot, f"{100 * rule.lower_by:g}% lower", check.reduced),
        ]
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
    rule_words = (
        f"Relief is shown when the peak pressure in walking is below {rule.below_kpa:g} kPa, or "
        f"{100 * rule.lower_by:g}% lower than "
        "before wherever it was high. IWGDF 2023 gives 200 kPa and 30%."
    )
    compared = f"Before: {before.visit}. After: {after.visit}." if before else f"Of {after.visit}."
    return Section(
        "Footwear check",
        [" ".join(lead)] * bool(lead),
        facts,
        table=Table(["Peak (kPa)", *regions], rows) if rows else None,
        notes=[f"{compared} {rule_words}"],
    )
