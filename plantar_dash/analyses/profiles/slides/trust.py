"""How far the profiles can be trusted, as three checks in plain words."""

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.figures.talk import likeness_map
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.trust import Trust
from plantar_dash.model.wording import listing
from plantar_dash.numerics.clustering.search import MIN_PROFILE_COVER, MIN_PROFILE_PEOPLE
from plantar_dash.numerics.clustering.stability import NULL_COHORTS
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.document import Fact, Picture
from plantar_dash.present.slides import Slide

_TOPIC = "How far it can be trusted"


def _chance(trust: Trust) -> Fact:
    if trust.beats_chance:
        return Fact("More than chance", f"Clearer than all {NULL_COHORTS} simulated cohorts without groups", "success")
    equals = NULL_COHORTS - trust.nulls_beaten
    return Fact("Could be chance", f"{equals} of {NULL_COHORTS} simulated cohorts without groups did as well", "danger")


def _apart(trust: Trust) -> Fact:
    if not trust.is_separated:
        return Fact("They overlap", "Many feet lie between two profiles", "warning")
    if trust.not_apart:
        pair = trust.not_apart[0]
        return Fact("Not all distinct", f"Profiles {pair.first} and {pair.second} run into each other", "warning")
    return Fact("Distinct", "Most feet clearly belong to one profile", "success")


def _found_again(trust: Trust) -> Fact:
    if trust.unstable:
        lost = f"profile{'s' * (len(trust.unstable) > 1)} {listing(trust.unstable)}"
        return Fact("Not always found again", f"Drawing the people anew often loses {lost}", "warning")
    return Fact("Found again", "Each profile returns when the people are drawn anew", "success")


def trust_slide(result: Profiles) -> Slide:
    review = result.review
    notes = [sentences.verdict(result), sentences.evidence(result)]
    if review is None:
        lines = [sentences.structure(result), "Until they are checked, read them as a description of these feet only."]
        return Slide("trust", _TOPIC, "These groups have not been checked against chance", lines, notes=notes)
    trust = review.trust
    pictures = []
    if len(result.people) >= LEAST_PEOPLE:
        caption = "Each dot is a foot, and like feet lie close together"
        pictures = [Picture(likeness_map(result, review.map), caption=caption)]
        notes.append(f"The picture is flat, and keeps {review.map_share:.0%} of the differences between the feet.")
    title = {
        "reliable": "The profiles pass all three checks",
        "tentative": "The profiles are more than chance, but not firm",
        "no reliable profiles": "These groups should not be read as real profiles",
    }[trust.verdict]
    if not trust.qualifies:
        need = (
            f"It takes two groups of at least {MIN_PROFILE_PEOPLE} people each, "
            f"and such groups must hold {MIN_PROFILE_COVER:.0%} of the feet."
        )
        return Slide("trust", _TOPIC, title, [need], pictures=pictures, notes=notes)
    lines = ["The checks use these same people. Another clinic may find other profiles."]
    checks = [_chance(trust), _apart(trust), _found_again(trust)]
    return Slide("trust", _TOPIC, title, lines, checks, pictures, notes=notes)
