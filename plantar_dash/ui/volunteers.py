"""Which group serves as the volunteers, and the form in which staff choose it."""

import json

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, html

from plantar_dash.model.groups import NOBODY
from plantar_dash.pipeline.volunteers import choose_volunteers, groups_of_study, volunteers_words
from plantar_dash.study import volunteers
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui


def card(study: Study) -> html.Section | None:
    groups = groups_of_study(study)
    if not groups.names:
        return None
    choices: dict[str | None, str] = {None: "Go by the groups' names"}
    choices.update((name, name) for name in groups.names)
    choices[NOBODY] = "No group"
    chosen = volunteers.chosen(study)
    # As JSON, no group's name can be mistaken for one of the other two choices.
    options = {json.dumps(choice): words for choice, words in choices.items()}
    select = ui.choice("volunteers", options, json.dumps(chosen))
    form = [ui.field("Volunteers", select, className="inline"), dbc.Button("Save", id="save-volunteers")]
    return ui.card(
        "Which group is the volunteers?",
        html.P(volunteers_words(study), id="volunteers-now", className="mb-1"),
        ui.caption("Each person's feet are set against the volunteers' range, and comparisons put them second."),
        ui.for_staff(html.Div(form, className="d-flex align-items-center gap-2 mt-2")),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("save-volunteers", "n_clicks"), State("volunteers", "value"), prevent_initial_call=True)
    @roles.staff
    def save(_clicks: int, choice: str) -> None:
        choose_volunteers(study, json.loads(choice))
        ui.refresh(volunteers_words(study))
