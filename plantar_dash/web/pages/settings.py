"""The study's settings as a clinic."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, dcc, html

from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.errors import Refused
from plantar_dash.study import clinic
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/settings"
_DRAFT = "settings of the study"
_CONTROLS = ("clinic-name", "clinic-limit", "clinic-fall", "clinic-follows")
_USUAL = ClinicSettings()


def _form(settings: ClinicSettings) -> list[Any]:
    draft = forms.Draft(_DRAFT)
    name = draft.keep(dbc.Input(id="clinic-name", value=settings.name, maxlength=clinic.LONGEST_NAME))
    limit = draft.keep(forms.number_input("clinic-limit", settings.limit_kpa))
    fall = draft.keep(forms.number_input("clinic-fall", settings.fall_pct))
    follows = dbc.Switch(id="clinic-follows", value=settings.follows_patients, label="This study follows patients")
    cards = [
        ui.card(
            "The clinic",
            ui.field("Name, as the handout prints it", name),
            draft.keep(follows),
            ui.caption("A patient whose review is overdue then shows among the findings."),
        ),
        ui.card(
            "Offloading",
            html.Div([ui.field("Pressure limit (kPa)", limit), ui.field("Least fall (%)", fall)], className="columns"),
            ui.caption(
                f"The usual values are {_USUAL.limit_kpa:g} kPa and {_USUAL.fall_pct:g} %. A change applies at once to "
                "every verdict, finding and colour scale, also for earlier walks."
            ),
        ),
    ]
    return [
        html.Fieldset(cards, className="columns", disabled=not roles.has("staff")),
        ui.for_staff(dbc.Button("Save settings", id="save-settings")),
        draft.reminder("settings"),
    ]


def layout(study: Study, _query: Query) -> list[Any]:
    settings = clinic.settings(study)
    return tabs.page(
        PATH,
        ui.finding(settings.rule_words, "These settings hold for everybody who uses this study."),
        *_form(settings),
        dcc.Store("seen", data=fingerprint(settings)),
    )


def _required_number(typed: str | None, title: str) -> float:
    number = forms.typed_number(typed, title)
    if number is None:
        raise Refused(f"{title} cannot be empty. Give a number.")
    return number


def register(app: Dash, study: Study) -> None:
    forms.watch(app, "settings", _CONTROLS)

    @app.callback(
        Input("save-settings", "n_clicks"),
        State("seen", "data"),
        *(State(name, "value") for name in _CONTROLS),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, seen: str, name: str | None, limit: str | None, fall: str | None, follows: Any) -> None:
        limit_kpa = _required_number(limit, "The limit")
        fall_pct = _required_number(fall, "The fall")
        with study.transaction():
            if seen != fingerprint(clinic.settings(study)):
                raise Refused("Somebody has changed the settings meanwhile, so nothing was saved. Reload the page.")
            changed = clinic.change(study, ClinicSettings(name or "", limit_kpa, fall_pct / 100, bool(follows)))
        ui.refresh("Saved." if changed else "Nothing was changed.", settled=[_DRAFT])
