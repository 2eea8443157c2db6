"""The card of Preprocessing that shows a recording's bouts and steps, where staff switch a step."""

from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, ctx, html, no_update

from plantar_dash.model.bouts import ACTIVITIES, LEAST_STANDING_S, LEAST_STEPS, Activity, Bout, time_spent_s
from plantar_dash.model.errors import Refused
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


def _numbered_step(study: Study, entry: Entry, number: float | None) -> tuple[float, str]:
    """A moment within the step, and what is said of it. The first step is number 1."""
    signal = recordings.signal(study, entry.id)
    steps = steps_of(signal, entry, recordings.layout(study, entry.layout_key)).all
    if number not in range(1, len(steps) + 1):
        raise Refused(f"Give a step's number, from 1 to {len(steps):,}." if steps else "This recording has no step.")
    step = steps[int(number or 0) - 1]
    moment_s = float(signal.time_s[step.middle])
    state = "counts" if step.counts else "is left out"
    return moment_s, f"Step {number:g}, at {moment_s:.1f} s, {state}. {step.reason or ''}".strip()


def _by_keyboard() -> html.Div:
    number = dbc.Input(id="step-number", type="number", min=1, step=1, size="sm")
    controls = [
        html.Label(["Step", number], className="view-choice"),
        ui.small_button("Count it", "count-step"),
        ui.small_button("Leave it out", "leave-step"),
        html.Span(id="step-state", role="status", className="caption"),
    ]
    return ui.for_staff(ui.quiet("Switch a step by its number", html.Div(controls, className="tools")))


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
        _by_keyboard() if time_spent_s(entry.bouts, "walking") else None,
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

    _register_keyboard(app, study)


def _register_keyboard(app: Dash, study: Study) -> None:
    @app.callback(
        Output("step-state", "children"),
        Input("step-number", "value"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def describe(number: float | None, entry_id: int) -> str:
        try:
            _, words = _numbered_step(study, correcting.require_entry(study, entry_id), number)
        except Refused as refusal:
            return str(refusal)
        return words

    @app.callback(
        Output("bouts", "figure", allow_duplicate=True),
        Output("bouts-summary", "children", allow_duplicate=True),
        Output("step-state", "children", allow_duplicate=True),
        Input("count-step", "n_clicks"),
        Input("leave-step", "n_clicks"),
        State("step-number", "value"),
        State("bouts", "relayoutData"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def switch_numbered(
        _count: int | None, _leave: int | None, number: float | None, change: dict[str, Any] | None, entry_id: int
    ) -> Any:
        moment_s, _ = _numbered_step(study, correcting.require_entry(study, entry_id), number)
        correcting.switch_step(study, entry_id, moment_s, counts=ctx.triggered_id == "count-step")
        entry = correcting.require_entry(study, entry_id)
        _, words = _numbered_step(study, entry, number)
        return *_view(study, entry, _zoom(change)), words
