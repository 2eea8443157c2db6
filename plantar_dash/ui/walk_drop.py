"""On a person's page: drop a walk, say which footwear it is, and see the page redrawn. See assets/upload.js."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html, set_props

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.file_names import file_names
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.pipeline import uploads, walks
from plantar_dash.pipeline.roster import Member, member_at
from plantar_dash.pipeline.walks.labelling import LONGEST_FOOTWEAR
from plantar_dash.readers.limits import MAX_FILE_BYTES
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, roles, ui

_CORRECT = "/preprocessing/correct"
_ANY_NAME = "Any file name will do. Where each foot has its own file, drop both."
_MOST_OFFERED = 5
_USUAL_FOOTWEAR = ("own shoes", "new insole")


@dataclass
class _Pending:
    """A walk that is not stored yet, as the page remembers it. `asked` is the key of the open question."""

    person: str
    batches: list[str] = field(default_factory=list)
    footwear: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    asked: str = ""

    def files(self, study: Study) -> list[tuple[str, Path]]:
        return [file for batch in self.batches for file in uploads.whole_batch(study, batch)]


def _offered_footwear(member: Member) -> list[str]:
    """The latest first, since another round in it is the usual case."""
    worn = sorted((entry for entry in member.entries if entry.set.in_shoe), key=lambda entry: entry.label.time_order)
    names = [entry.label.footwear for entry in reversed(worn) if entry.label.footwear]
    return list(dict.fromkeys([*names, *_USUAL_FOOTWEAR]))[:_MOST_OFFERED]


def _form(member: Member) -> html.Div:
    offered = [
        html.Button(sentence_case(name), id={"worn": name.encode().hex()}, className="btn btn-outline-secondary")
        for name in _offered_footwear(member)
    ]
    other = dbc.Input(id="walk-footwear", placeholder="Other footwear", maxlength=LONGEST_FOOTWEAR, autocomplete="off")
    typed = [
        html.Label("Other footwear", htmlFor="walk-footwear", className="visually-hidden"),
        other,
        html.Button("Add the walk", id="add-walk", className="btn btn-primary text-nowrap"),
    ]
    date = [
        html.Label("If the file states no date, it is filed under today. Or give its day:", htmlFor="walk-date"),
        dbc.Input(id="walk-date", placeholder="YYYY-MM-DD", size="sm", autocomplete="off"),
    ]
    content = [
        html.Legend("Which footwear was it?"),
        html.Div(date, id="walk-undated", className="undated", hidden=True),
        html.Div([*offered, html.Div(typed, className="typed")], className="answers"),
        ui.caption("Each walk is a round of its own, also in the same footwear."),
    ]
    return html.Div(html.Fieldset(content, id="walk-choices"), id="walk-form", hidden=True)


def _detected_sides(member: Member) -> html.Div | None:
    """Of the walk that was added last. A wrong side would compare one foot with the other."""
    last = max(member.entries, key=lambda entry: entry.id, default=None)
    if last is None or not last.set.in_shoe:
        return None
    same_walk = [entry for entry in member.entries if entry.label.slot[:-1] == last.label.slot[:-1]]
    links = [
        ui.go(f"Check the {entry.label.side} foot", ui.address(_CORRECT, recording=entry.id), primary=False)
        for entry in same_walk
        if entry.label.side_detected
    ]
    words = "The last walk's file gives no side, so it was detected from the footprint."
    return ui.notice(words, "warning", html.Div(links, className="tools")) if links else None


def panel(member: Member) -> html.Div:
    """Empty for those who may not add a walk."""
    if not roles.has("staff") or member.person.withdrawn:
        return html.Div()
    invitation = [
        ui.icon("file-earmark-plus"),
        html.Div([html.B("Drop a walk here"), html.Span(_ANY_NAME, id="walk-files", role="status")], className="words"),
        ui.small_button("Cancel", "cancel-walk", hidden=True),
        html.Button("Choose a file", id="choose-walk", className="btn btn-outline-secondary text-nowrap"),
    ]
    return html.Div(
        [
            html.Div(invitation, className="invitation"),
            html.Div(_detected_sides(member), id="walk-message"),
            _form(member),
            dcc.Store("walk-batch"),
            dcc.Store("walk-pending", data=asdict(_Pending(member.handle))),
        ],
        id="walk-drop",
        className="walk-drop",
        **ui.attributes(data_max_bytes=MAX_FILE_BYTES, data_person=member.handle),
    )


def _show(pending: _Pending, message: Any = None) -> None:
    set_props("walk-pending", {"data": asdict(pending)})
    set_props("walk-message", {"children": message})
    set_props("walk-form", {"hidden": not pending.batches or bool(pending.asked)})
    set_props("cancel-walk", {"hidden": not pending.batches})
    if not pending.batches:
        set_props("walk-files", {"children": _ANY_NAME})


def _discard(study: Study, pending: _Pending) -> None:
    for batch in pending.batches:
        uploads.discard(study, batch)
    uploads.delete_abandoned(study)


def _start_again(study: Study, pending: _Pending, message: Any = None) -> None:
    _discard(study, pending)
    set_props("walk-date", {"value": ""})
    _show(_Pending(pending.person), message)


def _question(doubt: NeedsInput) -> html.Div:
    buttons = [ui.small_button(words, {"walk-answer": answer}) for answer, words in doubt.question.options.items()]
    return ui.notice([html.Div(str(doubt)), html.Div(buttons, className="answers")], "warning")


def _add(study: Study, pending: _Pending, typed_date: str | None) -> None:
    pending.asked = ""
    try:
        participant = member_at(study, pending.person).person.id
        walk = walks.WalkDetails(participant, pending.footwear, forms.typed_date(typed_date))
    except Refused as mistake:
        _show(pending, ui.notice(str(mistake), "danger"))
        return
    try:
        added = walks.add_walk(study, walk, pending.files(study), pending.answers)
    except NeedsInput as doubt:
        pending.asked = doubt.question.key
        _show(pending, _question(doubt))
    except Refused as refusal:
        _start_again(study, pending, ui.notice(str(refusal), "danger"))
    else:
        _discard(study, pending)
        ui.refresh(added[0].reason, before=None, after=None)


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("walk-batch", "data"), State("walk-pending", "data"), prevent_initial_call=True)
    @roles.staff
    def receive(batch: str | None, remembered: dict[str, Any]) -> None:
        if not batch:
            return
        # A second drop joins the first, as the other foot's file would.
        pending = _Pending(remembered["person"], [*remembered["batches"], batch])
        try:
            uploads.assign(study, batch, member_at(study, pending.person).key)
            files = pending.files(study)
            lacks_date = walks.lacks_date(study, files)
        except Refused as refusal:
            _start_again(study, pending, ui.notice(str(refusal), "danger"))
            return
        set_props("walk-files", {"children": listing(file_names(path for path, _ in files).values())})
        set_props("walk-undated", {"hidden": not lacks_date})
        _show(pending)

    @app.callback(
        Input({"worn": ALL}, "n_clicks"),
        Input({"walk-answer": ALL}, "n_clicks"),
        Input("add-walk", "n_clicks"),
        Input("walk-footwear", "n_submit"),
        State("walk-footwear", "value"),
        State("walk-date", "value"),
        State("walk-pending", "data"),
        running=[(Output("walk-choices", "disabled"), True, False)],
        prevent_initial_call=True,
    )
    @roles.staff
    def add(*given: Any) -> None:
        *_clicks, typed_footwear, typed_date, remembered = given
        pending = _Pending(**remembered)
        if not (button := ui.clicked()) or not pending.batches:
            return
        if isinstance(button, str):
            pending.footwear = typed_footwear or ""
        elif "worn" in button:
            pending.footwear = bytes.fromhex(button["worn"]).decode()
        else:
            pending.answers[pending.asked] = button["walk-answer"]
        _add(study, pending, typed_date)

    @app.callback(Input("cancel-walk", "n_clicks"), State("walk-pending", "data"), prevent_initial_call=True)
    @roles.staff
    def cancel(_clicks: int | None, remembered: dict[str, Any]) -> None:
        if ui.clicked():
            _start_again(study, _Pending(**remembered))
