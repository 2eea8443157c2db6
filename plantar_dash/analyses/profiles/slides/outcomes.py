"""What the profiles mean: how often each has the outcome, and how soon an ulcer followed."""

from collections.abc import Collection

from plantar_dash.analyses.profiles.documents.outcomes import outcome_sections
from plantar_dash.analyses.profiles.figures.talk import outcome_bars
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.analyses.profiles.outcomes.choosing import ULCER_HISTORY
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes, ProfileRatios
from plantar_dash.analyses.profiles.slides.feet import has_profiles
from plantar_dash.model.wording import in_sentence, listing, sentence_case
from plantar_dash.numerics.inference.results import OutcomeRatio
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.document import Picture, Section
from plantar_dash.present.slides import Slide

_NOTICED_FROM = 2


def _tested(ratios: ProfileRatios) -> dict[Cluster, OutcomeRatio]:
    return {
        profile: found
        for profile, found in ratios.shown.items()
        if found.p is not None and min(found.people_level, found.people_reference) >= LEAST_PEOPLE
    }


def _is_raised(found: OutcomeRatio) -> bool:
    return found.ratio is None or found.ratio > 1


def raised(ratios: ProfileRatios) -> dict[Cluster, OutcomeRatio]:
    """The profiles that clearly have more of it."""
    return {profile: found for profile, found in _tested(ratios).items() if found.significant and _is_raised(found)}


def _linked(ratios: ProfileRatios) -> dict[Cluster, OutcomeRatio]:
    """Those that clearly have more of it or, where none has, those that clearly have less."""
    return raised(ratios) or {profile: found for profile, found in _tested(ratios).items() if found.significant}


def _most_affected(ratios: ProfileRatios) -> tuple[Cluster, OutcomeRatio] | None:
    """The profile that a room will notice in the picture: it has at least twice the share of the others."""
    noticed = [
        (profile, found)
        for profile, found in ratios.shown.items()
        if min(found.people_level, found.people_reference) >= LEAST_PEOPLE
        and found.events_level > 1
        and found.events_level * found.feet_reference >= _NOTICED_FROM * found.events_reference * found.feet_level
    ]
    return max(noticed, key=lambda pair: pair[1].events_level / pair[1].feet_level, default=None)


def profiles_words(profiles: Collection[Cluster]) -> str:
    first, *others = profiles
    if others:
        return f"profiles {listing(profile.number for profile in profiles)}"
    return f"profile {first.number}, “{first.name}”"


def outcome_words(found: ProfileOutcomes) -> str:
    if found.outcome.typed == f"{ULCER_HISTORY}=yes":
        return "an earlier ulcer"
    return f"the outcome “{in_sentence(found.outcome.title)}”"


def _title(subject: str, ratios: ProfileRatios) -> str:
    if clear := _linked(ratios):
        return sentence_case(f"{subject} is {'more' if raised(ratios) else 'less'} common in {profiles_words(clear)}")
    if noticed := _most_affected(ratios):
        profile, found = noticed
        doubt = "the link is not proven" if found.p is not None else "that could not be tested"
        return sentence_case(f"{subject} was seen most often in {profiles_words([profile])}, but {doubt}")
    return sentence_case(f"{subject} is not clearly linked to any profile")


def _lines(result: Profiles, ratios: ProfileRatios) -> list[str]:
    clear = list(_linked(ratios).values())
    noticed = _most_affected(ratios)
    named = clear or ([noticed[1]] if noticed else [])
    said = []
    if len(named) == 1:
        (found,) = named
        others = "profiles" if len(result.profiles) > 2 else "profile"
        said.append(
            f"{found.events_level} of its {found.feet_level} feet, "
            f"against {found.events_reference} of {found.feet_reference} in the other {others}."
        )
    if clear:
        said.append("A link is not a cause.")
    elif noticed:
        said.append("More people are needed to tell this from chance.")
    else:
        said.append("These data neither show a link nor rule one out.")
    adjusted = dict.fromkeys(name for found in ratios.shown.values() for name in found.adjusted_for)
    caveat = f"The test allows for {listing(adjusted)}." if adjusted else "Age and weight are not allowed for."
    if not has_profiles(result):
        caveat = f"These are not reliable profiles, so a link may not be found again. {caveat}"
    return [" ".join(said), caveat]


def _slide(
    key: str, subject: str, result: Profiles, ratios: ProfileRatios, section: Section, pictures: list[Picture]
) -> Slide:
    title = _title(subject, ratios)
    notes = [*section.lead, *section.notes]
    return Slide(key, "What they mean", title, _lines(result, ratios), pictures=pictures, notes=notes)


def outcome_slides(result: Profiles, found: ProfileOutcomes | None) -> list[Slide]:
    """What could not be tested has no slide."""
    if found is None:
        return []
    sections = outcome_sections(result, found)
    slides = []
    if _tested(found.odds):
        drawn = {profile: one for profile, one in found.odds.shown.items() if one.people_level >= LEAST_PEOPLE}
        bars = Picture(outcome_bars(drawn, found.outcome.title))
        slides.append(_slide("outcome", outcome_words(found), result, found.odds, sections[0], [bars]))
    if found.hazards and _tested(found.hazards) and sections[-1].pictures:
        later = sections[-1]
        slides.append(_slide("later", "a later ulcer", result, found.hazards, later, later.pictures[0]))
    return slides
