"""What is said of one participant. Only a `typical_foot` of "medoid" shows anybody else's data."""

from typing import Literal

import numpy as np

from plantar_dash.analyses.person.figures import against_volunteers
from plantar_dash.analyses.person.load import Load
from plantar_dash.analyses.person.visits import LEAST_VOLUNTEERS, FootView, VisitView, VolunteerRange
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.model.participant import VOLUNTEER, Participant
from plantar_dash.model.wording import count, listing, region_key
from plantar_dash.present import theme
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.foot import foot_map
from plantar_dash.present.table import Cell, Table

_NOT_RECORDED = "not recorded"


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
        return "the profiles are withdrawn" if view.withdrawn and not view.reference else "no profiles to compare with"
    cluster = _cluster(view, foot.placement.cluster)
    if cluster is None:
        return f"unlike any {view.reference.noun if view.reference else 'profile'}"
    return f"{cluster.title.lower()}, {cluster.name[0].lower()}{cluster.name[1:]}"


def headline(view: VisitView) -> str:
    """A profile that should not be read as real is no finding."""
    words = [profile_words(view, foot) for foot in view.feet]
    if not view.feet or not view.feet[0].placement or (view.reference and is_unreliable(view.reference)):
        regions = [foot.layout.region_names[int(np.argmax(foot.features.mean_rpp))] for foot in view.feet]
        peaks = [f"{region} ({side_of(foot)})" for region, foot in zip(regions, view.feet, strict=True)]
        if len(regions) == 2 and regions[0] == regions[1]:
            peaks = [f"{regions[0]} in both feet"]
        return f"The mean load is highest at {listing(peaks)}." if peaks else "This session cannot be analysed."
    if len(words) == 2 and words[0] == words[1]:
        return f"Both feet: {words[0]}."
    return " ".join(f"{side_of(foot).capitalize()} foot: {own}." for foot, own in zip(view.feet, words, strict=True))


def reference_words(view: VisitView) -> str:
    if view.withdrawn and view.reference is None:
        return " ".join([*view.withdrawn, "So these feet have no profile for now."])
    return " ".join([*view.withdrawn, _comparison_words(view)])


def _comparison_words(view: VisitView) -> str:
    if view.stored is None or view.reference is None:
        return f"There are no profiles of this kind of recording yet ({view.visit.set})."
    source = f"{view.stored.title}, from {count(len(view.reference.people), 'person')}"
    if is_unreliable(view.reference) or not view.reference.profiles:
        return f"{source}, found no reliable profiles: the nearest is only a likeness, not a type of foot."
    return (
        f"Compared with {source}; verdict: {view.reference.trust.verdict if view.reference.trust else 'not checked'}."
    )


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


def _range_words(usual: VolunteerRange | None) -> str:
    if usual is None:
        return (
            f"A range needs {LEAST_VOLUNTEERS} volunteers with such recordings. "
            "Staff say under Participants which group they are."
        )
    source = "" if usual.group == VOLUNTEER else f" (group “{usual.group}”)"
    return f"The range is the mean ± 2 SD of {usual.people} volunteers' feet{source}."


def regions_section(view: VisitView, usual: VolunteerRange | None, height: int = 230) -> Section:
    regions, lead = view.feet[0].layout.region_names, []
    rows: list[list[Cell]] = [
        [f"{side_of(f).capitalize()} (%)", *(round(100 * v) for v in f.features.mean_rpp)] for f in view.feet
    ]
    for foot in view.feet if usual else []:
        where = " and ".join(_outside(foot, usual)) if usual else ""
        lead.append(f"The {side_of(foot)} foot is {where or 'within the range everywhere'}.")
    if (left := view.foot("left")) and (right := view.foot("right")):
        # Rounded first, so that the difference agrees with the rows above.
        gaps = (100 * left.features.mean_rpp).round() - (100 * right.features.mean_rpp).round()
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
    figure = against_volunteers(regions, {side_of(foot): foot.features.mean_rpp for foot in view.feet}, usual, height)
    table = Table(["Relative pressure", *regions], rows)
    return Section(
        "Each region against the volunteers' range" if usual else "Each region",
        [" ".join(lead)],
        pictures=[[Picture(figure)]],
        table=table,
        notes=[_range_words(usual), *region_key(regions)],
    )


def load_section(view: VisitView) -> Section:
    loads = {side_of(foot): foot.load for foot in view.feet if isinstance(foot.load, Load)}
    missing = [f"{side_of(foot).capitalize()} foot: {foot.load}" for foot in view.feet if isinstance(foot.load, str)]
    if not loads:
        reasons = {foot.load for foot in view.feet if isinstance(foot.load, str)}
        return Section(
            "Load in real units", [" ".join(["Not available.", *(missing if len(reasons) > 1 else reasons)])]
        )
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
