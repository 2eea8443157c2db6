"""What several analyses' pages share: choosing a person or a saved model, and saving a model."""

from collections.abc import Container

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import references, results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.ui import basis, controls, in_use, roles, ui
from plantar_dash.ui.navigation import Query


def correction_address(entry: Entry) -> str:
    return ui.address("/preprocessing/correct", recording=entry.id)


def chosen_person(members: list[Member], query: Query) -> tuple[Member, html.Div]:
    """The one that the address names or else the first, and the control for choosing another."""
    member = next((one for one in members if one.handle == query.get("person")), members[0])
    chooser = ui.view_choice("person", "Participant", {one.handle: one.person.id for one in members}, member.handle)
    return member, html.Div([chooser, basis.person(member)])


def _models_in_use(study: Study, kind: str, sets: Container[RecordingSet]) -> list[int | None]:
    """Those for these sets come first. One of another set can still say why it does not fit."""
    used = sorted(references.in_use(study, kind), key=lambda reference: reference.set not in sets)
    return [reference.result for reference in used]


def chosen_model(
    study: Study, query: Query, kind: str, sets: Container[RecordingSet] = ()
) -> tuple[Stored | None, html.Div | None]:
    """The model in the address or else the one in use, and the control for choosing another saved one."""
    by_id: dict[int | None, Stored] = {stored.id: stored for stored in results.listed(study, kind)}
    preferred = [controls.whole_number(query, "analysis"), *_models_in_use(study, kind, sets)]
    saved = [reference.result for reference in references.latest_versions(study, kind)]
    offered = [by_id[result_id] for result_id in dict.fromkeys([*preferred, *saved]) if result_id in by_id]
    offered = [stored for stored in offered if not rests_on_withdrawn(study, stored.id)]
    if not offered:
        return None, None
    titles = {str(stored.id): f"{stored.title}: {stored.summary}" for stored in offered}
    chosen = offered[0]
    if chosen.id not in preferred:
        return None, html.Div(ui.view_choice("analysis", "Model", {"none": "None in use", **titles}, "none"))
    mark = None if references.is_in_use(study, chosen.id) else ui.badge("Not the model in use", "warning")
    chooser = ui.view_choice("analysis", "Model", titles, str(chosen.id))
    return chosen, html.Div([mark, chooser], className="tools")


def no_model_in_use(path: str) -> html.P:
    """`path` is the page on which a model is saved."""
    return ui.caption("No model is in use for participants. Staff can ", dcc.Link("put one in use", href=path), ".")


def saving(study: Study, stored: Stored, words: str) -> html.Section:
    use = in_use.notice(study, stored) or html.P(in_use.badge(study, stored))
    if stored.name and not roles.has("staff"):
        caption = ui.caption(f"Saved as {stored.title}. Only staff can change that. ", words)
        return ui.card("Saved model", use, caption)
    name = ui.field("Name", dbc.Input(id="model-name", value=stored.name or "", maxlength=80))
    save = html.Div(dbc.Button("Save the model", id={"save-model": stored.id}), className="field")
    state = f"Saved as {stored.title}. " if stored.name else ""
    if stored.name and not references.is_in_use(study, stored.id):
        state += "An empty name unsaves it. "
    return ui.card("Save this model", use, html.Div([name, save], className="toolbar"), ui.caption(state, words))


def register_saving(app: Dash, study: Study) -> None:
    in_use.register(app, study)

    @app.callback(Input({"save-model": ALL}, "n_clicks"), State("model-name", "value"), prevent_initial_call=True)
    @roles.viewer
    def save(_clicks: list[int | None], name: str | None) -> None:
        if button := ui.clicked():
            references.rename(study, button["save-model"], (name or "").strip())
            ui.refresh("Saved.")
