"""What is said of clustered sway, on a page, in a report and on the command line."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from plantar_dash.analyses.sway.conditions import by_condition
from plantar_dash.analyses.sway.documents import conditions
from plantar_dash.analyses.sway.documents import trials as sway_trials
from plantar_dash.analyses.sway.figures import patterns as figures
from plantar_dash.analyses.sway.finding import Run, Sway
from plantar_dash.model.wording import count, listing, natural_order, sentence_case
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.present.document import Document, Picture, Section
from plantar_dash.present.table import Cell, Table

CENTROIDS = {"pam": "DTW-PAM", "dba": "DTW-DBA"}
INDICES = ("Calinski-Harabasz (high is good)", "Davies-Bouldin (low is good)", "Dunn (high is good)")
FEATURES = ("Amplitude", "SD", "Frequency")
DESCRIPTIVE = "This only describes: slots of one person are related, and the patterns came from the same data."
_TOO_FEW = "No pattern has enough people to be drawn."
_MOST_PEOPLE, _MOST_VISITS, _MOST_VALUES = 60, 6, 8


def run_words(run: Run) -> str:
    return f"{CENTROIDS[run.centroid]}, {run.slot_s:g} s, K = {run.k}"


def run_name(run: Run) -> str:
    """For addresses. It means the same in any analysis that has such a run."""
    return f"{run.centroid}-{run.slot_s:g}s-k{run.k}"


def chosen_run(result: Sway, view: Mapping[str, str]) -> Run:
    return next((run for run in result.runs if run_name(run) == view.get("run")), result.runs[result.best])


def settings_words(result: Sway) -> str:
    method = result.request.method
    slots, centroids = listing(f"{s:g}" for s in method.slots_s), listing(CENTROIDS[c] for c in method.centroids)
    return sentence_case(f"{result.set} · slots of {slots} s at {method.rate_hz} Hz · {centroids} · seed {method.seed}")


def headline(result: Sway, run: Run) -> str:
    trials = count(len(result.trials), "synthetic trial" if result.set.synthetic else "trial")
    return f"{count(run.k, 'sway pattern')} in {trials} of {count(len(result.people), 'person')}."


def slots_of_trials(result: Sway, run: Run) -> dict[int, list[int]]:
    labels = defaultdict(list)
    for trial, label in zip(result.slotting(run).trials, run.labels, strict=True):
        labels[trial].append(label)
    return labels


def steadiness(result: Sway, run: Run) -> str:
    usual = sum(Counter(own).most_common(1)[0][1] for own in slots_of_trials(result, run).values()) / len(run.labels)
    verdict = "A pattern lasts through a trial" if usual >= 0.8 else "Patterns are passing states, not kinds of people"
    dropped = result.slotting(run).dropped
    gaps = f" {count(dropped, 'slot')} with a long gap left out." * bool(dropped)
    return f"{verdict}: {usual:.0%} of the {len(run.labels):,} slots are in their trial's commonest pattern.{gaps}"


def parts_of(result: Sway) -> dict[str, list[int]]:
    """Each point of the body with its variables: side to side, front to back, and any vertical."""
    parts = defaultdict(list)
    for index, name in enumerate(result.variables):
        parts[name.rpartition(" ")[0] or name].append(index)
    return parts


def _owners(result: Sway, run: Run) -> list[str]:
    """Whose each slot is."""
    return [result.trials[trial].entry.label.key for trial in result.slotting(run).trials]


def _drawn_labels(result: Sway, run: Run, least_people: int) -> list[int]:
    return sorted(_common(run.labels, _owners(result, run), least_people))


def centres_section(result: Sway, run: Run, options: Mapping[str, str], least_people: int = 1) -> Section:
    title = "Each pattern's centre"
    drawn = _drawn_labels(result, run, least_people)
    if not drawn:
        return Section(title, [_TOO_FEW])
    parts = parts_of(result)
    shown = parts.get(options.get("part", ""), next(iter(parts.values())))[:2]
    span = float(np.ptp(run.centres[drawn][:, :, shown], axis=(0, 1)).max()) or 1
    pictures = []
    for variable in shown:
        centres = {label + 1: run.centres[label, :, variable] for label in drawn}
        figure = figures.centre_curves(centres, run.slot_s, result.unit, span)
        pictures.append(Picture(figure, result.variables[variable]))
    what = "its most typical slot (medoid)" if run.centroid == "pam" else "the average of its slots, aligned in time"
    note = f"Each pattern is drawn by {what}. ML is side to side, and AP front to back."
    slot = f"A slot is {run.slot_s:g} s of a trial."
    names = "; ".join(f"{number} {name}" for number, name in enumerate(run.names, 1))
    return Section(title, [f"{names}."], pictures=[pictures], notes=[slot, note])


def _is_few(values: list[Any]) -> bool:
    return len(set(values) - {None}) <= _MOST_VALUES and not any(isinstance(value, float) for value in values)


def _common(values: Sequence[Any], people: Sequence[str], least_people: int) -> set[Any]:
    """The values that at least so many people have. Both lists have one item per slot."""
    holders = Counter(value for value, _ in set(zip(values, people, strict=True)) if value is not None)
    return {value for value, number in holders.items() if number >= least_people}


def _summary(values: Sequence[Any], people: Sequence[str], least_people: int) -> Cell:
    known = [value for value in values if value is not None]
    holders = {person for person, value in zip(people, values, strict=True) if value is not None}
    if len(holders) < least_people:
        return None
    if not isinstance(known[0], str):
        return float(f"{statistics.median(known):.3g}")
    common = _common(values, people, least_people)
    shares = [f"{value} {times / len(known):.0%}" for value, times in Counter(known).most_common() if value in common]
    return "; ".join(shares[:2]) or None


def _slots_by_value(values: list[Any], people: list[str], run: Run, least_people: int) -> dict[str, list[int]]:
    """Per value of a detail, its slots in each pattern. A value that too few people have is left out."""
    texts = [str(value or "not recorded") for value in values]
    per_slot = np.array(texts)
    labels = np.array(run.labels)
    common = sorted(_common(texts, people, least_people))
    return {text: np.bincount(labels[per_slot == text], minlength=run.k).tolist() for text in common}


def characteristics_section(result: Sway, run: Run, options: Mapping[str, str], least_people: int = 1) -> Section:
    """The paper's Table 4, over slots. A detail is given only where `least_people` have it."""
    columns = sway_trials.detail_columns(result.measured)
    slotting = result.slotting(run)
    people = _owners(result, run)
    chosen = [heading for heading in columns if heading == options.get("detail")]
    drawn = [heading for heading in dict.fromkeys([*chosen, *columns]) if _is_few(columns[heading])][:2]
    listed = dict.fromkeys([*chosen, *drawn, *(h for h in columns if h.startswith("Age (") or sway_trials.is_days(h))])
    details = {heading: [columns[heading][trial] for trial in slotting.trials] for heading in listed}
    ranges = slotting.features[:, :2, 0].T.tolist()
    rows: list[list[Cell]] = []
    for label, name in enumerate(run.names):
        slots = np.flatnonzero(np.array(run.labels) == label)
        owners = [people[slot] for slot in slots]
        cells = [
            _summary([values[slot] for slot in slots], owners, least_people) for values in (*ranges, *details.values())
        ]
        rows.append([f"{label + 1} {name}", len(slots), len(set(owners)), *cells])
    pictures = []
    for heading in drawn:
        if counts := _slots_by_value(details[heading], people, run, least_people):
            pictures.append(Picture(figures.shares_by_value(counts), heading))
    return Section(
        "Who and what is in each pattern",
        pictures=[pictures] if pictures else [],
        table=Table(["Pattern", "Slots", "People", "ML range", "AP range", *listed], rows),
        notes=[f"Numbers are medians over slots; ranges are in {result.unit}."],
    )


