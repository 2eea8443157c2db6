"""The story of an analysis, from its question to its conclusion, with the methods at the back."""

import numpy as np

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.documents.sections import loads_section, methods_sentences
from plantar_dash.analyses.profiles.figures.pictures import common_scale, shows_pictures
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes, outcomes_to_report
from plantar_dash.analyses.profiles.slides import feet, people
from plantar_dash.analyses.profiles.slides.outcomes import outcome_slides, outcome_words, profiles_words, raised
from plantar_dash.analyses.profiles.slides.trust import trust_slide
from plantar_dash.contract import Opened
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.document import Picture
from plantar_dash.present.foot import foot_map
from plantar_dash.present.slides import Slide


def _opening(result: Profiles) -> Slide:
    question = "Do people load their feet in a few distinct ways?"
    if result.layout.quantity == "temperature":
        question = "Do soles show a few distinct patterns of warmth?"
    lines = [
        f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')}",
        sentence_case(str(result.set)),
    ]
    notes = ["A profile is a group of feet that are alike. They were grouped by their recordings alone."]
    pictures = []
    if len(result.people) >= LEAST_PEOPLE:
        mean_rpp = np.mean([foot.mean_rpp for foot in result.feet], axis=0)
        pictures = [Picture(foot_map(result.layout, mean_rpp, side)) for side in ("left", "right")]
        notes.append(f"The picture is the mean relative {result.layout.quantity} of all feet, and its mirror image.")
    return Slide("opening", "Foot profiles", question, lines, pictures=pictures, notes=notes, kind="opening")


def _conclusion(result: Profiles, outcomes: ProfileOutcomes | None) -> Slide:
    """Its points come from the slides that the presenter has chosen."""
    title = feet.found_words(result)
    if outcomes and feet.has_profiles(result):
        if outcomes.hazards and (later := raised(outcomes.hazards)):
            title += f", and a later ulcer is more common in {profiles_words(later)}"
        elif linked := raised(outcomes.odds):
            title += f", and {outcome_words(outcomes)} is more common in {profiles_words(linked)}"
    return Slide("conclusion", "Conclusion", title, kind="conclusion")


def _loads(result: Profiles) -> Slide | None:
    section = loads_section(result)
    if section is None or result.load is None:
        return None
    title = f"The feet were grouped by their {result.load.title.lower()} in {len(result.load_regions)} regions"
    lines = [f"Each line is a group's mean, in {result.load.unit}."]
    return Slide("loads", "Methods", title, lines, pictures=section.pictures[0], notes=section.lead, appendix=True)


def _methods(result: Profiles) -> Slide:
    title = f"The feet were grouped by their {result.layout.quantity} alone, with no clinical details"
    notes = [sentences.settings_words(result.request)]
    return Slide("methods", "Methods", title, points=methods_sentences(result), notes=notes, appendix=True)


def story(opened: Opened[ProfileRequest, Profiles]) -> list[Slide]:
    result = opened.result
    outcomes = outcomes_to_report(opened)
    all_pictured = all(one.number in result.pictures for one in result.shown if one.people >= LEAST_PEOPLE)
    scale = common_scale(opened.study, result) if all_pictured and shows_pictures(result, opened.view) else None
    each_profile = result.profiles if feet.has_profiles(result) else []
    slides = [
        _opening(result),
        people.people_slide(result),
        *feet.overview_slides(result, scale),
        people.groups_slide(result),
        *outcome_slides(result, outcomes),
        trust_slide(result),
        _conclusion(result, outcomes),
        people.table_slide(result),
        *(feet.profile_slide(result, profile, scale) for profile in each_profile),
        _loads(result),
        _methods(result),
    ]
    return [slide for slide in slides if slide]
