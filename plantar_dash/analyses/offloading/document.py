"""A fitting on paper: the one-page handout for the patient and their doctor, and the section of their report."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading import patient_words, wording
from plantar_dash.analyses.offloading.figures import FootDrawing, gradient, picture_key
from plantar_dash.analyses.offloading.lines import TONES, Line, further_doubts, lines_of, unit_of
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.analyses.person.limit import mid_gait_steps
from plantar_dash.analyses.person.visits import Visit
from plantar_dash.model.clinic import SITE_WORDS, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import date_words, in_few_lines, sentence_case
from plantar_dash.pipeline.feet import named_condition
from plantar_dash.pipeline.roster import Member, without_others
from plantar_dash.present import html, theme
from plantar_dash.present.document import Section, Tone
from plantar_dash.present.pressure_scale import PressureScale
from plantar_dash.present.sites import SIGNS
from plantar_dash.present.table import Cell, Table
from plantar_dash.study import fittings, sites
from plantar_dash.study.store import Study

_MOST_ADVICE_LINES = 8
_ORDER_IS_OPEN = "It is not known which of these walks came first."
_INTRODUCTION = "We measured the pressure under your feet as you walked, to see how well your footwear spreads it."
_NO_PROMISE = "An ulcer can still form when the target is met."


@dataclass(frozen=True)
class _WalkPicture:
    figure: theme.Figure | None
    title: str
    caption: str


@dataclass(frozen=True)
class _Foot:
    name: str
    headline: str
    words: str
    tone: Tone
    pictures: list[_WalkPicture]
    unit: str
    lines: list[Line]


@dataclass(frozen=True)
class _Handout:
    """What handout.html prints."""

    clinic: str
    participant: str
    synthetic: bool
    dated: str
    introduction: str
    notices: list[str]
    feet: list[_Foot]
    scales: list[PressureScale]
    key: list[str]
    advice: str
    advised: str
    next_review: str
    for_doctor: list[str]


def day_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def footwear_words(walk: Visit) -> str:
    return sentence_case(walk.label.footwear or named_condition(walk.label) or f"session {walk.label.session}")


def moment_words(walk: Visit) -> str:
    label = walk.label
    if not label.date:
        return "No date"
    time = f", {label.time[:5]}" if walk.shares_day and label.time and not label.dated_on_arrival else ""
    return f"{'Added ' if label.dated_on_arrival else ''}{date_words(label.date)}{time}"


def walk_names(fitting: Fitting) -> dict[str, str]:
    """By key. The footwear comes first, and the full title serves where that and the time do not tell two apart."""
    names = [f"{footwear_words(walk)}, {moment_words(walk)}" for walk in fitting.walks]
    return {
        walk.key: name if names.count(name) == 1 else fitting.title(walk)
        for walk, name in zip(fitting.walks, names, strict=True)
    }


def coming_review(choices: fittings.Choices) -> date | None:
    """A day that has passed is no next review."""
    day = date.fromisoformat(choices.next_review) if choices.next_review else None
    return day if day and day >= date.today() else None


def stamp(fitting: Fitting, choices: fittings.Choices) -> str:
    """Changes whenever the handout would say something else, so that a page can ask for the one that it showed."""
    pair = [(walk.key, fitting.title(walk)) for walk in (fitting.baseline, fitting.after) if walk]
    feet = [(foot.verdict, foot.reason, lines_of(foot, fitting.settings)) for foot in fitting.feet]
    said = (pair, feet, fitting.notices, fitting.settings, choices.advice, choices.next_review)
    return hashlib.sha256(repr(said).encode()).hexdigest()[:12]


def _pair_words(fitting: Fitting) -> str:
    walks = {"Before": fitting.baseline, "After": fitting.after}
    return " ".join(f"{when}: {walk} ({walk.set.device})." for when, walk in walks.items() if walk)


def _steps_words(foot: FootVerdict) -> str:
    walks: list[FootMeasures] = [walk for walk in (foot.before, foot.after) if walk]
    return f" ({' and '.join(str(mid_gait_steps(walk)) for walk in walks)} mid-gait steps)" if walks else ""


def _handout_foot(fitting: Fitting, foot: FootVerdict, drawing: FootDrawing, hide: Callable[[str], str]) -> _Foot:
    lines = lines_of(foot, fitting.settings, for_patient=True)
    drawn = [
        ("Before", fitting.baseline, drawing.before(foot, lines)),
        ("After", fitting.after, drawing.after(foot, lines)),
    ]
    name, _, headline = patient_words.headline(foot).partition(": ")
    return _Foot(
        name,
        sentence_case(headline),
        patient_words.explanation(foot),
        TONES[foot.verdict],
        pictures=[
            _WalkPicture(figure, when, f"{footwear_words(walk)}\n{moment_words(walk)}")
            for when, walk, figure in drawn
            if walk
        ],
        unit=unit_of(foot),
        lines=[replace(line, detail=hide(line.detail)) for line in lines],
    )


def _key(fitting: Fitting, scales: list[PressureScale], marked: list[Site]) -> list[str]:
    settings = fitting.settings
    key = ["Seen from above, with the toes at the top."]
    if any(scale.limit for scale in scales):
        key.append(
            f"Orange and red are over the limit. A numbered place meets the target if it is under the limit, "
            f"or at least {100 * settings.fall:g}% lower than before."
        )
    key += picture_key(fitting.feet)
    kinds = {site.kind for site in marked}
    return key + [f"{SIGNS[kind]} marks a {words}." for kind, words in SITE_WORDS.items() if kind in kinds]


def _for_doctor(fitting: Fitting) -> list[str]:
    of_feet = []
    for foot in fitting.feet:
        of_feet += [f"{wording.headline(foot)}{_steps_words(foot)}.", foot.reason]
        of_feet += further_doubts(foot)
    return [
        *of_feet,
        _pair_words(fitting),
        wording.rule(fitting.settings),
        wording.credit(fitting.settings),
        "This page describes pressure, and is no diagnosis.",
    ]


def handout_html(study: Study, member: Member, fitting: Fitting) -> str:
    """One file that opens offline and prints on one sheet of A4. It names no other participant."""
    if fitting.baseline is None:
        raise Refused(f"{wording.NO_WALK} Add one, and the handout can be made.")
    hide = without_others(study, member)
    marked = sites.of_participant(study, member.key)
    drawings = [FootDrawing(foot.side, [foot.before, foot.after], marked, fitting.settings) for foot in fitting.feet]
    feet = [_handout_foot(fitting, foot, own, hide) for foot, own in zip(fitting.feet, drawings, strict=True)]
    scales = list({unit: scale for own in drawings for unit, scale in own.scales.items()}.values())
    choices = fittings.of_participant(study, member.key)
    advised_at = datetime.fromisoformat(choices.advised_at) if choices.advice and choices.advised_at else None
    review = coming_review(choices)
    handout = _Handout(
        clinic=fitting.settings.name,
        participant=member.person.id,
        synthetic=any(walk.set.synthetic for walk in (fitting.baseline, fitting.after) if walk),
        dated=f"Printed {day_words(date.today())}",
        introduction=f"{_INTRODUCTION} {_NO_PROMISE}"
        if any(foot.verdict == "met" for foot in fitting.feet)
        else _INTRODUCTION,
        notices=[*fitting.notices, *([_ORDER_IS_OPEN] if fitting.must_ask_order else [])],
        feet=feet,
        scales=scales,
        key=_key(fitting, scales, marked),
        advice=in_few_lines(hide(choices.advice), _MOST_ADVICE_LINES),
        advised=f"of {day_words(advised_at.astimezone())}" if advised_at else "",
        next_review=day_words(review) if review else "",
        for_doctor=_for_doctor(fitting),
    )
    figures = [picture.figure for foot in feet for picture in foot.pictures if picture.figure]
    return html.filled("plantar_dash.analyses.offloading", "handout.html", figures, handout=handout, gradient=gradient)


def _verdict_sentences(fitting: Fitting) -> list[str]:
    """One reason for both feet is given once."""
    outcomes = {(foot.verdict, foot.reason) for foot in fitting.feet}
    if len(fitting.feet) > 1 and len(outcomes) == 1 and fitting.verdict == "not assessable":
        return [f"Not assessable. {fitting.feet[0].reason}"]
    return [f"{wording.headline(foot)}. {foot.reason}" for foot in fitting.feet]


def fitting_section(fitting: Fitting, hide: Callable[[str], str]) -> Section:
    """`hide` takes out of staff's own words whatever may not be printed."""
    rows: list[list[Cell]] = [
        [
            sentence_case(wording.foot_name(foot.side)),
            f"{line.place} ({line.why})" if line.why else line.place,
            f"{line.verdict}: {hide(line.detail)}" if line.detail else line.verdict,
            line.before,
            line.after,
            line.change,
        ]
        for foot in fitting.feet
        for line in lines_of(foot, fitting.settings)
    ]
    unit = " or ".join(dict.fromkeys(map(unit_of, fitting.feet)))
    table = Table(["Foot", "Site", "Verdict", f"Before ({unit})", f"After ({unit})", "Change"], rows)
    return Section(
        "Fitting",
        [*_verdict_sentences(fitting), *fitting.notices],
        table=table if rows else None,
        text_columns=3,
        notes=[_pair_words(fitting), wording.rule(fitting.settings), wording.credit(fitting.settings)],
    )
