"""How the clusters of sway differ, and how any two slots are warped onto each other."""

from typing import Any

from dash import html

from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.figures.patterns import warping
from plantar_dash.analyses.sway.finding import Run, Sway, slot_values
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.model.errors import Refused
from plantar_dash.present import theme
from plantar_dash.present.document import Picture, Section
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/differences"


def _chosen_slot(result: Sway, run: Run, query: Query, name: str, usual: int) -> tuple[int, list[Any]]:
    """The slot that the address names by trial and start, and the controls for both."""
    slotting, trial = result.slotting(run), controls.whole_number(query, name)
    trial = trial if trial is not None and trial in slotting.trials else slotting.trials[usual]
    slots = {f"{slotting.starts_s[i]:g}": i for i, owner in enumerate(slotting.trials) if owner == trial}
    slot = slots.get(query.get(f"{name}-start", ""), usual if usual in slots.values() else min(slots.values()))
    names = about.trial_names(result)
    trials = {str(i): f"{result.trials[i].entry.label.participant}, {names[i]}" for i in dict.fromkeys(slotting.trials)}
    starts = {start: f"{start} s (pattern {run.labels[i] + 1})" for start, i in slots.items()}
    return slot, [
        ui.view_choice(name, name.capitalize(), trials, str(trial)),
        ui.view_choice(f"{name}-start", "from", starts, f"{slotting.starts_s[slot]:g}"),
    ]


def _warping(study: Study, query: Query, result: Sway, run: Run) -> html.Section:
    from plantar_dash.analyses.sway.method.dtw import warping_path

    title, parts = "Two slots, warped onto each other", about.parts_of(result)
    chosen = [_chosen_slot(result, run, query, *pair) for pair in zip(("first", "second"), run.medoids, strict=False)]
    tools = html.Div([control for _, own in chosen for control in own], className="tools mb-2")
    try:
        pair = [slot_values(study, result, run, slot) for slot, _ in chosen]
    except Refused as refusal:
        return ui.card(title, tools, ui.notice(str(refusal)))
    (distance, path), numbers = warping_path(*pair), [run.labels[slot] + 1 for slot, _ in chosen]
    colours = [
        theme.profile_colour(numbers[0]),
        theme.INK if len(set(numbers)) == 1 else theme.profile_colour(numbers[1]),
    ]
    pictures = [
        Picture(warping([one[:, i] for one in pair], path, run.slot_s, result.unit, colours), result.variables[i])
        for i in parts.get(query.get("part", ""), next(iter(parts.values())))[:2]
    ]
    note = f"Grey lines join matched moments; one matching serves all variables. The DTW distance is {distance:.4g}."
    return ui.card(title, tools, *sections.content(Section(title, pictures=[pictures], notes=[note])))


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Sway, run: Run) -> list[Any]:
        return [
            ui.finding(about.differences_words(result, run), about.DESCRIPTIVE),
            sections.card(about.boxes_section(result, run, query), frame.part_choice(result, query)),
            _warping(study, query, result, run),
            sections.card(about.post_hoc_section(result, run)),
        ]

    return frame.sway_page(study, query, PATH, content)
