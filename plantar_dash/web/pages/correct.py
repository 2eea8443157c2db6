"""Correct a recording: whose it is, what the person was doing, which sensors to believe, and whether to use it."""

import re
from collections.abc import Mapping
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, dcc, html

from plantar_dash.analyses.thermal import amputations
from plantar_dash.model.bouts import ACTIVITIES, Activity, Bout
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.bouts import limits_of_staff
from plantar_dash.pipeline import correcting
from plantar_dash.present.traces import time_unit
from plantar_dash.readers.names import session_name
from plantar_dash.readers.table import tidy
from plantar_dash.readers.times import time_of_day
from plantar_dash.study import corrections, recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import forms, recording, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import stored_file, swap

PATH = "/preprocessing/correct"
ROLE = "staff"
_FIELDS = (*recordings.LABEL_FIELDS, "activity", *ACTIVITIES, "faulty", "amputated", "use", "excluded")
_AS_FOUND = "found"
_RANGE = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:-|–|to) ?(\d+(?:[.,]\d+)?)")


def _id(name: str) -> str:
    return f"correct-{name}"


def _bouts_text(entry: Entry, activity: Activity) -> str:
    """Staff's limits or else those that were found, in the trace's unit."""
    unit, seconds = time_unit(entry.duration_s)
    decimals = 2 if unit == "s" else 3
    ranges = []
    for bout in limits_of_staff(entry) or entry.bouts:
        start = round(bout.start_s / seconds, decimals)
        end = round(bout.end_s / seconds, decimals)
        if bout.kind == activity and start < end:
            ranges.append(f"{start:.10g}-{end:.10g}")
    return "; ".join(ranges)


def parse_bouts(texts: Mapping[Activity, str], seconds: float) -> tuple[Bout, ...] | None:
    """`0-5; 10-20` for each activity, in the trace's unit. With none, they are left to the file or to detection."""
    bouts = []
    for activity, text in texts.items():
        if _RANGE.sub("", text).strip(" ;,"):
            raise Refused("Write each bout as start-end, with semicolons between them, such as 0-5; 10-20.")
        for limits in _RANGE.findall(text):
            start_s, end_s = (round(float(limit.replace(",", ".")) * seconds, 3) for limit in limits)
            bouts.append(Bout(activity, start_s, end_s))
    return tuple(sorted(bouts, key=lambda bout: bout.start_s)) or None


def _typed_limits(entry: Entry, texts: Mapping[Activity, str]) -> dict[str, Any]:
    """Bouts that were found become staff's limits only once they are edited."""
    if all(text == _bouts_text(entry, activity) for activity, text in texts.items()):
        return {}
    _, seconds = time_unit(entry.duration_s)
    return {"bouts": parse_bouts(texts, seconds), "episodes_s": None}


def _bout_fields(entry: Entry, draft: forms.Draft) -> list[Any]:
    unit, _ = time_unit(entry.duration_s)
    choices = {_AS_FOUND: "As found", "standing": "Standing", "walking": "Walking"}
    switch = ui.switch(_id("activity"), choices, entry.stated_activity or _AS_FOUND)
    fields: list[Any] = [ui.field("Activity", draft.keep(switch), "Choose one to have only that activity analysed.")]
    for activity in ACTIVITIES:
        limits = dbc.Input(id=_id(activity), value=_bouts_text(entry, activity), placeholder="None")
        fields.append(ui.field(f"{activity.capitalize()} bouts ({unit})", draft.keep(limits)))
    if limits_of_staff(entry):
        origin = "Staff have set these limits. Empty both fields to have them found again."
    else:
        origin = "These limits were found. Edit them to set your own, such as 0-5; 10-20."
    return [*fields, ui.caption(f"{origin} All other time is unloaded.")]


def _typed_time(typed: str | None) -> str | None:
    if not typed:
        return None
    if time := time_of_day(typed):
        return time
    raise Refused(f"“{typed}” is not a time of day. Write hours and minutes, such as 14:05, or leave it empty.")


def _identity(entry: Entry, draft: forms.Draft) -> html.Section:
    label = entry.label

    def text(name: str, title: str, help_words: str | None = None, **options: Any) -> html.Div:
        control = dbc.Input(id=_id(name), value=getattr(label, name) or "", maxlength=80, **options)
        return ui.field(title, draft.keep(control), help_words)

    side = ui.choice(_id("side"), {"left": "Left", "right": "Right", "unknown": "Not known"}, label.side or "unknown")
    fields = [
        text("participant", "Participant"),
        text("session", "Session"),
        ui.field("Side", draft.keep(side)),
        text("trial", "Trial", "Tells apart several recordings of one foot in one session."),
        text("date", "Date", placeholder="YYYY-MM-DD"),
        text("time", "Time of day", "Puts the walks of one day in order.", placeholder="HH:MM"),
        text(
            "footwear", "Footwear", "Write barefoot for none. Barefoot and in-shoe feet are never clustered together."
        ),
    ]
    origin = f"From {entry.path}"
    if label.dated_on_arrival:
        origin += ". It states no date, so the date and time are those of its upload."
    together = ui.caption("Both feet of one file move together. Only the side is this foot's own.")
    actions = [
        ui.small_button("Confirm the detected side", "confirm-side", hidden=not label.side_detected),
        ui.small_button("Swap left and right", "swap-sides", hidden=not label.side),
    ]
    parts = [html.Div(fields, className="columns"), ui.caption(origin), together if label.side else None]
    return ui.card("Whose is it?", *parts, beside=actions)


