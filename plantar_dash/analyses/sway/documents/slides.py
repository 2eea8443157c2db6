"""Sway as slides: by condition, and its patterns."""

from collections.abc import Mapping
from dataclasses import replace

from plantar_dash.analyses.sway.conditions import SESSION, Conditions, by_condition
from plantar_dash.analyses.sway.documents import conditions, patterns
from plantar_dash.analyses.sway.finding import Sway
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.slides import Slide, section_slide

_TOPIC = "Sway"
_MOST_DIGITS = 2


def _as_visits(found: Conditions) -> Conditions:
    """A session's name is what staff typed, so a slide has only its number or else a letter."""
    if found.factors != [SESSION]:
        return found
    labels = {cell.condition[0]: cell.condition[0].removeprefix(f"{SESSION} ") for cell in found.cells}
    are_numbers = all(label.isdecimal() and len(label) <= _MOST_DIGITS for label in labels.values())
    marks = labels.values() if are_numbers else (chr(ord("A") + place) for place in range(len(labels)))
    visits = {name: f"Visit {mark}" for name, mark in zip(labels, marks, strict=True)}
    cells = [replace(cell, condition=(visits[cell.condition[0]],)) for cell in found.cells]
    contrasts = [replace(one, baseline=visits[one.baseline], value=visits[one.value]) for one in found.contrasts]
    return replace(found, factors=["Visit"], cells=cells, contrasts=contrasts)


def sway_slides(result: Sway, options: Mapping[str, str]) -> list[Slide]:
    slides = []
    found = _as_visits(by_condition(result.measured))
    if sections := conditions.sections(found, LEAST_PEOPLE):
        area = replace(sections[0], pictures=[sections[0].pictures[0][:1]])
        said = [conditions.headline(found, LEAST_PEOPLE)]
        if conditions.area_shows_no_change(found, LEAST_PEOPLE):
            said = ["The sway area shows no clear change within people.", "That does not rule one out.", *said]
        slides.append(section_slide("conditions", _TOPIC, said, area))
    run = patterns.chosen_run(result, options)
    centres = patterns.centres_section(result, run, options, LEAST_PEOPLE)
    if slides and not centres.pictures:
        return slides
    said = [patterns.headline(result, run), *centres.lead, patterns.steadiness(result, run)]
    return [*slides, section_slide("patterns", _TOPIC, said, centres)]
