"""Each person's steps by visit, and where each step's model comes from."""

from collections import defaultdict
from typing import Any

import numpy as np

from plantar_dash.analyses.gait.finding import Placed, Walker
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, natural_order
from plantar_dash.present.table import Cell, Table

_MEASURES = ("Contact (s)", "Toe-out (°)", "Arch index")


def visit_of(entry: Entry) -> tuple[object, ...]:
    """Walks are pooled only where all of this is the same."""
    label = entry.label
    return label.key, label.date, label.session, label.footwear, entry.set


def source_words(placed: Placed) -> str:
    clustered = int(placed.clustered.sum())
    new = len(placed.labels) - clustered
    rule = "the one that it belongs to most"
    if not new:
        return f"Each step's model comes from the clustering: {rule}."
    if not clustered:
        return "These steps were not in the clustering, so each one's model comes from the SVM that learnt from it."
    return (
        f"For {count(clustered, 'step')} the model comes from the clustering: {rule}. "
        f"For the {new:,} that it did not include, the model comes from the SVM."
    )


def _mean(values: list[float | None], decimals: int) -> float | None:
    known = [value for value in values if value is not None and not np.isnan(value)]
    return round(float(np.mean(known)), decimals) if known else None


def _measure_cells(walkers: list[Walker]) -> list[Cell]:
    steps = [walker.steps for walker in walkers]
    return [
        _mean([seconds for one in steps for seconds in one.contact_s.tolist()], 2),
        _mean([one.progression_deg for one in steps], 1),
        _mean([one.arch_index for one in steps], 2),
    ]


def _model_cells(placed: Placed, steps: list[int]) -> list[Cell]:
    per_model = np.bincount(placed.labels[steps], minlength=placed.models)
    shares = [round(100 * own / len(steps)) for own in per_model.tolist()]
    sources = {"clustering" if clustered else "SVM" for clustered in placed.clustered[steps]}
    return [*shares, " and ".join(sorted(sources, key=str.casefold))]


def _in_order(entry: Entry) -> tuple[Any, ...]:
    label = entry.label
    return natural_order(label.key), label.time_order[:2], label.footwear or "", str(entry.set), label.side or ""


def feet_table(walkers: list[Walker], placed: Placed | None) -> tuple[Table, list[Entry]]:
    """One row per person, visit and side, and a recording of each row."""
    walkers_of_foot = defaultdict(list)
    steps_of_foot = defaultdict[tuple[object, ...], list[int]](list)
    start = 0
    for walker in walkers:
        foot = (*visit_of(walker.entry), walker.entry.label.side)
        end = start + len(walker.steps.features)
        walkers_of_foot[foot].append(walker)
        steps_of_foot[foot].extend(range(start, end))
        start = end

    several_sets = len({walker.entry.set for walker in walkers}) > 1
    rows: list[list[Cell]] = []
    entries = []
    for foot, own in sorted(walkers_of_foot.items(), key=lambda item: _in_order(item[1][0].entry)):
        entry = own[0].entry
        label = entry.label
        device = entry.set.device if several_sets else None
        row: list[Cell] = [label.participant, label.session, label.date, label.footwear, device, label.side]
        row += [len(steps_of_foot[foot]), *_measure_cells(own)]
        if placed:
            row += _model_cells(placed, steps_of_foot[foot])
        rows.append(row)
        entries.append(entry)

    columns = ["Participant", "Session", "Date", "Footwear", "Device", "Side", "Steps", *_MEASURES]
    if placed:
        columns += [*(f"Model {number} (%)" for number in range(1, placed.models + 1)), "Model from"]
    return Table(columns, rows).without_empty_columns(), entries


def steps_as_data(walkers: list[Walker], placed: Placed) -> list[dict[str, Any]]:
    """Scripts depend on these names."""
    each = [(walker, step) for walker in walkers for step in range(len(walker.steps.features))]
    features = placed.features.round(6).tolist()
    return [
        {
            "file": walker.entry.file,
            "path": walker.entry.shown_path,
            "participant": walker.entry.label.participant,
            "session": walker.entry.label.session,
            "trial": walker.entry.label.trial,
            "side": walker.entry.label.side,
            "features": features[row],
            "memberships": placed.memberships[row].tolist(),
            "cluster": int(placed.labels[row]) + 1,
            "cluster_from": "clustering" if placed.clustered[row] else "svm",
            "start_s": _mean([walker.steps.start_s[step]], 3),
            "contact_s": _mean([walker.steps.contact_s[step]], 3),
            "progression_deg": walker.steps.progression_deg,
            "arch_index": walker.steps.arch_index,
        }
        for row, (walker, step) in enumerate(each)
    ]
