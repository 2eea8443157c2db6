"""Where slides come from: a stored analysis, or a person's fitting or feet.

A slide's key is its source's and its own, as in `7-trust` or `fitting_3fa2c1d09b77-left`. A person stands in it by
their handle.
"""

from dataclasses import dataclass, replace

from plantar_dash import analyses
from plantar_dash.analyses.talk import cases
from plantar_dash.contract import View
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import member_at
from plantar_dash.present.slides import Slide
from plantar_dash.study import results
from plantar_dash.study.store import Study

FITTING = "fitting"
FEET = "feet"
NO_SUCH_SLIDE = "The address names a slide that does not exist. Choose the slides again."
_CASES = {FITTING: cases.fitting_slides, FEET: cases.feet_slides}
_MOST_DIGITS = 11
_OUT_OF_DATE = "The study or the method has changed since this analysis was run."


@dataclass(frozen=True)
class SlideSource:
    """It has either an `analysis` or a `person`, which is a handle."""

    slides: list[Slide]
    analysis: int | None = None
    person: str | None = None
    is_out_of_date: bool = False
    is_filtered: bool = False


def case_name(kind: str, handle: str) -> str:
    return f"{kind}_{handle}"


def source_name(key: str) -> str:
    return key.partition("-")[0]


def _with_filter(slide: Slide, words: str) -> Slide:
    """A finding among some people must not pass for one among all."""
    return replace(slide, lines=[*slide.lines[:1], " ".join([*slide.lines[1:], f"Filtered: {words}."])])


def _of_analysis(study: Study, result_id: int, view: View) -> SlideSource:
    stored = results.get(study, None, result_id)
    if stored is None:
        raise Refused("This analysis has been deleted. Open another, or run it again.")
    if rests_on_withdrawn(study, result_id):
        raise Refused("Somebody in this analysis has withdrawn. Run it again without them, then present that.")
    analysis = analyses.called(stored.kind)
    opened = analysis.open(study, result_id, view)
    synthetic = analysis.is_synthetic(opened)
    is_out_of_date = running.why_out_of_date(study, analysis, stored) is not None
    slides = [
        replace(slide, synthetic=synthetic, notes=[*slide.notes, _OUT_OF_DATE] if is_out_of_date else slide.notes)
        for slide in analysis.slides(opened)
    ]
    if words := where_words(study, opened.where):
        slides = [slide if slide.appendix else _with_filter(slide, words) for slide in slides]
    return SlideSource(slides, analysis=result_id, is_out_of_date=is_out_of_date, is_filtered=bool(words))


def _of_person(study: Study, kind: str, handle: str) -> SlideSource:
    member = member_at(study, handle)
    if member.person.withdrawn:
        raise Refused("The participant of this case has withdrawn, so it cannot be presented.")
    return SlideSource(_CASES[kind](study, member), person=handle)


def source_called(study: Study, name: str, view: View | None = None) -> SlideSource:
    """Refused where it is gone, or rests on somebody who has withdrawn."""
    kind, _, handle = name.partition("_")
    if name.isdecimal() and len(name) <= _MOST_DIGITS:
        source = _of_analysis(study, int(name), view or {})
    elif kind in _CASES:
        source = _of_person(study, kind, handle)
    else:
        raise Refused(NO_SUCH_SLIDE)
    return replace(source, slides=[replace(slide, key=f"{name}-{slide.key}") for slide in source.slides])
