"""How the profiles were found, in four steps. The speaker has the wording for a paper."""

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.documents.sections import loads_section, methods_sentences
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.present.document import Fact
from plantar_dash.present.slides import Slide

_TOPIC = "Methods"
_COMPARED_BY = {
    "rpp": "Each region's mean {quantity}, on the foot's own scale from 0 to 100",
    "pairs": "How the {quantity} of each pair of regions rises and falls together",
    "centers": "Each region's rounded {quantity}, on the foot's own scale",
    "peaks": "Each region's peak pressure in kPa, averaged over steps",
    "impulses": "Each region's share of the load over a step (impulse)",
}


def _grouping(result: Profiles) -> str:
    method = result.request.method
    tried = [score.k for score in result.scores]
    if method.algorithm == "dbscan":
        choice = "were set beforehand" if method.k else f"were the best of {len(tried)} tried"
        return f"Like feet were put together. The settings {choice}"
    choice = "were set beforehand" if method.k else f"fitted best, of {min(tried)} to {max(tried)} tried"
    return f"Like feet were put together. {result.chosen.k} groups {choice}"


def _checks(result: Profiles) -> Fact:
    if result.trust is None:
        return Fact("4. Not checked", "The groups have not been tested against chance", "warning")
    if not result.trust.qualifies:
        return Fact("4. Not checked", "The groups are too few or too small to be tested", "warning")
    return Fact("4. Checked", "Are the groups more than chance, distinct, and found again?")


def methods_slide(result: Profiles) -> Slide:
    quantity = result.layout.quantity
    whom = f"{count(len(result.feet), 'foot')} of {count(len(result.people), 'person')}"
    steps = [
        Fact("1. Recorded", sentence_case(f"{whom}: {result.set}")),
        Fact("2. Compared", _COMPARED_BY[result.request.method.distance].format(quantity=quantity)),
        Fact("3. Grouped", _grouping(result)),
        _checks(result),
    ]
    title = f"The feet were grouped by their {quantity} alone, with no clinical details"
    notes = [*methods_sentences(result), sentences.settings_words(result.request)]
    return Slide("methods", _TOPIC, title, facts=steps, notes=notes, appendix=True)


def loads_slide(result: Profiles) -> Slide | None:
    section = loads_section(result)
    if section is None or result.load is None:
        return None
    title = f"The feet were grouped by their {result.load.title.lower()} in {len(result.load_regions)} regions"
    lines = [f"Each line is a group's mean, in {result.load.unit}."]
    return Slide("loads", _TOPIC, title, lines, pictures=section.pictures[0], notes=section.lead, appendix=True)
