"""Lists of findings, each with its rule, its evidence and the means to mark it as seen."""

from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, ctx, dcc, html

from plantar_dash.analyses.findings import attention, wording
from plantar_dash.analyses.findings.attention import Raised
from plantar_dash.model.wording import count, date_words
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.study import findings
from plantar_dash.study.findings import Seen
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def _seen_words(seen: Seen, opening: str) -> html.P:
    who = "" if seen.who.startswith("(") else f" by {seen.who}"
    note = [": ", html.Q(seen.note)] if seen.note else ["."]
    return ui.caption(f"{opening}{who} on {ui.moment(seen.at)}", *note)


def _seen_form(raised: Raised) -> html.Details:
    names = {"mark": raised.mark, "person": raised.member.handle}
    box = dbc.Input(
        id={"finding": "note", **names},
        maxlength=attention.LONGEST_NOTE,
        size="sm",
        autocomplete="off",
        persistence=True,
        persistence_type="memory",
    )
    form = [html.Label(["Note", box]), ui.small_button("Save as seen", {"finding": "seen", **names})]
    summary = html.Summary("Mark as seen", className="btn btn-outline-secondary btn-sm")
    return html.Details([summary, html.Div(form, className="seen-form")])


def _action(raised: Raised) -> html.Details | html.Button | None:
    if not roles.has("staff"):
        return None
    if raised.seen:
        return ui.small_button("Reopen", {"reopen-finding": raised.mark, "person": raised.member.handle})
    return _seen_form(raised)


def row(raised: Raised, whose: html.Div | None = None) -> html.Div:
    finding = raised.finding
    rule = finding.rule
    address = ui.address(finding.evidence.path, person=raised.member.handle, **finding.evidence.query)
    recorded = (
        html.Span(f"Recorded {date_words(finding.date)}", className="caption text-nowrap") if finding.date else None
    )
    said: list[Any] = [html.P([finding.words, " ", recorded])]
    if raised.seen:
        said.append(_seen_words(raised.seen, "Seen"))
    elif raised.seen_before:
        said.append(_seen_words(raised.seen_before, "The data has changed since it was seen"))
    return html.Div(
        [
            html.Div(
                [whose, ui.badge(rule.title, "neutral" if raised.seen else rule.tone), ui.explain(rule.statement)]
            ),
            html.Div(said, className="raised-words"),
            html.Div([dcc.Link("Evidence", href=address), _action(raised)], className="acts"),
        ],
        className="raised",
    )


def fold(title: str, content: Sequence[Any], *, is_open: bool = False) -> html.Details:
    return html.Details([html.Summary(title), *content], className="raised-fold", open=is_open)


def person_card(study: Study, member: Member) -> html.Section | html.P | None:
    """It takes a single line where there is nothing to act on."""
    standing = attention.of_member(study, member)
    if member.person.withdrawn:
        return None
    gaps = f"Not checked in full. {' '.join(standing.gaps)}" if standing.gaps else None
    if not standing.raised:
        checked = f"No finding. Checked: {wording.subjects_words(standing.judged)}. " if standing.judged else None
        return ui.caption(checked, gaps) if checked or gaps else None
    seen = fold(f"{count(len(standing.seen), 'finding')} marked as seen", list(map(row, standing.seen)))
    return ui.card(
        "Needs attention" if standing.open else None,
        *map(row, standing.open),
        seen if standing.seen else None,
        ui.caption(gaps),
        className="attention",
    )


def register(app: Dash, study: Study) -> None:
    notes = {"finding": "note", "mark": ALL, "person": ALL}

    @app.callback(
        Input({"finding": "seen", "mark": ALL, "person": ALL}, "n_clicks"),
        Input(notes, "n_submit"),
        State(notes, "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def mark_seen(_clicks: list[int | None], _submits: list[int | None], _notes: list[str | None]) -> None:
        if control := ui.clicked():
            typed = {box["id"]["mark"]: box.get("value") for box in ctx.states_list[0]}
            attention.mark_seen(
                study, member_at(study, control["person"]), control["mark"], typed[control["mark"]] or ""
            )
            ui.refresh("Marked as seen, until new data comes.")

    @app.callback(Input({"reopen-finding": ALL, "person": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.staff
    def reopen(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            findings.reopen(study, button["reopen-finding"], member_at(study, button["person"]).key)
            ui.refresh("The finding is open again.")
