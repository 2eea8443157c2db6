"""The story of an analysis, from its question to its conclusion, with the methods at the back."""

import numpy as np

from plantar_dash.analyses.profiles.figures.pictures import common_scale, shows_pictures
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes, outcomes_to_report
from plantar_dash.analyses.profiles.slides import feet, people
from plantar_dash.analyses.profiles.slides.methods import loads_slide, methods_slide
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
    analysed = f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')} analysed"
    lines = [
        f"{analysed}{people.repeats_words(result)}",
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


def story(opened: Opened[ProfileRequest, Profiles]) -> list[Slide]:
    result = opened.result
    outcomes = outcomes_to_report(opened)
    all_pictured = all(one.number in result.pictures for one in result.shown if one.people >= LEAST_PEOPLE)
    scale = common_scale(opened.study, result) if all_pictured and result.pictures else None
    each_profile = result.profiles if feet.has_profiles(result) else []
    slides = [
        _opening(result),
        people.people_slide(result),
        *feet.overview_slides(result, scale if shows_pictures(result, opened.view) else None),
        people.groups_slide(result),
        *outcome_slides(result, outcomes),
        trust_slide(result),
        _conclusion(result, outcomes),
        people.table_slide(result),
        *(feet.profile_slide(result, profile, scale) for profile in each_profile),
        loads_slide(result),
        methods_slide(result),
    ]
    return [slide for slide in slides if slide]
