"""What is said of clustered sway, on a page, in a report and on the command line."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any, TypeVar

import numpy as np

from plantar_dash.analyses.sway.conditions import by_condition
from plantar_dash.analyses.sway.documents import conditions
from plantar_dash.analyses.sway.documents import trials as sway_trials
from plantar_dash.analyses.sway.documents.trials import Detail
from plantar_dash.analyses.sway.figures import patterns as figures
from plantar_dash.analyses.sway.finding import Sway, SwayRun
from plantar_dash.analyses.sway.method.differences import PostHoc
from plantar_dash.analyses.sway.method.slots import AMPLITUDE, FREQUENCY
from plantar_dash.model.wording import count, listing, natural_order, sentence_case
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.table import Cell, Table

CENTROIDS = {"pam": "DTW-PAM", "dba": "DTW-DBA"}
INDICES = ("Calinski-Harabasz (high is good)", "Davies-Bouldin (low is good)", "Dunn (high is good)")
FEATURES = ("Amplitude", "SD", "Frequency")
DESCRIPTIVE = "This only describes: slots of one person are related, and the patterns came from the same data."
_TOO_FEW = "No pattern has enough people to be drawn."
_DIRECTIONS = {"ML": "Side to side", "AP": "Front to back"}
_MOST_PEOPLE = 60
_MOST_VISITS = 6
_MOST_VALUES = 8
_STEADY_SHARE = 0.8

Value = TypeVar("Value")


def run_words(run: SwayRun) -> str:
    return f"{CENTROIDS[run.centroid]}, {run.slot_s:g} s, K = {run.k}"


def plain_run_words(result: Sway, run: SwayRun) -> str:
    """It names the slot length and the method only where the analysis has several."""
    words = count(run.k, "pattern")
    if len({one.slot_s for one in result.runs}) > 1:
        words += f", slots of {run.slot_s:g} s"
    if len({one.centroid for one in result.runs}) > 1:
        words += f" ({CENTROIDS[run.centroid]})"
    return words


def run_name(run: SwayRun) -> str:
    """For addresses. It means the same in any analysis that has such a run."""
    return f"{run.centroid}-{run.slot_s:g}s-k{run.k}"


def chosen_run(result: Sway, view: Mapping[str, str]) -> SwayRun:
    return next((run for run in result.runs if run_name(run) == view.get("run")), result.runs[result.best])


def settings_words(result: Sway) -> str:
    method = result.request.method
    slots = listing(f"{seconds:g}" for seconds in method.slots_s)
    centroids = listing(CENTROIDS[centroid] for centroid in method.centroids)
    return sentence_case(f"{result.set} · slots of {slots} s at {method.rate_hz} Hz · {centroids} · seed {method.seed}")


def headline(result: Sway, run: SwayRun) -> str:
    trials = count(len(result.trials), "synthetic trial" if result.set.synthetic else "trial")
    return f"{count(run.k, 'sway pattern')} in {trials} of {count(len(result.people), 'person')}."


def slots_of_trials(result: Sway, run: SwayRun) -> dict[int, list[int]]:
    labels = defaultdict(list)
    for trial, label in zip(result.slotting(run).trials, run.labels, strict=True):
        labels[trial].append(label)
    return labels


def steadiness(result: Sway, run: SwayRun) -> str:
    in_commonest = sum(max(Counter(own).values()) for own in slots_of_trials(result, run).values())
    share = in_commonest / len(run.labels)
    verdict = (
        "A pattern lasts through a trial"
        if share >= _STEADY_SHARE
        else "Patterns are passing states, not kinds of people"
    )
    slots = f"{len(run.labels):,} stretches of {run.slot_s:g} s (slots)"
    words = f"{verdict}: {share:.0%} of the {slots} are in their trial's commonest pattern."
    if dropped := result.slotting(run).dropped:
        words += f" {count(dropped, 'slot')} with a long gap left out."
    return words


def parts_of(result: Sway) -> dict[str, list[int]]:
    """Each point of the body with its variables: side to side, front to back, and any vertical."""
    parts = defaultdict(list)
    for index, name in enumerate(result.variables):
        parts[name.rpartition(" ")[0] or name].append(index)
    return parts


def chosen_part(result: Sway, options: Mapping[str, str]) -> str:
    parts = parts_of(result)
    chosen = options.get("part", "")
    return chosen if chosen in parts else next(iter(parts))


def chosen_variables(result: Sway, options: Mapping[str, str]) -> list[int]:
    return parts_of(result)[chosen_part(result, options)]


def _owners(result: Sway, run: SwayRun) -> list[str]:
    """Whose each slot is."""
    return [result.trials[trial].entry.label.key for trial in result.slotting(run).trials]


def _drawn_labels(result: Sway, run: SwayRun, least_people: int) -> list[int]:
    return sorted(_common(run.labels, _owners(result, run), least_people))


def centres_section(result: Sway, run: SwayRun, options: Mapping[str, str], least_people: int = 1) -> Section:
    title = "What each pattern looks like"
    drawn = _drawn_labels(result, run, least_people)
    if not drawn:
        return Section(title, [_TOO_FEW])
    shown = chosen_variables(result, options)[:2]
    span = float(np.ptp(run.centres[drawn][:, :, shown], axis=(0, 1)).max()) or 1
    pictures = []
    for variable in shown:
        centres = {label + 1: run.centres[label, :, variable] for label in drawn}
        figure = figures.centre_curves(centres, run.slot_s, result.unit, span)
        name = result.variables[variable]
        pictures.append(Picture(figure, name, _DIRECTIONS.get(name.rpartition(" ")[2], "")))
    what = "its most typical slot" if run.centroid == "pam" else "the average of its slots, aligned in time"
    note = f"Each pattern is drawn by {what}."
    slot = f"A slot is {run.slot_s:g} s of a trial."
    names = "; ".join(f"{number} {name}" for number, name in enumerate(run.names, 1))
    return Section(title, [f"{names}."], pictures=[pictures], notes=[slot, note])


def _is_categorical(values: Sequence[Detail]) -> bool:
    is_numeric = any(isinstance(value, float) for value in values)
    return not is_numeric and len(set(values) - {None}) <= _MOST_VALUES


def _common(values: Sequence[Value], people: Sequence[str], least_people: int) -> set[Value]:
    """The values that at least so many people have. Both lists have one item per slot."""
    distinct = set(zip(values, people, strict=True))
    holders = Counter(value for value, _ in distinct if value is not None)
    return {value for value, number in holders.items() if number >= least_people}


def _summary(values: Sequence[Detail], people: Sequence[str], least_people: int) -> Cell:
    """The median of numbers, or the two commonest words."""
    holders = {person for person, value in zip(people, values, strict=True) if value is not None}
    if len(holders) < least_people:
        return None
    known = [value for value in values if value is not None]
    numbers = [value for value in known if not isinstance(value, str)]
    if numbers:
        return float(f"{statistics.median(numbers):.3g}")
    common = _common(values, people, least_people)
    shares = [f"{value} {times / len(known):.0%}" for value, times in Counter(known).most_common() if value in common]
    return "; ".join(shares[:2]) or None


def _slots_by_value(
    values: Sequence[Detail], people: list[str], run: SwayRun, least_people: int
) -> dict[str, list[int]]:
    """Per value of a detail, its slots in each pattern. A value that too few people have is left out."""
    texts = [str(value or "not recorded") for value in values]
    per_slot = np.array(texts)
    labels = np.array(run.labels)
    common = sorted(_common(texts, people, least_people))
    return {text: np.bincount(labels[per_slot == text], minlength=run.k).tolist() for text in common}


def _characteristics_table(result: Sway, run: SwayRun, details: dict[str, list[Detail]], least_people: int) -> Table:
    """`details` have one value per slot."""
    people = _owners(result, run)
    ml_range, ap_range = result.slotting(run).features[:, :2, AMPLITUDE].T.tolist()
    rows = []
    for label, name in enumerate(run.names):
        slots = [slot for slot, own in enumerate(run.labels) if own == label]
        owners = [people[slot] for slot in slots]
        row: list[Cell] = [f"{label + 1} {name}", len(slots), len(set(owners))]
        for values in (ml_range, ap_range, *details.values()):
            row.append(_summary([values[slot] for slot in slots], owners, least_people))
        rows.append(row)
    return Table(["Pattern", "Slots", "People", "ML range", "AP range", *details], rows)


def characteristics_section(result: Sway, run: SwayRun, options: Mapping[str, str], least_people: int = 1) -> Section:
    """The paper's Table 4, over slots. A detail is given only where `least_people` have it."""
    columns = sway_trials.detail_columns(result.measured)
    chosen = [heading for heading in columns if heading == options.get("detail")]
    chosen_first = dict.fromkeys([*chosen, *columns])
    drawn = [heading for heading in chosen_first if _is_categorical(columns[heading])][:2]
    always_listed = [heading for heading in columns if heading.startswith("Age (") or sway_trials.is_days(heading)]
    trial_of_slot = result.slotting(run).trials
    details = {}
    for heading in (*chosen, *drawn, *always_listed):
        details[heading] = [columns[heading][trial] for trial in trial_of_slot]

    people = _owners(result, run)
    pictures = []
    for heading in drawn:
        if counts := _slots_by_value(details[heading], people, run, least_people):
            pictures.append(Picture(figures.shares_by_value(counts), title=heading))
    return Section(
        "Who and what is in each pattern",
        pictures=[pictures] if pictures else [],
        table=_characteristics_table(result, run, details, least_people),
        notes=[f"Numbers are medians over slots; ranges are in {result.unit}."],
    )


