"""What is said of single sway trials, and the details by which trials are compared."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from typing import Any

from plantar_dash.analyses.sway.conditions import is_word
from plantar_dash.analyses.sway.figures.trial import reach_cm, sway_path, sway_traces
from plantar_dash.analyses.sway.finding import MeasuredSet, stored_trial
from plantar_dash.analyses.sway.method.measures import sway_measures
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.standing.trial import Trial
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import Member
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.table import Table, numbers_or_texts
from plantar_dash.study import trials
from plantar_dash.study.store import Study

CONDITION, MEASURES = "Condition", ["Area (cm²)", "Velocity (cm/s)", "Mean frequency (Hz)"]
_MOST_TRIALS = 24
_PATHS_IN_A_ROW = 4
_DEFINITION = "The ellipse holds 95% of the positions to be expected. Velocity is the path's length over its time."


def is_days(heading: str) -> bool:
    return bool(re.match(r"days?(\b|_|after|since)", heading, re.IGNORECASE))


def _trial_words(entry: Entry, details: dict[str, str]) -> str:
    """Its day and conditions where a sheet gives them, and else its label."""
    days = [f"day {text}" for heading, text in details.items() if is_days(heading)]
    said = ", ".join([*days[:1], *[text for text in details.values() if is_word(text)][:3]])
    return said or ", ".join(filter(None, (entry.label.date or f"session {entry.label.session}", entry.label.trial)))


def in_order(entry: Entry, details: dict[str, str]) -> tuple[Any, ...]:
    days = numbers_or_texts([next((text for heading, text in details.items() if is_days(heading)), None)])[0]
    return days if isinstance(days, float) else 0, entry.label.time_order, entry.file


def trial_names(trials: Sequence[tuple[Entry, dict[str, str]]]) -> list[str]:
    """From each trial's entry and details. No two trials of one person get the same name."""
    names = [_trial_words(entry, details) for entry, details in trials]
    labels = [entry.label for entry, _ in trials]

    def namesakes() -> list[list[int]]:
        alike = defaultdict(list)
        for number in sorted(range(len(trials)), key=lambda number: in_order(*trials[number])):
            alike[labels[number].key, names[number]].append(number)
        return [numbers for numbers in alike.values() if len(numbers) > 1]

    for numbers in namesakes():
        visits = [labels[number].occasion.removeprefix("undated, ") for number in numbers]
        if len(set(visits)) > 1:
            for number, visit in zip(numbers, visits, strict=True):
                names[number] += f", {visit}"
    for numbers in namesakes():
        for place, number in enumerate(numbers, 1):
            names[number] += f" ({place} of {len(numbers)})"
    return names


def three_figures(value: float) -> str:
    """So that 6.00 does not read as a rougher number than 7.16."""
    return f"{value:#.3g}".rstrip(".") if abs(value) < 999.5 else f"{value:.0f}"


def detail_columns(result: MeasuredSet) -> dict[str, list[Any]]:
    """Every detail that differs between trials, with one value per trial. The most telling come first."""
    people = [result.people[trial.entry.label.key] for trial in result.trials]
    own = dict.fromkeys(heading for trial in result.trials for heading in trial.details)
    texts = {heading: [trial.details.get(heading) for trial in result.trials] for heading in own}
    worded = [v for v in texts.values() if 2 <= len(set(v) - {None}) <= 4 and all(map(is_word, filter(None, v)))][:2]
    texts = {h: [p.other.get(h) for p in people] for h in dict.fromkeys(h for p in people for h in p.other)} | texts
    columns: dict[str, list[Any]] = {"Group": [person.group for person in people]}
    columns |= {heading: values for heading, values in texts.items() if "group" in heading.casefold()}
    columns[CONDITION] = [", ".join(filter(None, parts)) or None for parts in zip(*worded, strict=True)]
    columns |= {"Sex": [person.sex for person in people], "Age (years)": [person.age_years for person in people]}
    columns |= {heading: numbers_or_texts(values) for heading, values in texts.items() if heading not in columns}
    return {heading: values for heading, values in columns.items() if len(set(values) - {None}) > 1}


def trials_of(study: Study, member: Member) -> list[tuple[Entry, str, Trial]]:
    """All that can be analysed, in order, each with its name."""
    usable = [entry for entry in member.of_kind("sway") if not reason_left_out(entry)]
    details = trials.details(study, usable)
    usable.sort(key=lambda entry: in_order(entry, details[entry.id]))
    names = trial_names([(entry, details[entry.id]) for entry in usable])
    found = []
    for entry, name in zip(usable, names, strict=True):
        with suppress(Refused):
            trial = stored_trial(study, entry)
            sway_measures(trial)
            found.append((entry, name, trial))
    return found


def _measure_words(trial: Trial) -> list[str]:
    return [three_figures(value) for value in astuple(sway_measures(trial))]


def measures_table(own: Sequence[tuple[Entry, str, Trial]]) -> Table:
    return Table(["Trial", *MEASURES], [[words, *_measure_words(trial)] for _, words, trial in own])


def trial_section(trial: Trial, words: str) -> Section:
    reach = reach_cm(trial)
    return Section(
        f"The {trial.path_of}: {words}",
        facts=[Fact(value, name) for value, name in zip(_measure_words(trial), MEASURES, strict=True)],
        pictures=[
            [Picture(sway_path(trial, reach), "The path, from above"), Picture(sway_traces(trial, reach), "Over time")]
        ],
        notes=[_DEFINITION, *trial.notes],
    )


def _paths_section(own: Sequence[tuple[Entry, str, Trial]], title: str, most_paths: int, most_rows: int) -> Section:
    """The latest paths on one scale, and the latest trials' measures."""
    drawn = own[-most_paths:]
    reach = max(reach_cm(trial) for *_, trial in drawn)
    pictures = [Picture(sway_path(trial, reach, 230), words, f"The {trial.path_of}") for _, words, trial in drawn]
    rows = [pictures[start : start + _PATHS_IN_A_ROW] for start in range(0, len(pictures), _PATHS_IN_A_ROW)]
    notes = ["The paths share one scale.", _DEFINITION]
    if len(own) > most_rows:
        notes.insert(0, f"The table lists the latest {most_rows}.")
    if len(own) > most_paths:
        notes.insert(0, f"The latest {most_paths} of {len(own)} trials are drawn.")
    return Section(title, pictures=rows, table=measures_table(own[-most_rows:]), notes=notes)


def all_trials_section(own: Sequence[tuple[Entry, str, Trial]]) -> Section:
    return _paths_section(own, "All trials", most_paths=_MOST_TRIALS, most_rows=len(own))


def section(study: Study, member: Member) -> Section | None:
    """Short, since it shares the participant's page and report with the other analyses."""
    own = trials_of(study, member)
    if not own:
        return None
    return _paths_section(own, "Sway in quiet standing", most_paths=_PATHS_IN_A_ROW, most_rows=_MOST_TRIALS)
