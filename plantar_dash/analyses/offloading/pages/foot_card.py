"""One foot of a fitting: its walks side by side, the difference, and a line for each site."""

from collections.abc import Sequence
from typing import Any

from dash import html

from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.document import footwear_words, moment_words
from plantar_dash.analyses.offloading.figures import FootDrawing, gradient, picture_key
from plantar_dash.analyses.offloading.lines import TONES, Line, further_doubts, lines_of, target_words, unit_of
from plantar_dash.analyses.offloading.pages import deciding
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict, Round
from plantar_dash.analyses.person.limit import mid_gait_steps
from plantar_dash.analyses.person.visits import Visit
from plantar_dash.model.clinic import Site
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.present import theme
from plantar_dash.present.pressure_scale import PressureScale
from plantar_dash.present.sites import on_side, site_key
from plantar_dash.ui import ui

_MOST_ROUNDS = 3


def _shown_rounds(fitting: Fitting, foot: FootVerdict) -> list[tuple[int, Round, FootVerdict]]:
    """The latest few, and always the one that gives the verdict, each with its number and this foot's part in it."""
    others = [one for one in fitting.rounds if one is not fitting.current][1 - _MOST_ROUNDS :]
    return [
        (number, one, own)
        for number, one in enumerate(fitting.rounds, start=1)
        if any(one is shown for shown in (fitting.current, *others))
        for own in one.feet
        if own.side == foot.side
    ]


def _picture(figure: theme.Figure | None, description: str, *caption: Any) -> html.Figure:
    drawn = ui.graph(figure, description) if figure else html.Div("Not measured", className="absent")
    return html.Figure([drawn, html.Figcaption(list(caption))])


def _about(walk: Visit, measures: FootMeasures | None) -> list[html.P]:
    steps = count(mid_gait_steps(measures), "mid-gait step") if measures else None
    return [ui.caption(words) for words in (footwear_words(walk), moment_words(walk), steps) if words]


def _round_title(number: int, one: Round, foot: FootVerdict, address: str | None) -> html.B:
    """It leads to that round's numbers, unless that would settle an order that is not known."""
    title = f"Round {number}"
    if address is None or wording.UNKNOWN_ORDER in foot.obstacles:
        return html.B(title)
    return html.B(ui.link(title, f"{address}&before={one.before.key}&after={one.after.key}"))


def _colour_key(scale: PressureScale) -> html.Div:
    ticks: list[Any] = [html.Span("0"), html.Span(f"{scale.top:g} {scale.unit}")]
    if scale.bottom < 0:
        ticks = [html.Span(f"{scale.top:g} less"), html.Span("change"), html.Span(f"{scale.top:g} more")]
    elif scale.limit:
        ticks.insert(1, html.B(f"{scale.limit:g} limit", style={"left": f"{scale.limit / scale.top:.1%}"}))
    colours = html.Div(className="colours", style={"background": gradient(scale)})
    return html.Div([colours, html.Div(ticks, className="ticks")], className="colour-key")


def _walks(fitting: Fitting, foot: FootVerdict, lines: list[Line], sites: Sequence[Site], address: str) -> html.Div:
    name = sentence_case(wording.foot_name(foot.side))
    rounds = _shown_rounds(fitting, foot)
    drawing = FootDrawing(foot.side, [foot.before, *(own.after for _, _, own in rounds)], sites, fitting.settings)
    scales = list(drawing.scales.values())
    pictures = []
    if fitting.baseline:
        figure = drawing.before(foot, lines)
        about = _about(fitting.baseline, foot.before)
        pictures.append(_picture(figure, f"{name}, baseline", html.B("Baseline"), *about))
    difference = None
    for number, one, own in rounds:
        is_current = one is fitting.current
        figure = drawing.after(own, lines if is_current else [])
        title = _round_title(number, one, own, None if is_current else address)
        verdict = ui.badge(sentence_case(own.verdict), TONES[own.verdict])
        pictures.append(_picture(figure, f"{name}, round {number}", title, *_about(one.after, own.after), verdict))
        if is_current and (drawn := drawing.difference(own)):
            figure, signed = drawn
            about = [ui.caption(f"Round {number} against the baseline")]
            difference = _picture(figure, f"{name}, difference", html.B("Difference"), *about)
            scales.append(signed)
    if difference:
        pictures.append(difference)
    keys = html.Div([_colour_key(scale) for scale in scales], className="colour-keys")
    row = html.Div(pictures, className="walk-row")
    return html.Div([row, keys], className="walks", style={"--pictures": len(pictures)})


def _table(fitting: Fitting, foot: FootVerdict, lines: list[Line]) -> html.Div:
    def place(line: Line) -> html.Div:
        words = html.Div([html.B(line.place), ui.caption(line.why)])
        return html.Div([html.Span(line.number, className=f"pin {line.tone}"), words], className="place")

    def verdict(line: Line) -> html.Div:
        return html.Div([html.Span(line.verdict, className=f"said {line.tone}"), ui.caption(line.detail)])

    unit = unit_of(foot)
    if fitting.after is None:
        targets = [
            target_words(site, fitting.settings) if site.before_kpa and not site.set_aside else ""
            for site in foot.sites
        ]
        aims = [[place(line), line.before, line.detail or target] for line, target in zip(lines, targets, strict=True)]
        return ui.table(["Site", f"Baseline ({unit})", "For relief"], aims)
    rows = [[place(line), line.before, html.B(line.after), line.change, verdict(line)] for line in lines]
    return ui.table(["Site", f"Before ({unit})", f"After ({unit})", "Change", "Verdict"], rows)


def _other_rounds(fitting: Fitting, foot: FootVerdict) -> list[html.P]:
    """What each of the other pictured rounds showed, so that the fitter sees what has been tried."""
    return [
        ui.caption(html.B(f"Round {number}: {own.verdict}. "), own.reason)
        for number, one, own in _shown_rounds(fitting, foot)
        if one is not fitting.current
    ]


def foot_card(fitting: Fitting, foot: FootVerdict, sites: Sequence[Site], address: str) -> html.Section:
    """`address` is that of the page."""
    lines = lines_of(foot, fitting.settings)
    also = further_doubts(foot)
    places = [
        _table(fitting, foot, lines) if lines else None,
        ui.caption(" ".join([*site_key(on_side(sites, foot.side)), *picture_key([foot])])),
        ui.notice(" ".join(also), "warning") if also else None,
        *_other_rounds(fitting, foot),
        *deciding.apertures(fitting, foot),
        deciding.setting_aside(foot),
    ]
    body = [_walks(fitting, foot, lines, sites, address), html.Div(places, className="places")]
    left_out = len(fitting.rounds) - _MOST_ROUNDS
    more = ui.caption(f"{count(left_out, 'more round')} can be chosen under After") if left_out > 0 else None
    return ui.card(sentence_case(wording.foot_name(foot.side)), html.Div(body, className="foot-body"), beside=more)
