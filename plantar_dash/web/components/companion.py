"""The frame around a companion analysis: its settings, its job, its states and its downloads."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, html

from plantar_dash.model.recording import Entry
from plantar_dash.study import references, results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import basis, controls, ui
from plantar_dash.web.components.results import downloads
from plantar_dash.workflows.references import rests_on_withdrawn
from plantar_dash.workflows.roster import Member


def settings(study: Study, kind: str, words: str | None, fields: Sequence[Any], action: str) -> html.Div:
    """Folded away behind `words`, which describe the analysis that is shown; open where there is none."""
    run = html.Div(dbc.Button(action, id=f"run-{kind}"), className="field")
    summary = html.Summary(["Change the analysis", html.Span(words, className="caption ms-2")] if words else "Settings")
    toolbar = html.Div([*fields, run], className="toolbar")
    form = html.Details([summary, toolbar], open=not words, className="panel fold")
    return html.Div([form, jobs.panel(study, kind)])


def around(study: Study, stored: Stored, form: html.Div, content: list[Any], **view: Any) -> list[Any]:
    """The finding, which `content` starts with, beside the downloads; then the form and the rest."""
    return [ui.takeaway(downloads(study, stored, **view)), content[0], form, *content[1:]]


def correction_address(entry: Entry) -> str:
    return ui.address("/preprocessing/correct", recording=entry.id)


def chosen_person(members: list[Member], query: controls.Query) -> tuple[Member, html.Div]:
    """The one that the address names or else the first, and the control for choosing another."""
    member = next((one for one in members if one.handle == query.get("person")), members[0])
    chooser = ui.view_choice("person", "Participant", {one.handle: one.person.id for one in members}, member.handle)
    return member, html.Div([chooser, basis.person(member)])


def chosen_model(study: Study, query: controls.Query, kind: str) -> tuple[Stored | None, html.Label | None]:
    """Among the saved models, the one in the address and the latest analysis, unless a member has withdrawn."""
    listed, wanted = results.listed(study, kind), controls.whole_number(query, "analysis")
    offered = [*(s for s in listed if s.id == wanted), *(s for s in listed if s.name), *listed[:1]]
    if not (usable := [stored for stored in offered if not rests_on_withdrawn(study, stored.id)]):
        return None, None
    titles = {str(stored.id): f"{stored.title}: {stored.summary}" for stored in usable}
    return usable[0], ui.view_choice("analysis", "Model", titles, str(usable[0].id))


def saving(stored: Stored, words: str) -> html.Section:
    if stored.name and not roles.has("staff"):
        return ui.card("Saved model", ui.caption(f"Saved as {stored.title}. Only staff can change that. ", words))
    name = ui.field("Name", dbc.Input(id="model-name", value=stored.name or "", maxlength=80))
    save = html.Div(dbc.Button("Save the model", id={"save-model": stored.id}), className="field")
    state = f"Saved as {stored.title}. An empty name unsaves it. " if stored.name else ""
    return ui.card("Save this model", html.Div([name, save], className="toolbar"), ui.caption(state, words))


def register_saving(app: Dash, study: Study) -> None:
    @app.callback(Input({"save-model": ALL}, "n_clicks"), State("model-name", "value"), prevent_initial_call=True)
    @roles.viewer
    def save(_clicks: list[int | None], name: str | None) -> None:
        if button := ui.clicked():
            references.save(study, button["save-model"], (name or "").strip() or None)
            ui.refresh("Saved.")


def register(app: Dash, study: Study, kind: str, states: Sequence[State], request_from: Callable[..., Any]) -> None:
    """The button of `settings` runs `request_from(*values of states)`, and the page then shows that result."""

    @app.callback(Input(f"run-{kind}", "n_clicks"), *states, prevent_initial_call=True)
    @roles.viewer
    def run(_clicks: int, *values: Any) -> None:
        jobs.start(study, kind, request_from(*values))

    @app.callback(jobs.finished(kind), prevent_initial_call=True)
    @roles.viewer
    def show(ended: dict[str, Any]) -> None:
        if ended["result"]:
            ui.refresh(analysis=ended["result"])
