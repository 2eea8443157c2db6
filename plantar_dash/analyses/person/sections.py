"""One participant's profile. Only a `typical_foot` of "medoid" shows anybody else's data."""

from typing import Literal

from plantar_dash.analyses.person.views import FootView, VisitView, side_word
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.method.placing import Placement
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.wording import count
from plantar_dash.present import theme
from plantar_dash.present.document import Picture
from plantar_dash.present.foot import foot_map

_CLEAR_MARGIN = 0.5  # The runner-up lies at least half as far again as the nearest.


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
    if view.visit.set.is_one_force:
        return "This insole gives one force for the whole foot, so there is no picture and no profile."
    if view.against is None and view.withdrawn:
        return f"{view.withdrawn} So these feet have no profile for now."
    if view.against is None:
        return f"No profiles are in use for this kind of recording ({view.visit.set})."
    reference = view.against.result
    source = f"{view.against.stored.title}, from {count(len(reference.people), 'person')}"
    if is_unreliable(reference) or not reference.profiles:
        words = f"{source}, found no reliable profiles: the nearest is only a likeness, not a type of foot."
    else:
        verdict = reference.trust.verdict if reference.trust else "not checked for reliability"
        words = f"Compared with {source}. These profiles are {verdict}."
    if not view.against.is_in_use:
        words += " These are not the profiles in use."
    return words


def _match_words(view: VisitView, placement: Placement) -> str:
    if placement.cluster is None:
        return "The foot is too unlike it to belong."
    runner_up = _cluster(view, placement.runner_up)
    if runner_up is None or placement.margin is None:
        return ""
    if placement.margin < _CLEAR_MARGIN * placement.distance:
        return f"The foot also resembles {runner_up.title.lower()}."
    return "No other comes close."


def match_details(view: VisitView) -> list[str]:
    """The numbers behind each foot's profile."""
    sentences = []
    for foot in view.feet:
        if placement := foot.placement:
            words = f"The {side_word(foot.side)} foot lies {placement.distance:.2f} from number {placement.nearest}"
            if placement.runner_up is not None and placement.margin is not None:
                words += f", and {placement.distance + placement.margin:.2f} from the runner-up, {placement.runner_up}"
            sentences.append(f"{words}.")
    return sentences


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
        caption = _match_words(view, foot.placement)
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
