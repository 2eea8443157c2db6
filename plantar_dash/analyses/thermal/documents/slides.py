"""Temperatures as slides."""

from dataclasses import replace

from plantar_dash.analyses.thermal.documents import classification, groups, insoles
from plantar_dash.analyses.thermal.finding import Thermal
from plantar_dash.analyses.thermal.insoles import InsoleTemperatures
from plantar_dash.model.errors import Unavailable
from plantar_dash.present.confusion import recognised_bars
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.document import Picture
from plantar_dash.present.slides import Slide, section_slide

_TOPIC = "Temperature"


def thermal_slides(result: Thermal) -> list[Slide]:
    whole_foot = replace(groups.cohort_sections(result, LEAST_PEOPLE)[0], table=None)
    said = [groups.headline(result, LEAST_PEOPLE), groups.asymmetry_words(result, LEAST_PEOPLE)]
    slides = [section_slide("soles", _TOPIC, said, whole_foot)]
    model = result.model
    if not isinstance(model, Unavailable) and min(map(sum, model.found.best.confusion)) >= LEAST_PEOPLE:
        best = classification.best_section(model)
        bars = Picture(recognised_bars(model.found.best.confusion, [model.positive, ", ".join(model.against)]))
        counts = replace(best, facts=best.facts[:2], pictures=[[bars]], notes=[classification.evidence(model.found)])
        said = [classification.headline(model), classification.age_words(model.found), classification.FOR_RESEARCH]
        slides.append(section_slide("groups", _TOPIC, said, counts))
    return slides


def warming_slides(result: InsoleTemperatures) -> list[Slide]:
    section = replace(insoles.cohort_section(result, LEAST_PEOPLE), table=None)
    return [section_slide("warming", _TOPIC, [insoles.headline(result, LEAST_PEOPLE)], section)]
