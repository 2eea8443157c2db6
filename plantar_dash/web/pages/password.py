"""Changing one's own password."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, html
from flask import request

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.errors import Refused
from plantar_dash.study import accounts, sessions
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/account"
_FIELDS = {"old": "Present password", "new": ui.PASSWORD_WORDS, "again": "The new one once more"}


def layout(study: Study, _query: Query) -> list[Any]:
    if not accounts.exist(study):
        words = "This study opens through its launch link."
        return ui.page(
            "Your account", ui.empty("person", "There are no accounts", words, ui.go("Add one", "/admin/accounts"))
        )
    actor = ACTOR.get()
    fields = [
        ui.field(
            words,
            dbc.Input(
                id=f"password-{name}", type="password", autocomplete=f"{'current' if name == 'old' else 'new'}-password"
            ),
        )
        for name, words in _FIELDS.items()
    ]
    form = ui.card("Change your password", *fields, dbc.Button("Change it, and log in again", id="change-password"))
    finding = ui.finding(f"You are logged in as {actor.name}.", f"Your role is {actor.role}.")
    return ui.page("Your account", finding, html.Div(form, className="columns"))


def register(app: Dash, study: Study) -> None:
    typed = [State(f"password-{name}", "value") for name in _FIELDS]

    @app.callback(Input("change-password", "n_clicks"), *typed, prevent_initial_call=True)
    @roles.viewer
    def change(_clicks: int, old: str | None, new: str | None, again: str | None) -> None:
        if new != again:
            raise Refused("The two new passwords differ. Nothing was changed.")
        accounts.set_password(
            study, sessions.verify(study, ACTOR.get().name, old or "", request.remote_addr or ""), new or ""
        )
        ui.refresh()
