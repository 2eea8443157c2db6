"""What the forms for columns and markers share: the card that shows the result before it is saved, and saving."""

from collections.abc import Callable
from typing import Any

import dash_bootstrap_components as dbc
from dash import ctx, html

from plantar_dash.model.bouts import ACTIVITIES, time_spent_s
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.numerics.walking import total_load
from plantar_dash.pipeline.mapping import HeldTable, read_with, try_mapping
from plantar_dash.pipeline.previewing import FootPreview, Preview, preview_of, rate_hz
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.present.bouts import bouts_figure
from plantar_dash.present.foot import foot_map
from plantar_dash.present.preview import body_figure, roll_figure
from plantar_dash.readers.source import Contents
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, jobs, ui

_HEIGHT_PX = 210


def cautions(held: HeldTable) -> list[str]:
    """Why a form's headings and values may look other than in the file."""
    words = ["Values that could identify somebody show only their shape, with # for a digit and x for a letter."]
    if held.is_alphabet_in_doubt:
        words.append("The file does not state its alphabet, so a heading's letters may be wrong. No number changes.")
    return words


def card(form: str, first: Outcome, save_id: str) -> html.Section:
    """A callback fills `FORM-preview`, also when `FORM-show` is pressed. Saving comes after looking."""
    shown = html.Div(ui.caption("Reading the file…"), id=f"{form}-preview", className="preview")
    save_words = "Save and read again" if first.status == "imported" else "Save and import"
    buttons = [ui.small_button("Update", f"{form}-show"), dbc.Button(save_words, id=save_id)]
    return ui.card("What you would get", shown, beside=buttons)


def save(study: Study, outcome_id: int, answer: str) -> None:
    try_mapping(study, outcome_id, answer)
    jobs.launch(study, "import", ImportRequest(None, outcome_id, answer))
    addresses.navigate("/upload")


def _length(seconds: float) -> str:
    """Also of the absurd lengths that a wrong unit gives."""
    if seconds >= 7200:
        return f"{seconds / 3600:,.1f} hours"
    return duration(seconds) if seconds >= 10 else f"{seconds:.2g} s"


def _timing(entry: Entry) -> str:
    return f"{_length(entry.duration_s)} at {float(f'{rate_hz(entry):.3g}'):,g} samples a second"


def _foot_title(foot: FootPreview) -> str:
    side = foot.entry.label.side
    return f"{side.capitalize()} foot: " if side else "A foot of unknown side: "


def _foot_words(foot: FootPreview) -> str:
    spent_s = {activity: time_spent_s(foot.entry.bouts, activity) for activity in ACTIVITIES}
    done = [f"{_length(seconds)} of {activity}" for activity, seconds in spent_s.items() if seconds]
    steps = count(len(foot.steps.all), "step") if foot.steps.all else "no steps"
    place = foot.recording.layout.clinical_names[int(foot.peaks.argmax())]
    peak = f"{foot.peaks.max():,.0f} {foot.entry.unit or 'raw units'}"
    return f"{_timing(foot.entry)}. Found {listing([*done, steps])}. Highest: {peak} ({place})."


def _foot_figures(foot: FootPreview) -> html.Div:
    entry = foot.entry
    signal = foot.recording.signal
    sole = foot_map(foot.recording.layout, foot.peaks / (foot.peaks.max() or 1), entry.label.side, _HEIGHT_PX)
    load = bouts_figure(entry, signal.time_s, total_load(signal), entry.bouts, foot.steps)
    figures = [
        ui.graph(sole, "Each region's highest value on the foot"),
        ui.graph(load, "Total load over time, with the bouts and steps", zoomable=True),
    ]
    if foot.roll:
        figures.append(ui.graph(roll_figure(foot.roll, _HEIGHT_PX), "The heel's and the forefoot's load in a step"))
    return html.Div(figures, className="preview-figures")


def _parts(preview: Preview) -> list[Any]:
    """It names nobody, since a column that was taken for the IDs may hold names."""
    said = [html.P([html.B(_foot_title(foot)), _foot_words(foot)]) for foot in preview.feet]
    figures = [_foot_figures(foot) for foot in preview.feet[:1]]
    if body := preview.body:
        said.append(html.P([html.B("The body: "), f"{_timing(body.entry)}, {body.entry.set.device}."]))
        figures.append(ui.graph(body_figure(body.places_cm), "The body from behind and from the right"))
    notes = list(preview.notes)
    if preview.feet:
        notes.append("The foot is darkest where the highest value was measured.")
    if len(preview.feet) > 1:
        notes.append(f"The figures are of the {preview.feet[0].entry.label.side or 'first'} foot.")
    if len(preview.entries) > len(said):
        people = {entry.label.key for entry in preview.entries}
        in_all = count(len(preview.entries), "recording")
        notes.append(f"In all, the file gives {in_all} of {count(len(people), 'person')}.")
    doubts = [ui.notice(doubt, "warning") for doubt in preview.doubts]
    return [html.Div([*said, *doubts], role="status"), *figures, ui.caption(" ".join(notes))]


def _recordings(contents: Contents) -> list[Any]:
    return _parts(preview_of(contents))


def content(
    study: Study, outcome_id: int, answer: Callable[[], str], shown: Callable[[Contents], list[Any]] = _recordings
) -> Any:
    """`answer` makes the mapping from the form, and refuses one that is not complete."""
    try:
        is_asked_for = str(ctx.triggered_id).endswith("-show")
        contents = read_with(study, outcome_id, answer(), only_if_quick=not is_asked_for)
        if contents is None:
            return ui.caption("This file is large, so it is not read at every change. Press Update to see the result.")
        return shown(contents)
    except NeedsInput as doubt:
        return ui.notice(f"The result depends on one more question, which follows when you save: {doubt}")
    except Refused as refusal:
        return ui.notice(f"Nothing to show yet. {refusal}")
