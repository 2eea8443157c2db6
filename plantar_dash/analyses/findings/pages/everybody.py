"""Everybody's findings, for Overview and the list of participants. Many checks at once go to a job."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from dash import ALL, Dash, Input, dcc, html

from plantar_dash.analyses.findings import attention, wording
from plantar_dash.analyses.findings.attention import Attention, Raised, Standing
from plantar_dash.analyses.findings.kinds import RULES
from plantar_dash.analyses.findings.pages import feet, lists
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import jobs as stored_jobs
from plantar_dash.study.store import Study
from plantar_dash.ui import jobs, results, roles, ui
from plantar_dash.ui.navigation import Query

_PEOPLE_PER_PAGE = 8  # The browser takes longer over a long list than the server does over everybody.


def as_it_stands(study: Study) -> Attention:
    return attention.read_after_quick_checks(study, roster(study))


def job_panel(study: Study, found: Attention) -> html.Div | None:
    """It starts the job by itself. One that failed says why, and waits to be run again."""
    if not found.waiting:
        return None
    job = stored_jobs.latest(study, attention.JOB)
    is_needed = job is None or not (job.active or job.state == "failed")
    starter = dcc.Interval({"check-findings": "now"}, interval=50, max_intervals=1) if is_needed else None
    return html.Div([jobs.panel(study, attention.JOB), starter])


def _whose(standing: Standing) -> html.Div:
    risk = standing.member.person.risk_category
    who: list[Any] = [results.person_link(standing.member), None if risk is None else ui.caption(f"Risk {risk}")]
    return html.Div(who, className="whose")


def _person(standing: Standing, content: list[Any]) -> html.Div:
    return html.Div([_whose(standing), html.Div(content)], className="attention-person")


def _pictured(study: Study, standing: Standing) -> html.Div:
    """The most urgent finding leads. The others are named, and lie a click below."""
    first, *others = standing.open
    content: list[Any] = [lists.row(first, _whose(standing))]
    if others:
        kinds = listing(dict.fromkeys(one.finding.rule.title.lower() for one in others))
        content.append(lists.fold(f"{len(others)} more: {kinds}", list(map(lists.row, others))))
    return html.Div([feet.picture(study, standing), html.Div(content)], className="attention-person pictured")


def _paged(name: str, people: list[Standing], draw: Callable[[Standing], html.Div], query: Query) -> list[Any]:
    """`name` is the setting in the address that says where the page starts."""
    starts = range(0, len(people), _PEOPLE_PER_PAGE)
    pages = {str(start): f"{start + 1:,}–{min(start + _PEOPLE_PER_PAGE, len(people)):,}" for start in starts}
    first = query[name] if query.get(name) in pages else "0"
    shown = [draw(one) for one in people[int(first) : int(first) + _PEOPLE_PER_PAGE]]
    if len(pages) > 1:
        choice: list[Any] = [ui.view_choice(name, "People", pages, first), f"of {len(people):,}"]
        shown.append(html.Div(choice, className="tools my-2"))
    return shown


def _totals(raised: list[Raised]) -> list[html.Span]:
    """For a list that is too long to take in."""
    totals = Counter(one.finding.kind for one in raised)
    return [ui.badge(f"{rule.title}: {totals[kind]:,}", rule.tone) for kind, rule in RULES.items() if totals[kind]]


def _gaps(standing: Standing) -> html.Div:
    return _person(standing, [html.P(" ".join(standing.gaps), className="mb-0 py-2")])


def _seen(standing: Standing) -> html.Div:
    return _person(standing, list(map(lists.row, standing.seen)))


def card(study: Study, found: Attention, query: Query) -> html.Section | None:
    needing = found.needing
    content = _paged("people", needing, lambda one: _pictured(study, one), query)
    if len(needing) > _PEOPLE_PER_PAGE:
        content.insert(0, html.Div(_totals(found.open), className="tools mb-2"))
    if with_seen := [one for one in found.people if one.seen]:
        rows = _paged("seen", with_seen, _seen, query)
        content.append(lists.fold(f"{count(len(found.seen), 'finding')} marked as seen", rows, is_open="seen" in query))
    if with_gaps := found.with_gaps:
        rows = _paged("gaps", with_gaps, _gaps, query)
        title = f"{count(len(with_gaps), 'person')} could not be checked in full"
        content.append(lists.fold(title, rows, is_open="gaps" in query))
    if not content:
        return None
    legend = feet.legend(study, needing)
    return ui.card("Most urgent first" if needing else None, *content, beside=legend, className="attention")


def gallery(study: Study, found: Attention) -> html.Section | None:
    """For a study of a few people, which has no profiles to show."""
    people = [one for one in found.people if one.member.entries]
    tiles = [html.Div([feet.picture(study, one), _whose(one)]) for one in people]
    if not tiles:
        return None
    return ui.card("Who is recorded", html.Div(tiles, className="gallery"), beside=feet.legend(study, people))


def headline(found: Attention, *more: Any) -> html.Div:
    return ui.finding(wording.headline(found), wording.coverage(found), *more)


def flags(standing: Standing) -> list[str]:
    words = [one.finding.rule.title.lower() for one in standing.open]
    if standing.waiting:
        words.append("not checked yet")
    return words


def register(app: Dash, study: Study) -> None:
    lists.register(app, study)

    @app.callback(Input({"check-findings": ALL}, "n_intervals"), prevent_initial_call=True)
    @roles.viewer
    def check_the_rest(_ticks: list[int | None]) -> None:
        if ui.clicked():
            jobs.start(study, attention.JOB, "everybody")

    @app.callback(jobs.finished(attention.JOB), prevent_initial_call=True)
    @roles.viewer
    def show_checked(ended: dict[str, Any] | None) -> None:
        if ended and ended["state"] == "done":
            ui.refresh()