def trial_names(result: Sway) -> list[str]:
    return sway_trials.trial_names([(trial.entry, trial.details) for trial in result.trials])


def _visits(result: Sway, run: Run) -> dict[str, list[tuple[str, list[int]]]]:
    people = defaultdict(list)
    labels = slots_of_trials(result, run)
    names = trial_names(result)
    for number in sorted(labels, key=lambda n: sway_trials.in_order(result.trials[n].entry, result.trials[n].details)):
        trial = result.trials[number]
        people[result.people[trial.entry.label.key].id].append((names[number], labels[number]))
    return {name: people[name] for name in sorted(people, key=natural_order)}


def over_time_section(result: Sway, run: Run) -> Section:
    """It names people, so it is for the page alone."""
    people = _visits(result, run)
    shown = {name: own[:_MOST_VISITS] for name, own in list(people.items())[:_MOST_PEOPLE]}
    more = f"At most {_MOST_PEOPLE} people and {_MOST_VISITS} trials each are drawn; the workbook has all."
    pictures = [[Picture(figures.over_time(shown, run.k))]]
    return Section("Each person's patterns over time", pictures=pictures, notes=[more] if shown != people else [])


def boxes_section(result: Sway, run: Run, options: Mapping[str, str], least_people: int = 1) -> Section:
    title = "How far and how fast each pattern sways"
    drawn = _drawn_labels(result, run, least_people)
    if not drawn:
        return Section(title, [_TOO_FEW])
    parts = parts_of(result)
    shown = parts.get(options.get("part", ""), next(iter(parts.values())))
    names = [result.variables[i] for i in shown]
    features = result.slotting(run).features[:, shown]
    labels = np.array(run.labels)
    amplitudes = {label + 1: features[labels == label, :, 0] for label in drawn}
    frequencies = {label + 1: features[labels == label, :, 2] for label in drawn}
    pictures = [
        Picture(figures.cluster_boxes(amplitudes, names, result.unit), "Amplitude"),
        Picture(figures.cluster_boxes(frequencies, names, "Hz"), "Dominant frequency"),
    ]
    note = "Boxes hold the middle half of the slots, and whiskers reach the 5th and 95th percentile."
    return Section(title, pictures=[pictures], notes=[note])


