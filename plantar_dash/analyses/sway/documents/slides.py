"""Sway as slides: by condition, and its patterns."""

from collections.abc import Mapping
from dataclasses import replace

from plantar_dash.analyses.sway.conditions import by_condition
from plantar_dash.analyses.sway.documents import conditions, patterns
from plantar_dash.analyses.sway.finding import Sway
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.slides import Slide, section_slide

_TOPIC = "Sway"


def sway_slides(result: Sway, options: Mapping[str, str]) -> list[Slide]:
    slides = []
    found = by_condition(result.measured)
    if sections := conditions.sections(found, LEAST_PEOPLE):
        area = replace(sections[0], pictures=[sections[0].pictures[0][:1]])
        slides.append(section_slide("conditions", _TOPIC, [conditions.headline(found, LEAST_PEOPLE)], area))
    run = patterns.chosen_run(result, options)
    centres = patterns.centres_section(result, run, options, LEAST_PEOPLE)
    if slides and not centres.pictures:
        return slides
    said = [patterns.headline(result, run), *centres.lead, patterns.steadiness(result, run)]
    return [*slides, section_slide("patterns", _TOPIC, said, centres)]
