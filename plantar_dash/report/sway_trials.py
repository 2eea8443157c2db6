"""What is said of single sway trials, and the details by which trials are compared."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from plantar_dash.analysis.sway.measures import Measures, sway_measures
from plantar_dash.analysis.sway.trial import Trial
from plantar_dash.figures.sway_trial import reach_cm, sway_path, sway_traces
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.report.document import Fact, Picture, Section
from plantar_dash.report.table import Table, numbers_or_texts
from plantar_dash.study import trials
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import reason_left_out
from plantar_dash.workflows.roster import Member
from plantar_dash.workflows.sway import Sway, stored_trial

CONDITION, MEASURES = "Condition", ["Area (cm²)", "Velocity (cm/s)", "Mean frequency (Hz)"]
_MOST_TRIALS = 24
_DEFINITION = "The ellipse holds 95% of the positions to be expected. Velocity is the path's length over its time."


def is_days(heading: str) -> bool:
    return bool(re.match(r"days?(\b|_|after|since)", heading, re.IGNORECASE))


def _is_word(text: str) -> bool:
    return len(text) <= 14 and not re.search(r"\d", text)


def trial_words(entry: Entry, details: dict[str, str]) -> str:
    """Its day and conditions where a sheet gives them, and else its label."""
    days = [f"day {text}" for heading, text in details.items() if is_days(heading)]
    said = ", ".join([*days[:1], *[text for text in details.values() if _is_word(text)][:2]])
    return said or ", ".join(filter(None, (entry.label.date or f"session {entry.label.session}", entry.label.trial)))


def in_order(entry: Entry, details: dict[str, str]) -> tuple[Any, ...]:
    days = numbers_or_texts([next((text for heading, text in details.items() if is_days(heading)), None)])[0]
    return days if isinstance(days, float) else 0, entry.label.time_order, entry.file


def measure_cells(found: Measures) -> list[float]:
    return [float(f"{value:.3g}") for value in (found.area_cm2, found.velocity_cm_s, found.mean_frequency_hz)]


def detail_columns(result: Sway) -> dict[str, list[Any]]:
    """Every detail that differs between trials, with one value per trial. The most telling come first."""
    people = [result.people[trial.entry.label.key] for trial in result.trials]
    own = dict.fromkeys(heading for trial in result.trials for heading in trial.details)
    texts = {heading: [trial.details.get(heading) for trial in result.trials] for heading in own}
    worded = [v for v in texts.values() if 2 <= len(set(v) - {None}) <= 4 and all(map(_is_word, filter(None, v)))][:2]
    texts = {h: [p.other.get(h) for p in people] for h in dict.fromkeys(h for p in people for h in p.other)} | texts
    columns: dict[str, list[Any]] = {"Group": [person.group for person in people]}
    columns |= {heading: values for heading, values in texts.items() if "group" in heading.casefold()}
    columns[CONDITION] = [", ".join(filter(None, parts)) or None for parts in zip(*worded, strict=True)]
    columns |= {"Sex": [person.sex for person in people], "Age (years)": [person.age_years for person in people]}
    columns |= {heading: numbers_or_texts(values) for heading, values in texts.items() if heading not in columns}
    return {heading: values for heading, values in columns.items() if len(set(values) - {None}) > 1}


def trials_of(study: Study, member: Member) -> list[tuple[Entry, str, Trial]]:
    """The latest that can be analysed, in order, each with its words."""
    usable = [entry for entry in member.of_kind("sway") if not reason_left_out(entry)]
    details, found = trials.details(study, usable), []
    for entry in sorted(usable, key=lambda entry: in_order(entry, details.get(entry.id, {})))[-_MOST_TRIALS:]:
        with suppress(Refused):
            sway_measures(trial := stored_trial(study, entry))
            found.append((entry, trial_words(entry, details.get(entry.id, {})), trial))
    return found


def _measure_words(trial: Trial) -> list[str]:
    """Three figures each, so that 6.00 does not read as a rougher number than 7.16."""
    return [
        f"{value:#.3g}".rstrip(".") if value < 1000 else f"{value:.0f}" for value in measure_cells(sway_measures(trial))
    ]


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


def paths_section(own: Sequence[tuple[Entry, str, Trial]], title: str) -> Section:
    """The latest four paths on one scale, and every trial's measures."""
    reach = max(reach_cm(trial) for *_, trial in own[-4:])
    pictures = [Picture(sway_path(trial, reach, 230), words, f"The {trial.path_of}") for _, words, trial in own[-4:]]
    return Section(
        title, pictures=[pictures], table=measures_table(own), notes=["The paths share one scale.", _DEFINITION]
    )


def section(study: Study, member: Member) -> Section | None:
    own = trials_of(study, member)
    return paths_section(own, "Sway in quiet standing") if own else None