def trial_names(result: Sway) -> list[str]:
    return sway_trials.trial_names([(trial.entry, trial.details) for trial in result.trials])


def _visits(result: Sway, run: SwayRun) -> dict[str, list[figures.TrialPatterns]]:
    people = defaultdict(list)
    labels = slots_of_trials(result, run)
    names = trial_names(result)
    for number in sorted(labels, key=lambda n: sway_trials.in_order(result.trials[n].entry, result.trials[n].details)):
        trial = result.trials[number]
        person = result.people[trial.entry.label.key]
        people[person.id].append(figures.TrialPatterns(names[number], labels[number]))
    return {name: people[name] for name in sorted(people, key=natural_order)}


def over_time_section(result: Sway, run: SwayRun) -> Section:
    """It names people, so it is for the page alone."""
    people = _visits(result, run)
    shown = {name: own[:_MOST_VISITS] for name, own in list(people.items())[:_MOST_PEOPLE]}
    more = f"At most {_MOST_PEOPLE} people and {_MOST_VISITS} trials each are drawn; the workbook has all."
    pictures = [[Picture(figures.over_time(shown, run.k))]]
    return Section("Each person's patterns over time", pictures=pictures, notes=[more] if shown != people else [])


def boxes_section(result: Sway, run: SwayRun, options: Mapping[str, str], least_people: int = 1) -> Section:
    title = "How far and how fast each pattern sways"
    drawn = _drawn_labels(result, run, least_people)
    if not drawn:
        return Section(title, [_TOO_FEW])
    shown = chosen_variables(result, options)
    names = [result.variables[i] for i in shown]
    features = result.slotting(run).features[:, shown]
    labels = np.array(run.labels)
    amplitudes = {label + 1: features[labels == label, :, AMPLITUDE] for label in drawn}
    frequencies = {label + 1: features[labels == label, :, FREQUENCY] for label in drawn}
    pictures = [
        Picture(figures.cluster_boxes(amplitudes, names, result.unit), "Amplitude"),
        Picture(figures.cluster_boxes(frequencies, names, "Hz"), "Dominant frequency"),
    ]
    note = "Boxes hold the middle half of the slots, and whiskers reach the 5th and 95th percentile."
    return Section(title, pictures=[pictures], notes=[note])


