"""How the clusters of sway differ, and how any two slots are warped onto each other."""

from typing import Any

from dash import html

from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.figures.patterns import warping
from plantar_dash.analyses.sway.finding import Slotting, Sway, SwayRun, slot_values
from plantar_dash.analyses.sway.method.dtw import warping_path
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.model.errors import Refused
from plantar_dash.present import theme
from plantar_dash.present.document import Picture, Section
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/differences"


def _chosen_slot(result: Sway, run: SwayRun, query: Query, name: str, usual: int) -> int:
    """The slot that the address names by trial and start."""
    slotting = result.slotting(run)
    trial = controls.whole_number(query, name)
    if trial is None or trial not in slotting.trials:
        trial = slotting.trials[usual]
    slots = _slots_by_start(slotting, trial)
    start = query.get(f"{name}-start", "")
    if start in slots:
        return slots[start]
    return usual if usual in slots.values() else min(slots.values())


def _slots_by_start(slotting: Slotting, trial: int) -> dict[str, int]:
    return {f"{slotting.starts_s[slot]:g}": slot for slot, owner in enumerate(slotting.trials) if owner == trial}


def _slot_controls(result: Sway, run: SwayRun, name: str, slot: int) -> list[html.Label]:
    slotting = result.slotting(run)
    names = about.trial_names(result)
    trials = {}
    for number in dict.fromkeys(slotting.trials):
        trials[str(number)] = f"{result.trials[number].entry.label.participant}, {names[number]}"
    trial = slotting.trials[slot]
    starts = {}
    for start, other in _slots_by_start(slotting, trial).items():
        starts[start] = f"{start} s (pattern {run.labels[other] + 1})"
    return [
        ui.view_choice(name, name.capitalize(), trials, str(trial)),
        ui.view_choice(f"{name}-start", "from", starts, f"{slotting.starts_s[slot]:g}"),
    ]


def _colours(first_label: int, second_label: int) -> tuple[str, str]:
    """Each slot has its pattern's colour, unless they share one."""
    first = theme.profile_colour(first_label + 1)
    if second_label == first_label:
        return first, theme.INK
    return first, theme.profile_colour(second_label + 1)


def _warping(study: Study, query: Query, result: Sway, run: SwayRun) -> html.Section:
    title = "Two slots, warped onto each other"
    first = _chosen_slot(result, run, query, "first", usual=run.medoids[0])
    second = _chosen_slot(result, run, query, "second", usual=run.medoids[1])
    choices = [*_slot_controls(result, run, "first", first), *_slot_controls(result, run, "second", second)]
    tools = html.Div(choices, className="tools mb-2")
    try:
        first_values = slot_values(study, result, run, first)
        second_values = slot_values(study, result, run, second)
    except Refused as refusal:
        return ui.card(title, tools, ui.notice(str(refusal)))

    distance, path = warping_path(first_values, second_values)
    colours = _colours(run.labels[first], run.labels[second])
    pictures = []
    for variable in about.chosen_variables(result, query)[:2]:
        pair = first_values[:, variable], second_values[:, variable]
        figure = warping(pair, path, slot_s=run.slot_s, title=result.unit, colours=colours)
        pictures.append(Picture(figure, title=result.variables[variable]))
    note = f"Grey lines join matched moments; one matching serves all variables. The DTW distance is {distance:.4g}."
    section = Section(title, pictures=[pictures], notes=[note])
    return ui.card(title, tools, *sections.content(section))


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Sway, run: SwayRun) -> list[Any]:
        return [
            ui.finding(about.differences_words(result, run), about.DESCRIPTIVE),
            sections.card(about.boxes_section(result, run, query), frame.part_choice(result, query)),
            _warping(study, query, result, run),
            sections.card(about.post_hoc_section(result, run)),
        ]

    return frame.sway_page(study, query, PATH, content)
