"""Gait models as slides."""

from dataclasses import replace

from plantar_dash.analyses.gait import document
from plantar_dash.analyses.gait.finding import Gait
from plantar_dash.present.confusion import recognised_bars
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.present.document import Picture
from plantar_dash.present.slides import Slide, section_slide


def gait_slides(result: Gait) -> list[Slide]:
    said = [document.headline(result), document.firmness(result)]
    models = document.models_section(result)
    models = replace(models, notes=[*models.notes, document.firmness_evidence(result)])
    slides = [section_slide("models", "Gait", said, models)]
    groups = document.groups_section(result, LEAST_PEOPLE)
    if groups.facts and (test := result.group_test):
        bars = Picture(recognised_bars(test.confusion, test.groups))
        shown = replace(groups, facts=groups.facts[:2], pictures=[[bars]])
        slides.append(section_slide("groups", "Gait", groups.lead, shown))
    return slides