def _variables_that_differ(run: SwayRun, feature: int) -> int:
    tests = run.post_hoc[feature :: len(FEATURES)]
    return len([test for test in tests if test.pairs])


def differences_words(result: Sway, run: SwayRun) -> str:
    in_amplitude = _variables_that_differ(run, AMPLITUDE)
    in_frequency = _variables_that_differ(run, FREQUENCY)
    return (
        f"The patterns differ in how far they sway in {in_amplitude or 'none'} "
        f"of the {len(result.variables)} movements measured, "
        f"and in how fast in {in_frequency or 'none'}."
    )


def _pairs_words(test: PostHoc, k: int) -> str:
    if k > 2 and len(test.pairs) == math.comb(k, 2):
        words = "all pairs"
    else:
        words = ", ".join(f"{first + 1}&{second + 1}" for first, second in test.pairs) or "none"
    return f"{words} (T)" if test.by_tukey else words


def post_hoc_section(result: Sway, run: SwayRun) -> Section:
    """The paper's Table 5."""
    rows: list[list[Cell]] = []
    for variable, name in enumerate(result.variables):
        start = variable * len(FEATURES)
        tests = run.post_hoc[start : start + len(FEATURES)]
        rows.append([name, *(_pairs_words(test, run.k) for test in tests)])
    method = "At 5%, by pairwise Wilcoxon tests with Benjamini-Hochberg or, where marked (T), by Tukey-Kramer."
    table = Table(["Variable", *FEATURES], rows)
    return Section("Which patterns differ (post-hoc tests)", table=table, text_columns=4, notes=[method, DESCRIPTIVE])


