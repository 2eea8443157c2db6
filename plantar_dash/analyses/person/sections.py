"""One participant's profile. Only a `typical_foot` of "medoid" shows anybody else's data."""

from typing import Literal

import numpy as np

from plantar_dash.analyses.person.figures import against_volunteers
from plantar_dash.analyses.person.views import LEAST_VOLUNTEERS, FootView, VisitView, VolunteerRange, side_word
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.model.participant import VOLUNTEER
from plantar_dash.model.wording import count, listing
from plantar_dash.present import theme
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.foot import foot_map
from plantar_dash.present.table import Cell, Table


def _cluster(view: VisitView, number: int | None) -> Cluster | None:
    if view.reference is None:
        return None
    return next((cluster for cluster in view.reference.clusters if cluster.number == number), None)


def profile_words(view: VisitView, foot: FootView) -> str:
    if foot.placement is None:
        return "the profiles are withdrawn" if view.withdrawn and not view.reference else "no profiles to compare with"
    cluster = _cluster(view, foot.placement.cluster)
    if cluster is None:
        return f"unlike any {view.reference.noun if view.reference else 'profile'}"
    return f"{cluster.title.lower()}, {cluster.name[0].lower()}{cluster.name[1:]}"


def profile_finding(view: VisitView) -> str:
    """It is empty for a profile that should not be read as real, which is no finding."""
    if view.reference is None or is_unreliable(view.reference):
        return ""
    if not view.feet or view.feet[0].placement is None:
        return ""
    words = [profile_words(view, foot) for foot in view.feet]
    if len(words) == 2 and words[0] == words[1]:
        return f"Both feet: {words[0]}."
    return " ".join(
        f"{side_word(foot.side).capitalize()} foot: {own}." for foot, own in zip(view.feet, words, strict=True)
    )


def reference_words(view: VisitView) -> str:
    if view.against is None and view.withdrawn:
        return f"{view.withdrawn} So these feet have no profile for now."
    if view.against is None:
        return f"No profiles are in use for this kind of recording ({view.visit.set})."
    reference = view.against.result
    source = f"{view.against.stored.title}, from {count(len(reference.people), 'person')}"
    if is_unreliable(reference) or not reference.profiles:
        words = f"{source}, found no reliable profiles: the nearest is only a likeness, not a type of foot."
    else:
        verdict = reference.trust.verdict if reference.trust else "not checked"
        words = f"Compared with {source}; verdict: {verdict}."
    if not view.against.is_in_use:
        words += " These are not the profiles in use."
    return words


def _margin_words(foot: FootView) -> str:
    placement = foot.placement
    if placement is None:
        return ""
    if placement.cluster is None:
        return f"Outside the spread of the nearest, number {placement.nearest}"
    if placement.runner_up is None:
        return ""
    return f"Distance {placement.distance:.2f}; runner-up {placement.runner_up} is {placement.margin:.2f} further"


def _profile_picture(
    view: VisitView, foot: FootView, typical_foot: Literal["medoid", "mean"], height: int
) -> Picture | None:
    """A mean of too few people would give individuals away, and is not drawn."""
    if view.reference is None or foot.placement is None:
        return None
    cluster = _cluster(view, foot.placement.nearest)
    if cluster is None or (typical_foot == "mean" and not cluster.is_profile):
        return None
    if typical_foot == "medoid":
        rpp = view.reference.feet[cluster.medoid].mean_rpp
        caption = " ".join(filter(None, ("Its most typical foot, in relative pressure.", _margin_words(foot))))
    else:
        rpp = cluster.mean_rpp
        caption = f"Mean relative pressure of {count(cluster.people, 'person')}"
    title = f"{cluster.number} {cluster.name}"
    if foot.placement.cluster is None:
        title = f"Nearest: {title}"
    figure = foot_map(view.reference.layout, rpp, foot.side, height)
    return Picture(
        figure, f"{side_word(foot.side).capitalize()}: {title}", caption, theme.profile_colour(cluster.number)
    )


def profile_pictures(view: VisitView, typical_foot: Literal["medoid", "mean"], height: int) -> list[Picture]:
    pictures = [_profile_picture(view, foot, typical_foot, height) for foot in view.feet]
    return [picture for picture in pictures if picture]


def _range_words(usual: VolunteerRange | None) -> str:
    if usual is None:
        return (
            f"A range needs {LEAST_VOLUNTEERS} volunteers with such recordings. "
            "Staff say under Participants which group they are."
        )
    source = "" if usual.group == VOLUNTEER else f" (group “{usual.group}”)"
    return f"The range is the mean ± 2 SD of {usual.people} volunteers' feet{source}."


def _against_range_words(foot: FootView, usual: VolunteerRange) -> str:
    z_scores = (foot.features.mean_rpp - usual.mean) / np.maximum(usual.sd, 1e-9)
    regions = np.array(foot.layout.clinical_names)
    outside = []
    if (z_scores > 2).any():
        outside.append(f"above the range at {listing(regions[z_scores > 2])}")
    if (z_scores < -2).any():
        outside.append(f"below the range at {listing(regions[z_scores < -2])}")
    where = " and ".join(outside) or "within the range everywhere"
    return f"The {side_word(foot.side)} foot is {where}."


def _release_words(view: VisitView, usual: VolunteerRange | None) -> str | None:
    shares = []
    for foot in view.feet:
        share = foot.features.release_share(RELEASE_BELOW)
        if share is not None:
            shares.append(f"{share:.1%} ({side_word(foot.side)})")
    if not shares:
        return None
    volunteers = ""
    if usual and usual.release:
        mean, sd = usual.release
        volunteers = f"; volunteers: {mean:.1%} ± {sd:.1%}"
    return f"Pressure was released for {listing(shares)} of standing time{volunteers}."


def regions_section(view: VisitView, usual: VolunteerRange | None, height: int = 230) -> Section:
    regions = view.feet[0].layout.clinical_names
    lead = []
    rows: list[list[Cell]] = []
    for foot in view.feet:
        percents = [round(100 * rpp) for rpp in foot.features.mean_rpp]
        rows.append([f"{side_word(foot.side).capitalize()} (%)", *percents])
        if usual:
            lead.append(_against_range_words(foot, usual))
    left = view.foot("left")
    right = view.foot("right")
    if left and right:
        # Rounded first, so that the difference agrees with the rows above.
        gaps = (100 * left.features.mean_rpp).round() - (100 * right.features.mean_rpp).round()
        rows.append(["Left minus right", *(round(gap) for gap in gaps)])
        widest = int(np.argmax(np.abs(gaps)))
        lead.append(
            f"In relative pressure, the feet differ most at {regions[widest]}, by {abs(gaps[widest]):.0f} points."
        )
    if released := _release_words(view, usual):
        lead.append(released)
    rpp_by_side = {side_word(foot.side): foot.features.mean_rpp for foot in view.feet}
    return Section(
        "Each region against the volunteers' range" if usual else "Each region",
        [" ".join(lead)],
        pictures=[[Picture(against_volunteers(regions, rpp_by_side, usual, height))]],
        table=Table(["Relative pressure", *regions], rows),
        notes=[_range_words(usual), f"In relative pressure: {view.visit}."],
    )
