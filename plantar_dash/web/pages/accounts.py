"""Accounts and their roles, for admins."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, html

from plantar_dash.model.actor import ACTOR, ROLES
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.study import accounts
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/admin/accounts"
ROLE = "admin"
_DRAFT = "account"
_ACTIONS = {"add": "Add the account", "role": "Set its role", "password": "Set its password"}


def layout(study: Study, _query: Query) -> list[Any]:
    everyone = accounts.listed(study)
    rows = [
        [
            one.name,
            one.role,
            "(you)"
            if one.name == ACTOR.get().name
            else ui.confirmed_button("Remove", {"remove-account": one.name.encode().hex()}, f"Remove {one.name}?"),
        ]
        for one in everyone
    ]
    offered = {role: f"{role.capitalize()}: {may}" for role, may in ROLES.items() if everyone or role == "admin"}
    buttons = [
        dbc.Button(
            words, id={"account": action}, outline=action != "add", color="primary" if action == "add" else "secondary"
        )
        for action, words in _ACTIONS.items()
        if everyone or action == "add"
    ]
    draft = forms.Draft(_DRAFT)  # Without the password, which is never kept.
    name = dbc.Input(id="account-name", value="", autocomplete="off", maxlength=64)
    role = ui.choice("account-role", {str(role): words for role, words in offered.items()}, next(iter(offered)))
    form = ui.card(
        "Add or change an account",
        ui.field("Name", draft.keep(name)),
        ui.field("Role", draft.keep(role)),
        ui.field(ui.PASSWORD_WORDS, dbc.Input(id="account-password", type="password", autocomplete="new-password")),
        html.Div(buttons, className="tools"),
    )
    finding = ui.finding(
        f"{count(len(everyone), 'account')} can log in.", "A new password or a removal ends its sessions."
    )
    if not everyone:
        finding = ui.finding("This study opens through its launch link.", "Add an admin, and everybody has to log in.")
    listed = ui.card("Accounts", ui.table(["Name", "Role", ""], rows, 2) if rows else ui.caption("None yet."))
    return tabs.page(PATH, finding, html.Div([listed, form], className="columns"))


def register(app: Dash, study: Study) -> None:
    typed = [State(f"account-{name}", "value") for name in ("name", "role", "password")]

    @app.callback(Input({"account": ALL}, "n_clicks"), *typed, prevent_initial_call=True)
    @roles.admin
    def change(_clicks: list[int | None], name: str | None, role: Any, password: str | None) -> None:
        if not (button := ui.clicked()):
            return
        if button["account"] == "add":
            added = accounts.add(study, name or "", role, password or "")
            words = f"{added.name} is added as {added.role}."
        elif button["account"] == "role":
            if password:
                raise Refused("“Set its role” would not save the password that you typed. Set that first, or clear it.")
            accounts.set_role(study, name or "", role)
            words = f"The role is now {role}."
        else:
            accounts.set_password(study, name or "", password or "")
            words = f"The password is set. The role is still {accounts.require(study, name or '').role}."
        ui.refresh(words, settled=[_DRAFT])

    @app.callback(Input({"remove-account": ALL}, "submit_n_clicks"), prevent_initial_call=True)
    @roles.admin
    def remove(_confirmed: list[int | None]) -> None:
        if button := ui.clicked():
            if (name := bytes.fromhex(button["remove-account"]).decode()) == ACTOR.get().name:
                raise Refused("You cannot remove your own account. Ask another admin.")
            accounts.remove(study, name)
            ui.refresh("The account is removed.")