def _index_of(run: SwayRun, index: int) -> figures.IndexOfRun:
    return figures.IndexOfRun(
        name=f"{run.centroid.upper()} {run.k}",
        kept=astuple(run.indices)[index],
        starts=[astuple(indices)[index] for _, indices in run.restarts],
    )


def _index_words(index: figures.IndexOfRun) -> str | None:
    if index.kept is None:
        return None
    starts = [value for value in index.starts if value is not None]
    as_shown = {f"{value:.3g}" for value in starts}
    if len(as_shown) < 2:
        return f"{index.kept:.3g}"
    return f"{index.kept:.3g} ({min(starts):.3g}–{max(starts):.3g})"


def indices_table(result: Sway) -> Table:
    """The paper's Tables 2 and 3, with the range over starts."""
    rows: list[list[Cell]] = []
    for run in sorted(result.runs, key=lambda run: run.centroid != "pam"):
        indices = [_index_words(_index_of(run, index)) for index in range(len(INDICES))]
        rows.append([CENTROIDS[run.centroid], f"{run.slot_s:g} s", run.k, *indices])
    return Table(["Method", "Slot", "K", *INDICES], rows)


def indices_section(result: Sway, run: SwayRun) -> Section:
    rivals = [other for other in result.runs if other.slot_s == run.slot_s]
    pictures = []
    for index, title in enumerate(INDICES):
        figure = figures.index_spread([_index_of(rival, index) for rival in rivals])
        pictures.append(Picture(figure, title=title, caption=f"Slots of {run.slot_s:g} s, by method and K"))
    note = (
        "Brackets give the range over ten starts, where they differ. The indices compare runs of one slot length only."
    )
    return Section(
        "Three scores of each choice", pictures=[pictures], table=indices_table(result), text_columns=2, notes=[note]
    )


def slots_as_data(result: Sway, run: SwayRun) -> list[dict[str, Any]]:
    """Scripts depend on these names."""
    slotting = result.slotting(run)
    entries = (result.trials[trial].entry for trial in slotting.trials)
    return [
        {
            "file": entry.file,
            "path": entry.shown_path,
            "participant": entry.label.participant,
            "start_s": start_s,
            "cluster": label + 1,
        }
        for entry, start_s, label in zip(entries, slotting.starts_s, run.labels, strict=True)
    ]


def document(result: Sway, options: Mapping[str, str]) -> Document:
    run = chosen_run(result, options)
    sections = [
        Section("", [f"{headline(result, run)} {steadiness(result, run)}"], notes=[WITHHELD]),
        centres_section(result, run, options, LEAST_PEOPLE),
        characteristics_section(result, run, options, LEAST_PEOPLE),
        boxes_section(result, run, options, LEAST_PEOPLE),
        indices_section(result, run),
        post_hoc_section(result, run),
        *conditions.report_sections(by_condition(result.measured)),
    ]
    subtitle = f"{run_words(run)} · {settings_words(result)}"
    return Document(title="Postural sway", subtitle=subtitle, synthetic=result.set.synthetic, sections=sections)


def sheets(result: Sway, options: Mapping[str, str]) -> dict[str, Table]:
    run = chosen_run(result, options)
    plain = ("participant", "file", "start_s", "cluster")
    features = [f"{name} {feature}" for name in result.variables for feature in FEATURES]
    slots: list[list[Cell]] = []
    for slot, values in zip(slots_as_data(result, run), result.slotting(run).features, strict=True):
        described = [slot[name] for name in plain]
        slots.append([*described, *values.ravel().tolist()])
    tables = {
        "Patterns": characteristics_section(result, run, options).table,
        "Indices": indices_table(result),
        "Post-hoc": post_hoc_section(result, run).table,
        **conditions.sheets(by_condition(result.measured)),
        "Slots": Table([*plain, *features], slots),
    }
    return {name: table for name, table in tables.items() if table}
