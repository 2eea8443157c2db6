"""Forms that save: reading what was typed, and keeping it while the page is drawn again."""

import re
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeVar

import dash_bootstrap_components as dbc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from plantar_dash.model.errors import Refused
from plantar_dash.ui import roles, ui

C = TypeVar("C", bound=Component)
# When each draft was last saved or discarded in this browser tab. See assets/address.js.
SETTLED = ContextVar[Mapping[str, float]]("settled")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)")
_PERHAPS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def number_input(component_id: Any, value: float | None = None, **options: Any) -> dbc.Input:
    """A text field, since a browser's number field reports "84-" as empty and may read "84,5" as 845."""
    text = "" if value is None else str(value).removesuffix(".0")
    return dbc.Input(id=component_id, value=text, inputmode="decimal", autocomplete="off", **options)


def typed_number(typed: str | None, title: str) -> float | None:
    """With a decimal point or comma. None only for an empty field."""
    text = (typed or "").strip()
    if not text:
        return None
    if not _NUMBER.fullmatch(text):
        raise Refused(f"{title}: “{text}” is not a number. Correct it or leave it empty.")
    if _PERHAPS_THOUSANDS.fullmatch(text):
        raise Refused(f"{title}: write “{text}” as {text.replace(',', '')} or as {text.replace(',', '.')}.")
    return float(text.replace(",", "."))


def typed_date(typed: str | None) -> str | None:
    """From a text field, since a browser's date field reports a half-typed date as empty."""
    text = (typed or "").strip()
    if not text:
        return None
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise Refused(f"“{text}” is not a date. Write year-month-day, such as 2025-03-31, or leave it empty.") from None


@dataclass
class Draft:
    """Edits to one record. They outlive a redrawing, in the tab's memory only, until `ui.refresh` settles `name`."""

    name: str
    stored: dict[str, Any] = field(default_factory=dict)

    def keep(self, control: C) -> C:
        """Dash drops the edit by itself if the stored value has changed meanwhile."""
        kept: Any = control
        kept.persistence = f"{self.name} since {SETTLED.get({}).get(self.name, 0)}"
        kept.persistence_type = "memory"
        self.stored[kept.id] = kept.value
        return control

    def reminder(self, form: str) -> html.Div:
        """Shows while a control differs from what is stored. Make it after the controls, and `watch` them."""
        discard = ui.small_button("Discard them", {"discard-draft": self.name.encode().hex()})
        notice = ui.notice("Your changes to this form are not saved yet.", "warning", discard)
        stored = dcc.Store(f"{form}-stored", data=self.stored)
        return html.Div([html.Div(notice, id=f"{form}-unsaved", hidden=True, className="mt-3"), stored])


def watch(app: Dash, form: str, control_ids: Sequence[str]) -> None:
    app.clientside_callback(
        ClientsideFunction("plantar", "isAsStored"),
        Output(f"{form}-unsaved", "hidden"),
        *(Input(control_id, "value") for control_id in control_ids),
        State(f"{form}-stored", "data"),
    )


def register(app: Dash) -> None:
    @app.callback(Input({"discard-draft": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def discard(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            ui.refresh(settled=[bytes.fromhex(button["discard-draft"]).decode()])