def _amputations(entry: Entry, draft: forms.Draft) -> html.Section:
    options: list[Any] = [{"value": name, "label": sentence_case(name)} for name in amputations.choices(entry)]
    amputated = dcc.Dropdown(options, list(entry.marks.amputated), multi=True, id=_id("amputated"), placeholder="None")
    help_words = "What remains is compared with the other foot at its true length. The rest is named as not compared."
    return ui.card("What does it show?", ui.field("Amputated", draft.keep(amputated), help_words))


def _signal(study: Study, entry: Entry, draft: forms.Draft) -> html.Section:
    marks = entry.marks
    layout = recordings.layout(study, entry.layout_key)
    sensors: list[Any] = [{"value": i, "label": name} for i, name in enumerate(layout.sensor_names())]
    faulty = dcc.Dropdown(sensors, list(marks.faulty), multi=True, id=_id("faulty"), placeholder="None")
    fields = [
        ui.field(
            "Faulty sensors",
            draft.keep(faulty),
            "A faulty sensor is ignored. If its region has no other, the recording cannot be analysed.",
        )
    ]
    if entry.kind != "thermogram":  # That has a card of its own.
        regions = ui.options(layout.sole_names)
        amputated = dcc.Dropdown(regions, list(marks.amputated), multi=True, id=_id("amputated"), placeholder="None")
        help_words = "An amputated region counts as bearing no load, and the recording is kept."
        fields.append(ui.field("Amputated regions", draft.keep(amputated), help_words))
    return ui.card(
        "What does it show?",
        *_bout_fields(entry, draft),
        html.Div(fields, className="columns"),
        className="" if entry.kind == "pressure" else "d-none",
    )


def layout(study: Study, query: Query) -> list[Any]:
    def content(entry: Entry) -> list[Any]:
        draft = forms.Draft(recording.correction_draft(entry.id))
        cards = [_identity(entry, draft), _signal(study, entry, draft)]
        if entry.kind == "thermogram":
            cards.append(_amputations(entry, draft))
        use = ui.switch(_id("use"), {"yes": "Use it", "no": "Exclude it"}, "no" if entry.marks.excluded else "yes")
        why = dbc.Input(id=_id("excluded"), value=entry.marks.excluded or "", maxlength=200)
        last = [
            ui.field("In analyses", draft.keep(use)),
            ui.field("Why it is excluded", draft.keep(why), className="wide"),
            recording.reason_field("correction-reason", draft.name),
            html.Div(dbc.Button("Save corrections", id="save-corrections"), className="field"),
        ]
        own = [
            one
            for one in corrections.log(study)
            if any((c.kind, c.key) == (corrections.RECORDING, str(entry.id)) for c in one.changes)
        ]
        return [
            ui.finding(None, "Corrections never change the file. Each is logged and can be undone."),
            *recording.doubts(entry, offer_correction=False),
            html.Div(cards, className="columns" if entry.is_of_feet else ""),
            ui.card(None, html.Div(last, className="toolbar"), draft.reminder("correct")),
            swap.card(study, entry),
            ui.card("Corrections to this recording", recording.log_table(own)),
            stored_file.card(study, entry),
        ]

    return recording.recording_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    swap.register(app, study)
    forms.watch(app, "correct", [_id(name) for name in _FIELDS])
    entry_and_reason = [State("recording", "value"), State("correction-reason", "value"), State("seen", "data")]

    @app.callback(
        Input("save-corrections", "n_clicks"),
        *entry_and_reason,
        *(State(_id(n), "value") for n in _FIELDS),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, entry_id: int, reason: str | None, seen: str, *values: Any) -> None:
        typed = {
            name: tidy(value) if isinstance(value, str) else value for name, value in zip(_FIELDS, values, strict=True)
        }
        excluded = typed.pop("use") == "no"
        if excluded and not typed["excluded"]:
            raise Refused("Say why the recording is excluded. The reason goes with every analysis that leaves it out.")
        texts = {activity: typed.pop(activity) or "" for activity in ACTIVITIES}
        limits = _typed_limits(correcting.require_entry(study, entry_id), texts)
        wanted = typed | limits
        wanted |= {
            "session": session_name(typed["session"] or ""),
            "trial": typed["trial"] or "",
            "side": None if typed["side"] == "unknown" else typed["side"],
            "date": forms.typed_date(typed["date"]),
            "time": _typed_time(typed["time"]),
            "footwear": (typed["footwear"] or "").lower() or None,
            "activity": None if typed["activity"] == _AS_FOUND else typed["activity"],
            "faulty": tuple(sorted(typed["faulty"] or ())),
            "amputated": tuple(sorted(typed["amputated"] or ())),
            "excluded": typed["excluded"] if excluded else None,
        }
        changed = correcting.correct_recording(study, entry_id, wanted, reason or "", seen)
        words = "Saved. Analyses that used this recording now show as out of date."
        draft = recording.correction_draft(entry_id)
        ui.refresh(words if changed else "Nothing was changed.", settled=[draft, recording.reason_draft(draft)])

    @app.callback(Input("swap-sides", "n_clicks"), *entry_and_reason, prevent_initial_call=True)
    @roles.staff
    def swap_sides(_clicks: int, entry_id: int, reason: str | None, seen: str) -> None:
        correcting.swap_sides(study, entry_id, reason or "", seen)
        ui.refresh(
            "Left and right were swapped.", settled=[recording.reason_draft(recording.correction_draft(entry_id))]
        )

    @app.callback(Input("confirm-side", "n_clicks"), *entry_and_reason, prevent_initial_call=True)
    @roles.staff
    def confirm(_clicks: int, entry_id: int, _reason: str | None, seen: str) -> None:
        correcting.confirm_side(study, entry_id, seen)
        ui.refresh("The side is confirmed.")
