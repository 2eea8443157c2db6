"""What is said of single sway trials, and the details by which trials are compared."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any, TypeAlias

from plantar_dash.analyses.sway.conditions import is_word
from plantar_dash.analyses.sway.figures.trial import reach_cm, sway_path, sway_traces
from plantar_dash.analyses.sway.finding import MeasuredSet, stored_trial
from plantar_dash.analyses.sway.method.measures import sway_measures
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.standing.trial import PreparedTrial
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.roster import Member
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.table import Table, numbers_or_texts
from plantar_dash.study import trials
from plantar_dash.study.store import Study

CONDITION = "Condition"
MEASURES = ["Area (cm²)", "Velocity (cm/s)", "Mean frequency (Hz)"]
_MOST_TRIALS = 24
_PATHS_IN_A_ROW = 4
_DEFINITION = "The ellipse holds 95% of the positions to be expected. Velocity is the path's length over its time."

# A detail's value for one trial. None is not recorded.
Detail: TypeAlias = str | float | None


@dataclass(frozen=True, eq=False)
class NamedTrial:
    entry: Entry
    name: str
    trial: PreparedTrial


def is_days(heading: str) -> bool:
    return bool(re.match(r"days?(\b|_|after|since)", heading, re.IGNORECASE))


def _day(details: dict[str, str]) -> str | None:
    return next((text for heading, text in details.items() if is_days(heading)), None)


def _trial_words(entry: Entry, details: dict[str, str]) -> str:
    """Its day and conditions where a sheet gives them, and else its label."""
    words = [text for text in details.values() if is_word(text)][:3]
    day = _day(details)
    if day is not None:
        words.insert(0, f"day {day}")
    if from_sheet := ", ".join(words):
        return from_sheet
    label = entry.label
    occasion = label.date or f"session {label.session}"
    return f"{occasion}, {label.trial}" if label.trial else occasion


def in_order(entry: Entry, details: dict[str, str]) -> tuple[float, tuple[Any, ...], str]:
    (day,) = numbers_or_texts([_day(details)])
    if not isinstance(day, float):
        day = 0
    return day, entry.label.time_order, entry.file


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


def _by_heading(records: Sequence[Mapping[str, str]]) -> dict[str, list[str | None]]:
    headings = dict.fromkeys(heading for record in records for heading in record)
    return {heading: [record.get(heading) for record in records] for heading in headings}


def _is_few_words(texts: list[str | None]) -> bool:
    distinct = {text for text in texts if text is not None}
    return 2 <= len(distinct) <= 4 and all(is_word(text) for text in distinct)


def _joined_conditions(of_trials: dict[str, list[str | None]]) -> list[str | None]:
    """Such as "Closed, Foam": the first two columns that hold only a few words."""
    worded = [texts for texts in of_trials.values() if _is_few_words(texts)][:2]
    joined = []
    for parts in zip(*worded, strict=True):
        stated = [part for part in parts if part]
        joined.append(", ".join(stated) or None)
    return joined


def detail_columns(result: MeasuredSet) -> dict[str, Sequence[Detail]]:
    """Every detail that differs between trials, with one value per trial. The most telling come first."""
    people = [result.people[trial.entry.label.key] for trial in result.trials]
    of_trials = _by_heading([trial.details for trial in result.trials])
    of_people = _by_heading([person.other for person in people])
    texts = of_people | of_trials

    columns: dict[str, Sequence[Detail]] = {"Group": [person.group for person in people]}
    for heading, values in texts.items():
        if "group" in heading.casefold():
            columns[heading] = values
    columns[CONDITION] = _joined_conditions(of_trials)
    columns["Sex"] = [person.sex for person in people]
    columns["Age (years)"] = [person.age_years for person in people]
    for heading, values in texts.items():
        if heading not in columns:
            columns[heading] = numbers_or_texts(values)
    return {heading: values for heading, values in columns.items() if len(set(values) - {None}) > 1}


def trials_of(study: Study, member: Member) -> list[NamedTrial]:
    """All that can be analysed, in order, each with its name."""
    usable = [entry for entry in member.of_kind("sway") if not reason_left_out(entry)]
    details = trials.details(study, usable)
    usable.sort(key=lambda entry: in_order(entry, details[entry.id]))
    names = trial_names([(entry, details[entry.id]) for entry in usable])
    found = []
    for entry, name in zip(usable, names, strict=True):
        with suppress(Refused):
            trial = stored_trial(study, entry)
            sway_measures(trial)  # Refuses a trial that cannot be measured.
            found.append(NamedTrial(entry, name, trial))
    return found


def measure_words(trial: PreparedTrial) -> list[str]:
    return [three_figures(value) for value in astuple(sway_measures(trial))]


def measures_table(own: Sequence[NamedTrial]) -> Table:
    return Table(["Trial", *MEASURES], [[one.name, *measure_words(one.trial)] for one in own])


def trial_section(named: NamedTrial) -> Section:
    trial = named.trial
    reach = reach_cm(trial)
    path = Picture(sway_path(trial, reach), title="The path, from above")
    traces = Picture(sway_traces(trial, reach), title="Over time")
    return Section(
        f"The {trial.path_of}: {named.name}",
        facts=[Fact(value, name) for value, name in zip(measure_words(trial), MEASURES, strict=True)],
        pictures=[[path, traces]],
        notes=[_DEFINITION, *trial.notes],
    )


def _paths_section(own: Sequence[NamedTrial], title: str, most_paths: int, most_rows: int) -> Section:
    """The latest paths on one scale, and the latest trials' measures."""
    drawn = own[-most_paths:]
    reach = max(reach_cm(one.trial) for one in drawn)
    pictures = []
    for one in drawn:
        figure = sway_path(one.trial, reach, height=230)
        pictures.append(Picture(figure, title=one.name, caption=f"The {one.trial.path_of}"))
    rows = [pictures[start : start + _PATHS_IN_A_ROW] for start in range(0, len(pictures), _PATHS_IN_A_ROW)]
    notes = ["The paths share one scale.", _DEFINITION]
    if len(own) > most_rows:
        notes.insert(0, f"The table lists the latest {most_rows}.")
    if len(own) > most_paths:
        notes.insert(0, f"The latest {most_paths} of {len(own)} trials are drawn.")
    return Section(title, pictures=rows, table=measures_table(own[-most_rows:]), notes=notes)


def all_trials_section(own: Sequence[NamedTrial]) -> Section:
    return _paths_section(own, "All trials", most_paths=_MOST_TRIALS, most_rows=len(own))


def section(study: Study, member: Member) -> Section | None:
    """Short, since it shares the participant's page and report with the other analyses."""
    own = trials_of(study, member)
    if not own:
        return None
    return _paths_section(own, "Sway in quiet standing", most_paths=_PATHS_IN_A_ROW, most_rows=_MOST_TRIALS)
