"""Finding the stored analysis that a page shows, and saying what it leaves out and whether it is current."""

from collections.abc import Callable
from typing import Any, TypeVar

from dash import dcc, html

from plantar_dash.analysis.profiles.result import Foot
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.web.components import basis, controls, opening, tabs, ui, withdrawn
from plantar_dash.workflows import cohort
from plantar_dash.workflows.exporting import ANALYSIS_WITHDRAWN
from plantar_dash.workflows.profiles import KIND, Profiles, Review
from plantar_dash.workflows.references import rests_on_withdrawn
from plantar_dash.workflows.roster import Member

T = TypeVar("T")
_MOST_UNUSUAL = 30


def requested_of(
    study: Study, query: controls.Query, kind: str, result_type: type[T]
) -> tuple[results.Stored, T] | None:
    """The result that the address names, or else the latest of its kind, if there is one."""
    stored = results.get(study, kind, result_id := controls.whole_number(query, "analysis"))
    if stored is None and result_id is not None:
        raise Refused("This analysis has been deleted. Open another, or run it again.")
    return (stored, results.load(study, kind, stored.id, result_type)) if stored else None


def requested(study: Study, query: controls.Query) -> tuple[results.Stored, Profiles] | None:
    return requested_of(study, query, KIND, Profiles)


def analysis_page(
    study: Study, query: controls.Query, path: str, content: Callable[[results.Stored, Profiles], list[Any]]
) -> list[Any]:
    """A view of one analysis, with its empty and out-of-date states."""
    if not (found := requested(study, query)):
        if out_of_use := withdrawn.notices(study, KIND):
            return tabs.page(path, out_of_use)
        words = "Profiles are groups of feet that carry their load alike. Finding them takes one click."
        return tabs.page(path, ui.empty("diagram-3", "No profiles yet", words, ui.go("Find profiles", "/clustering")))
    stored, result = found
    return tabs.page(
        path,
        out_of_date(study, stored, result.request.selection, opening.button("Run it again", result.request)),
        *content(stored, result),
        opening.panel(study, path),
        dcc.Store("analysis", data=stored.id),
        dcc.Store({"foot-query": 0}, data=controls.as_query(result.request.preprocessing)),
        synthetic=result.set.synthetic,
        analysis=stored.id,
    )


def reviewed_page(
    study: Study, query: controls.Query, path: str, content: Callable[[Profiles, Review], list[Any]]
) -> list[Any]:
    def when_reviewed(_stored: results.Stored, result: Profiles) -> list[Any]:
        if result.review:
            return content(result, result.review)
        words = "This analysis has not been tested against chance and resamples yet. That takes a moment."
        return [
            ui.empty(
                "shield-check", "Not checked yet", words, opening.button("Check it now", result.request, primary=True)
            )
        ]

    return analysis_page(study, query, path, when_reviewed)


def person_address(member: Member) -> str:
    return ui.address("/participants/person", person=member.handle)


def person_link(member: Member) -> dcc.Link:
    return dcc.Link(member.person.id, href=person_address(member))


def recording_address(entry: Entry, settings: Preprocessing | None = None) -> str:
    return ui.address("/preprocessing", recording=entry.id, **(controls.as_query(settings) if settings else {}))


def foot_link(result: Profiles, foot: Foot) -> dcc.Link:
    return dcc.Link(str(foot.entry.label), href=recording_address(foot.entry, result.request.preprocessing))


def out_of_date(study: Study, stored: results.Stored, selection: cohort.Selection, action: Any) -> html.Div:
    return changed_since(study, stored, cohort.current_fingerprint(study, selection), action)


def changed_since(
    study: Study, stored: results.Stored, current_fingerprint: str | None, action: Any = None
) -> html.Div:
    """Goes on every page of an analysis: the mark that the page rests on it, and a notice if it is out of date."""
    reason = None
    if rests_on_withdrawn(study, stored.id):
        reason = "Somebody in this analysis has withdrawn, so it cannot be downloaded. Run it again without them."
    elif stored.is_of_older_method:
        reason = "The method has been improved since this was computed. Run it again for today's answer."
    elif current_fingerprint != stored.fingerprint:
        reason = "Recordings or participant details have changed since this was computed."
    notice = ui.notice([html.B("Out of date. "), reason], "warning", action) if reason else None
    return html.Div([basis.analysis(study, stored.id), notice])


def download(study: Study, result_id: int, words: str, name: str, **view: Any) -> html.A | html.Button:
    """One of an analysis's files. `view` has any settings of the page that the file should follow."""
    if rests_on_withdrawn(study, result_id):
        look = "btn btn-outline-secondary btn-sm"
        return html.Button([ui.icon("download"), " ", words], disabled=True, title=ANALYSIS_WITHDRAWN, className=look)
    return ui.download(words, ui.address(f"/download/{result_id}/{name}", **view))


def downloads(study: Study, stored: results.Stored, **view: Any) -> list[html.A | html.Button]:
    return [
        download(study, stored.id, "Report", "report.html", **view),
        download(study, stored.id, "Excel", "tables.xlsx", **view),
    ]


def left_out(study: Study, result: Profiles) -> Any:
    lines = [f"{count(feet, 'foot')} of another kind ({kind})." for kind, feet in cohort.other_sets(study, result.set)]
    lines += [f"{count(result.withdrawn_feet, 'foot')} of people who withdrew."] * bool(result.withdrawn_feet)
    return left_out_notice(result.left_out, *lines)


def left_out_notice(left_out: list[cohort.LeftOut], *first: str) -> Any:
    lines = list(first)
    for reason in list(dict.fromkeys(foot.reason for foot in left_out))[:12]:
        labels = [foot.entry.title for foot in left_out if foot.reason == reason]
        more = f" and {len(labels) - 3} more" if len(labels) > 3 else ""
        lines.append(f"{'; '.join(map(str, labels[:3]))}{more}: {reason}")
    return ui.notice([html.B("Left out: "), " ".join(lines)]) if lines else None


def unusual_feet(result: Profiles) -> html.Section | None:
    if not (feet := result.unusual):
        return None
    more = [html.Li(f"and {len(feet) - _MOST_UNUSUAL} more, under Members")] if len(feet) > _MOST_UNUSUAL else []
    noise = "DBSCAN's noise, or " if result.request.method.algorithm == "dbscan" else ""
    return ui.card(
        f"{count(len(feet), 'unusual foot')} to review",
        ui.caption(f"These belong to no profile: they are {noise}in a cluster of fewer than five people."),
        html.Ul([*(html.Li(foot_link(result, foot)) for foot in feet[:_MOST_UNUSUAL]), *more], className="links"),
    )
