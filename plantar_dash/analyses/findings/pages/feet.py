"""The small picture of a person's feet that stands beside their findings."""

from collections.abc import Sequence

from dash import html

from plantar_dash.analyses.findings.attention import Standing
from plantar_dash.analyses.findings.kinds import Finding
from plantar_dash.analyses.measures.measuring import measure_foot
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.person.views import shared_scale
from plantar_dash.analyses.person.visits import Visit, latest_walk_in_kpa, named_visit, visits
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import date_words
from plantar_dash.pipeline.progress import words_for
from plantar_dash.present import sketch
from plantar_dash.present.pressure import PicturedFoot
from plantar_dash.present.pressure_scale import scale_for
from plantar_dash.study import clinic
from plantar_dash.study.store import Study
from plantar_dash.ui import ui


def _visit_behind(every: Sequence[Visit], findings: Sequence[Finding]) -> Visit | None:
    """That of the most urgent finding that rests on one, or else the latest walk. With no finding, any will do."""
    if every and not findings:
        return latest_walk_in_kpa(every) or every[-1]
    for finding in findings:
        query = finding.evidence.query
        if named := named_visit(every, query.get("visit") or query.get("after")):
            return named
        if finding.kind in ("not relieved", "new hot spot"):
            that_day = [visit for visit in every if visit.set.in_shoe and visit.label.date == finding.date]
            return latest_walk_in_kpa(that_day)
    return latest_walk_in_kpa(every)


def _figure(source: str, description: str, *lines: str) -> html.Figure:
    caption = html.Figcaption([html.Div(line) for line in lines if line])
    return html.Figure([html.Img(src=source, alt=description), caption], className="sketch")


def _measured(study: Study, visit: Visit) -> html.Figure | None:
    measured = [measure_foot(study, foot) for foot in visit.feet]
    drawn = [one for one in measured if isinstance(one, FootMeasures)]
    feet = [PicturedFoot(one.comparable_picture, one.foot.side) for one in drawn if one.comparable_picture]
    if not feet:
        return None
    source = sketch.measured_feet(feet, shared_scale(visit.unit, drawn, clinic.settings(study).limit_kpa))
    wearing = "in shoe" if visit.set.in_shoe else "barefoot"
    what = f"Pressure {wearing if visit.is_walk else 'standing'}"
    when = date_words(visit.label.date) if visit.label.date else ""
    notes = [] if len(feet) == len(SIDES) else [f"{feet[0].side or 'unknown'} foot"]
    if visit.unit != "kPa":
        notes.append("not in kPa")
    return _figure(source, "Peak pressure under the feet", what, when, ", ".join(notes))


def picture(study: Study, standing: Standing) -> html.Figure:
    """It measures nothing for somebody who is still to be checked, since that could hold the page up."""
    findings = [one.finding for one in standing.open]
    visit = None if standing.waiting else _visit_behind(visits(standing.member), findings)
    try:
        if visit and (figure := _measured(study, visit)) is not None:
            return figure
    except Exception as error:  # One damaged recording must not hide everybody's findings.
        words_for(error)
    side = findings[0].side if findings else None
    return _figure(sketch.plain_feet(side), "Outlines of the feet", f"{side.capitalize()} foot" if side else "")


def legend(study: Study, people: Sequence[Standing]) -> html.Div | None:
    if not any(entry.unit == "kPa" for one in people for entry in one.member.entries):
        return None
    scale = scale_for("kPa", [], clinic.settings(study).limit_kpa)
    stops = ",".join(f"{colour} {share:.1%}" for share, colour in scale.stops)
    meaning = (
        "Each picture is the recording behind that person's most urgent finding on pressure, or else their latest "
        f"walk. Blue is under {scale.limit:g} kPa, and orange to red is at or over it. "
        "The limit is for walking in shoes."
    )
    bar = html.Span(className="scale", style={"background": f"linear-gradient(90deg,{stops})"})
    words = f"Peak pressure, orange from {scale.limit:g} kPa"
    return html.Div([words, ui.explain(meaning), bar], className="legend")
