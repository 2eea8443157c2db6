"""A participant's details, and their withdrawal in two separate steps."""

import re
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import listing
from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.readers.table import tidy
from plantar_dash.study import corrections
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, forms, recording, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/person/details"
_UNKNOWN = "not recorded"
_TEXTS = {"group": "Group", "ulcer_history": "Ulcer history", "amputation": "Amputation"}
_NUMBERS = {"age_years": "Age (years)", "height_cm": "Height (cm)", "weight_kg": "Weight (kg)"}
_CHOICES = {"sex": ("Sex", ("f", "m", "other")), "risk_category": ("Risk category (IWGDF)", ("0", "1", "2", "3"))}
_FIELDS = (*_TEXTS, *_NUMBERS, *_CHOICES)


def _draft_name(handle: str) -> str:
    return f"details of {handle}"


def _shortened(text: str) -> str:
    """A spreadsheet's formula gives 6.399999999999999 for 6.4."""
    return f"{float(text):g}" if re.fullmatch(r"-?\d+\.\d{7,}", text) else text


def _form(member: Member) -> html.Section:
    person = member.person
    draft = forms.Draft(_draft_name(member.handle))
    fields = []
    for name, title in _TEXTS.items():
        text = dbc.Input(id=f"person-{name}", value=getattr(person, name) or "", maxlength=120)
        fields.append(ui.field(title, draft.keep(text)))
    for name, title in _NUMBERS.items():
        number = forms.number_input(f"person-{name}", getattr(person, name))
        fields.append(ui.field(title, draft.keep(number)))
    for name, (title, values) in _CHOICES.items():
        value = _UNKNOWN if getattr(person, name) is None else str(getattr(person, name))
        choice = ui.choice(f"person-{name}", {v: v for v in (_UNKNOWN, *values)}, value)
        fields.append(ui.field(title, draft.keep(choice)))
    return ui.card(
        "Details",
        html.Fieldset(
            [*fields, recording.reason_field("person-reason", draft.name)],
            className="columns three",
            disabled=not roles.has("staff"),
        ),
        ui.caption("; ".join(f"{name}: {_shortened(value)}" for name, value in person.other.items())),
        ui.for_staff(dbc.Button("Save details", id="save-person")),
        draft.reminder("person"),
    )


def erasing(study: Study, member: Member) -> list[Any]:
    if not roles.has("admin"):
        return [ui.caption("Only an admin can erase.")]
    goes = erasure.plan(study, member.key).lines
    return [
        html.P("Erasing cannot be undone. It deletes:", className="mb-1"),
        html.Ul([html.Li(words) for words in goes]),
        ui.caption(erasure.OUT_OF_REACH),
        ui.field(f"Type {member.person.id} to confirm", dbc.Input(id="erase-confirmation", autocomplete="off")),
        dbc.Button("Erase for good", id="erase-person", color="danger"),
    ]


def _withdrawal(study: Study, member: Member) -> html.Section:
    stopped = member.person.withdrawn
    words = "They are left out of every new analysis." if stopped else "This leaves them out of every new analysis."
    return ui.card(
        "Withdrawal",
        html.H3("1. Stop using their data"),
        ui.caption(words, " Nothing is deleted, and it can be undone."),
        ui.for_staff(
            ui.small_button("Use them again" if stopped else "Stop using this participant", "toggle-withdrawn")
        ),
        html.H3("2. Erase them", className="mt-4"),
        *(
            erasing(study, member)
            if stopped
            else [ui.caption("Possible once step 1 is taken. Check first what you must retain.")]
        ),
    )


def _headline(member: Member) -> str:
    titles = {"risk_category": "risk category", "ulcer_history": "ulcer history", "amputation": "amputation"}
    if missing := [title for name, title in titles.items() if getattr(member.person, name) is None]:
        return f"Not entered here yet: {listing(missing)}."
    return f"The {listing(titles.values())} are entered."


def layout(study: Study, query: Query) -> list[Any]:
    member = member_at(study, query.get("person", ""))
    own = {
        (corrections.PARTICIPANT, member.key),
        *((corrections.RECORDING, str(entry.id)) for entry in member.recordings),
    }
    log = [one for one in corrections.log(study) if own & {(change.kind, change.key) for change in one.changes}]
    left = html.Div([_form(member), ui.card("Corrections", recording.log_table(log))])
    return tabs.person_page(
        PATH,
        member,
        ui.finding(_headline(member), "A correction applies on every page, and is listed below."),
        html.Div([left, _withdrawal(study, member)], className="columns wide-left"),
        dcc.Store("person", data=member.handle),
        dcc.Store("seen", data=correcting.version_of(member.person)),
    )


def _wanted(typed: dict[str, Any]) -> dict[str, Any]:
    wanted: dict[str, Any] = {name: forms.typed_number(typed[name], title) for name, title in _NUMBERS.items()}
    for name in (*_TEXTS, *_CHOICES):
        text = tidy(typed[name] or "")
        wanted[name] = None if text in ("", _UNKNOWN) else text
    if wanted["risk_category"] is not None:
        wanted["risk_category"] = int(wanted["risk_category"])
    return wanted


def register(app: Dash, study: Study) -> None:
    forms.watch(app, "person", [f"person-{name}" for name in _FIELDS])
    who = [State("person", "data"), State("person-reason", "value"), State("seen", "data")]

    @app.callback(
        Input("save-person", "n_clicks"),
        *who,
        *(State(f"person-{name}", "value") for name in _FIELDS),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, handle: str, reason: str | None, seen: str, *values: Any) -> None:
        wanted = _wanted(dict(zip(_FIELDS, values, strict=True)))
        changed = correcting.correct_participant(study, member_at(study, handle).key, wanted, reason or "", seen)
        draft = _draft_name(handle)
        ui.refresh("Saved." if changed else "Nothing was changed.", settled=[draft, recording.reason_draft(draft)])

    @app.callback(Input("toggle-withdrawn", "n_clicks"), *who, prevent_initial_call=True)
    @roles.staff
    def toggle(_clicks: int, handle: str, reason: str | None, seen: str) -> None:
        member = member_at(study, handle)
        correcting.correct_participant(
            study, member.key, {"withdrawn": not member.person.withdrawn}, reason or "", seen
        )
        done = "They are used again." if member.person.withdrawn else "They are no longer used."
        words = f"{done} Analyses that this affects now show as out of date."
        ui.refresh(words, settled=[recording.reason_draft(_draft_name(handle))])

    @app.callback(
        Input("erase-person", "n_clicks"),
        State("person", "data"),
        State("erase-confirmation", "value"),
        prevent_initial_call=True,
    )
    @roles.admin
    def erase(_clicks: int, handle: str, typed: str | None) -> None:
        member = member_at(study, handle, also=erasure.departed_members(study))
        if tidy(typed or "").casefold() != member.key:
            raise Refused("Nothing was erased. Type the participant's ID to confirm.")
        erasure.erase(study, member.key)
        ui.tell("The participant has been erased.")
        addresses.navigate("/participants")
