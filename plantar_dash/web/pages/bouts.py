"""The card of Preprocessing that shows a recording's bouts and steps, where staff switch a step by a click."""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, html, no_update

from plantar_dash.model.bouts import ACTIVITIES, LEAST_STANDING_S, LEAST_STEPS, Activity, Bout, time_spent_s
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, duration
from plantar_dash.numerics.bouts import bouts_of
from plantar_dash.numerics.steps import Steps, steps_of
from plantar_dash.numerics.walking import total_load
from plantar_dash.pipeline import correcting
from plantar_dash.present import theme
from plantar_dash.present.bouts import bouts_figure
from plantar_dash.study import recordings
from plantar_dash.study.samples import Lost
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui

_TOO_SHORT = {"walking": f"under {LEAST_STEPS} steps", "standing": f"under {LEAST_STANDING_S:g} s"}


def _steps_words(steps: Steps) -> str:
    counted = sum(step.counts for step in steps.all)
    words = f"{counted:,} of {count(len(steps.all), 'step')} {'counts' if counted == 1 else 'count'}."
    if steps.used and not steps.are_mid_gait:
        words += " With no mid-gait step, the measures use the contacts that there are."
    if steps.why_no_peak:
        words += f" {steps.why_no_peak}"
    return words


def _part_words(entry: Entry, activity: Activity, bouts: Sequence[Bout], steps: Steps) -> str:
    own = [bout for bout in bouts if bout.kind == activity]
    words = f"{duration(time_spent_s(own, activity))} in {count(len(own), 'bout')}"
    if activity in [part.set.activity for part in entry.parts]:
        return f"{words}. {_steps_words(steps)}" if activity == "walking" else f"{words}."
    if entry.stated_activity:
        return f"{words}, not analysed, since staff have set the activity to {entry.stated_activity}."
    return f"{words}, not analysed ({_TOO_SHORT[activity]})."


def _view(study: Study, entry: Entry, zoom: tuple[float, float] | None = None) -> tuple[theme.Figure, list[html.Div]]:
    """The figure, and a line for each activity."""
    signal = recordings.signal(study, entry.id)
    bouts = bouts_of(signal, entry)
    steps = steps_of(signal, entry, recordings.layout(study, entry.layout_key))
    figure = bouts_figure(entry, signal.time_s, total_load(signal, entry.marks.faulty), bouts, steps, zoom)
    lines = [
        html.Div([html.B(f"{activity.capitalize()}: "), _part_words(entry, activity, bouts, steps)])
        for activity in ACTIVITIES
        if time_spent_s(bouts, activity)
    ]
    return figure, lines


def card(study: Study, entry: Entry) -> html.Section | None:
    """`entry` is the whole recording, not a part of it."""
    try:
        figure, lines = _view(study, entry)
    except Lost:  # The page's finding says so.
        return None
    hint = "Drag to zoom in, and double-click to zoom out."
    if time_spent_s(entry.bouts, "walking"):
        hint += " Point at a step's mark to see why it is left out."
        if roles.has("staff"):
            hint += " Click a mark to switch its step."
    correct = ui.go("Correct the bouts", ui.address("/preprocessing/correct", recording=entry.id), primary=False)
    return ui.card(
        "Bouts and steps",
        html.Div(lines, id="bouts-summary"),
        ui.graph(figure, "Total load over time, with the bouts and steps", "bouts", zoomable=True),
        ui.caption(hint),
        beside=correct,
    )


def _zoom(change: dict[str, Any] | None) -> tuple[float, float] | None:
    if change and "xaxis.range[0]" in change:
        return change["xaxis.range[0]"], change["xaxis.range[1]"]
    return None


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("bouts", "figure"),
        Input("bouts", "relayoutData"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def zoom(change: dict[str, Any] | None, entry_id: int) -> Any:
        if not any(name.startswith("xaxis.") for name in change or ()):
            return no_update
        figure, _ = _view(study, correcting.require_entry(study, entry_id), _zoom(change))
        return figure

    @app.callback(
        Output("bouts", "figure", allow_duplicate=True),
        Output("bouts-summary", "children"),
        Input("bouts", "clickData"),
        State("bouts", "relayoutData"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def switch(click: dict[str, Any] | None, change: dict[str, Any] | None, entry_id: int) -> Any:
        mark = click["points"][0].get("customdata") if click else None
        if not mark:
            return no_update, no_update
        moment_s, counted = mark
        correcting.switch_step(study, entry_id, float(moment_s), counts=not counted)
        ui.tell("The step is now left out." if counted else "The step now counts.")
        return _view(study, correcting.require_entry(study, entry_id), _zoom(change))
