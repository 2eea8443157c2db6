"""What several analyses' pages share: choosing a person or a saved model, and saving a model."""

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, html

from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import references, results
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.ui import basis, controls, roles, ui
from plantar_dash.ui.navigation import Query


def correction_address(entry: Entry) -> str:
    return ui.address("/preprocessing/correct", recording=entry.id)


def chosen_person(members: list[Member], query: Query) -> tuple[Member, html.Div]:
    """The one that the address names or else the first, and the control for choosing another."""
    member = next((one for one in members if one.handle == query.get("person")), members[0])
    chooser = ui.view_choice("person", "Participant", {one.handle: one.person.id for one in members}, member.handle)
    return member, html.Div([chooser, basis.person(member)])


def chosen_model(study: Study, query: Query, kind: str) -> tuple[Stored | None, html.Label | None]:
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