def differences_words(result: Sway, run: Run) -> str:
    sizes = [sum(bool(test.pairs) for test in run.post_hoc[i::3]) for i in (0, 2)]
    return (
        f"The patterns differ in how far they sway in {sizes[0]} of {len(result.variables)} variables, "
        f"and in how fast in {sizes[1] or 'none'}."
    )


def post_hoc_section(result: Sway, run: Run) -> Section:
    """The paper's Table 5."""

    def words(test: Any) -> str:
        every = len(test.pairs) == run.k * (run.k - 1) / 2 > 1
        pairs = "all pairs" if every else ", ".join(f"{a + 1}&{b + 1}" for a, b in test.pairs) or "none"
        return pairs + " (T)" * test.by_tukey

    rows: list[list[Cell]] = [
        [name, *map(words, run.post_hoc[3 * i : 3 * i + 3])] for i, name in enumerate(result.variables)
    ]
    method = "At 5%, by pairwise Wilcoxon tests with Benjamini-Hochberg or, where marked (T), by Tukey-Kramer."
    table = Table(["Variable", *FEATURES], rows)
    return Section("Which patterns differ (post-hoc tests)", table=table, text_columns=4, notes=[method, DESCRIPTIVE])


def indices_table(result: Sway) -> Table:
    """The paper's Tables 2 and 3, with the range over starts."""

    def cell(run: Run, index: int) -> Cell:
        kept = astuple(run.indices)[index]
        starts = [value for _, found in run.restarts if (value := astuple(found)[index]) is not None]
        spread = f" ({min(starts):.3g}–{max(starts):.3g})" if len({f"{value:.3g}" for value in starts}) > 1 else ""
        return None if kept is None else f"{kept:.3g}{spread}"

    rows: list[list[Cell]] = [
        [CENTROIDS[run.centroid], f"{run.slot_s:g} s", run.k, *(cell(run, index) for index in range(3))]
        for run in sorted(result.runs, key=lambda run: run.centroid != "pam")
    ]
    return Table(["Method", "Slot", "K", *INDICES], rows)


def indices_section(result: Sway, run: Run) -> Section:
    rivals = [other for other in result.runs if other.slot_s == run.slot_s]
    pictures = []
    for i, title in enumerate(INDICES):
        spread = [
            (f"{r.centroid.upper()} {r.k}", astuple(r.indices)[i], [astuple(one)[i] for _, one in r.restarts])
            for r in rivals
        ]
        pictures.append(Picture(figures.index_spread(spread, ""), title, f"Slots of {run.slot_s:g} s, by method and K"))
    note = (
        "Brackets give the range over ten starts, where they differ. The indices compare runs of one slot length only."
    )
    return Section("The three indices", pictures=[pictures], table=indices_table(result), text_columns=2, notes=[note])


def slots_as_data(result: Sway, run: Run) -> list[dict[str, Any]]:
    """Scripts depend on these names."""
    slotting = result.slotting(run)
    entries = (result.trials[trial].entry for trial in slotting.trials)
    return [
        {
            "file": e.file,
            "path": e.shown_path,
            "participant": e.label.participant,
            "start_s": start_s,
            "cluster": label + 1,
        }
        for e, start_s, label in zip(entries, slotting.starts_s, run.labels, strict=True)
    ]


def document(result: Sway, options: Mapping[str, str]) -> Document:
    run = chosen_run(result, options)
    sections = [
        Section("", [f"{headline(result, run)} {steadiness(result, run)}"], notes=[WITHHELD]),
        centres_section(result, run, options, LEAST_PEOPLE),
        characteristics_section(result, run, options, LEAST_PEOPLE),
        boxes_section(result, run, options, LEAST_PEOPLE),
        *(part(result, run) for part in (indices_section, post_hoc_section)),
        *conditions.report_sections(by_condition(result.measured)),
    ]
    return Document("Postural sway", f"{run_words(run)} · {settings_words(result)}", result.set.synthetic, sections)


def sheets(result: Sway, options: Mapping[str, str]) -> dict[str, Table]:
    run = chosen_run(result, options)
    plain = ("participant", "file", "start_s", "cluster")
    features = [f"{name} {feature}" for name in result.variables for feature in FEATURES]
    slots = [
        [*map(slot.get, plain), *values.ravel().tolist()]
        for slot, values in zip(slots_as_data(result, run), result.slotting(run).features, strict=True)
    ]
    tables = {
        "Patterns": characteristics_section(result, run, options).table,
        "Indices": indices_table(result),
        "Post-hoc": post_hoc_section(result, run).table,
        **conditions.sheets(by_condition(result.measured)),
        "Slots": Table([*plain, *features], slots),
    }
    return {name: table for name, table in tables.items() if table}
