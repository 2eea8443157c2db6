"""What every view of a result has: whether it is current, its downloads, what it leaves out, and links."""

from collections.abc import Mapping
from typing import Any

from dash import dcc, html

from plantar_dash.contract import AnyAnalysis, Opened
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, listing
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import cohort, running
from plantar_dash.pipeline.exporting import ANALYSIS_WITHDRAWN
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import Member
from plantar_dash.ui import basis, controls, manuscript, ui

_MOST_REASONS = 12
_MOST_NAMED = 3


def person_address(member: Member) -> str:
    return ui.address("/participants/person", person=member.handle)


def person_link(member: Member) -> dcc.Link:
    return dcc.Link(member.person.id, href=person_address(member))


def recording_address(entry: Entry, settings: Preprocessing | None = None) -> str:
    return ui.address("/preprocessing", recording=entry.id, **(controls.as_query(settings) if settings else {}))


def out_of_date(analysis: AnyAnalysis, opened: Opened[Any, Any], action: Any = None) -> html.Div:
    """Goes on every page of an analysis: the mark that the page rests on it, and a notice if it is out of date."""
    study = opened.study
    if rests_on_withdrawn(study, opened.stored.id):
        reason: str | None = (
            "Somebody in this analysis has withdrawn, so it cannot be downloaded. Run it again without them."
        )
    else:
        reason = running.why_out_of_date(study, analysis, opened.stored)
    notice = ui.notice([html.B("Out of date. "), reason], "warning", action) if reason else None
    return html.Div([basis.analysis(study, opened.stored.id), notice])


def download(opened: Opened[Any, Any], words: str, name: str) -> html.A | html.Button:
    """One of an analysis's files. It follows the page's settings, which assets/saving.js takes from the address."""
    if rests_on_withdrawn(opened.study, opened.stored.id):
        look = "btn btn-outline-secondary btn-sm"
        return html.Button([ui.icon("download"), " ", words], disabled=True, title=ANALYSIS_WITHDRAWN, className=look)
    return ui.download(words, f"/download/{opened.stored.id}/{name}")


def files(opened: Opened[Any, Any]) -> list[html.A | html.Button]:
    return [download(opened, "Report", "report.html"), download(opened, "Excel", "tables.xlsx")]


def downloads(opened: Opened[Any, Any]) -> list[html.A | html.Button]:
    return [*files(opened), manuscript.button(opened, "Manuscript")]


def left_out_notice(left_out: list[cohort.LeftOut], others: Mapping[str, str] | None = None) -> Any:
    """One quiet line, with who and why a click below. `others` has more for that line, each with its detail."""
    titles_by_reason: dict[str, list[str]] = {}
    for one in left_out:
        titles_by_reason.setdefault(one.reason, []).append(str(one.entry.title))
    details = []
    for reason, titles in list(titles_by_reason.items())[:_MOST_REASONS]:
        more = f" and {len(titles) - _MOST_NAMED} more" if len(titles) > _MOST_NAMED else ""
        details.append(f"{'; '.join(titles[:_MOST_NAMED])}{more}: {reason}")
    if len(titles_by_reason) > _MOST_REASONS:
        details.append(f"And {count(len(titles_by_reason) - _MOST_REASONS, 'other reason')}.")
    recordings = len({one.entry.id for one in left_out})
    parts = {count(recordings, "recording"): ""} if left_out else {}
    parts |= others or {}
    return ui.quiet(f"Left out: {listing(parts)}", *details, *parts.values()) if parts else None
