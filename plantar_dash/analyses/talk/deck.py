"""The deck that an address asks for."""

from collections.abc import Mapping

from plantar_dash.analyses.profiles.documents.outcomes import outcome_sections
from plantar_dash.analyses.profiles.documents.sections import slides
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_to_report
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.present.slides import Deck, Slide
from plantar_dash.study.store import Study


def deck_at(study: Study, query: Mapping[str, str]) -> Deck:
    """It has no slides where there is nothing to present."""
    if not (opened := RESULT_VIEWS.opened_at(study, query)):
        return Deck("Foot profiles", [])
    if rests_on_withdrawn(study, opened.stored.id):
        raise Refused("Somebody in this analysis has withdrawn. Run it again without them, then present that.")
    result = opened.result
    story = [
        Slide(
            str(number),
            "Foot profiles",
            section.title,
            section.lead[:2],
            section.facts,
            section.pictures[0] if section.pictures else [],
            section.scale,
            None if section.pictures else section.table,
            notes=section.notes,
            synthetic=result.set.synthetic,
        )
        for number, section in enumerate(slides(result, outcome_sections(result, outcomes_to_report(opened))))
    ]
    return Deck("Foot profiles", story, {"analysis": str(opened.stored.id)}, (opened.stored.id,))
