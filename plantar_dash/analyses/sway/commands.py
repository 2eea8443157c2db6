"""The `sway` command."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, get_args

from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.conditions import Conditions, by_condition
from plantar_dash.analyses.sway.documents import conditions, patterns
from plantar_dash.analyses.sway.documents.trials import trial_names
from plantar_dash.analyses.sway.finding import MeasuredSet
from plantar_dash.analyses.sway.method import settings
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_out, add_study, add_where, refuse_unused, whole
from plantar_dash.console.reply import Reply, is_workbook, show_progress, with_flow, write_private, write_result
from plantar_dash.model.arrays import field_values
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import duration
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, set_described_by
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.opening import open_study
from plantar_dash.present.table import Cell, Table, left_out_data
from plantar_dash.study import audit
from plantar_dash.study.store import Study


def seconds(text: str) -> float:
    if not 1 <= float(text) <= 30:
        raise ValueError
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument(
        "--measures-only",
        action="store_true",
        help="area, velocity and mean frequency by trial and condition, without clustering",
    )
    parser.add_argument(
        "--slot", type=seconds, metavar="S", help="1 to 30 s; may be repeated (default: 5)", action="append", default=[]
    )
    parser.add_argument(
        "--k",
        type=whole(2, settings.MOST_CLUSTERS),
        help="may be repeated (default: 3 to 5)",
        action="append",
        default=[],
    )
    parser.add_argument(
        "--method",
        choices=get_args(settings.Centroid),
        help="may be repeated (default: pam)",
        action="append",
        default=[],
    )
    parser.add_argument("--rate", type=whole(10, 100), default=settings.USUAL_RATE_HZ, metavar="HZ")
    parser.add_argument("--set", metavar="WORDS", help="which trials, such as plate (default: the most)")
    parser.add_argument("--group", metavar="NAME", help="only this group; may be repeated", action="append", default=[])
    add_where(parser)
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    add_out(parser)


def _selection(study: Study, arguments: Namespace) -> Selection:
    sets = finding.sway_sets(study)
    if not sets:
        raise Refused(finding.NO_TRIALS)
    kind = set_described_by(study, arguments.set, sets) if arguments.set else sets[0][0]
    return Selection(kind, tuple(arguments.group), where=checked(study, arguments.where))


def _every_set(study: Study) -> list[MeasuredSet]:
    return [finding.measure_set(study, Selection(kind), show_progress()) for kind, _ in finding.sway_sets(study)]


def _trials_as_data(sets: list[MeasuredSet]) -> dict[str, Any]:
    trials = [trial for one in sets for trial in one.trials]
    names = trial_names([(trial.entry, trial.details) for trial in trials])
    described = [
        {
            "file": trial.entry.file,
            "path": trial.entry.shown_path,
            "participant": trial.entry.label.participant,
            "trial": name,
            **field_values(trial.measures),
        }
        for trial, name in zip(trials, names, strict=True)
    ]
    left_out = [trial for one in sets for trial in one.left_out]
    return {"trials": described, "left_out": left_out_data(left_out)}


def _condition_lines(found: Conditions) -> list[str]:
    table = conditions.summary_table(found).to_text()
    return [
        conditions.headline(found),
        *conditions.verdicts(found),
        table,
        conditions.basis_words(found),
    ]


def _left_out_lines(study: Study, data: dict[str, Any], selection: Selection, done: str) -> list[str]:
    others = [kind for kind, _ in finding.sway_sets(study) if kind != selection.set]
    return [
        *(f"Left out: {one['file']}. {one['reason']}" for one in data["left_out"]),
        *(f"Not {done}: trials of another set ({other}); see --set." for other in others),
    ]


def _write_conditions(study: Study, found: Conditions, selection: Selection, out: Path) -> None:
    write_private(out, conditions.export(study, found, selection, as_workbook=is_workbook(out)))
    audit.record(study, "export", "Wrote the sway by condition to a file", found.measured.people)


def _measure(study: Study, arguments: Namespace) -> Reply:
    selection = _selection(study, arguments)
    measured = finding.measure_set(study, selection, show_progress())
    found = by_condition(measured)
    if arguments.out:
        _write_conditions(study, found, selection, arguments.out)
    is_narrowed = arguments.set or arguments.group or selection.where
    data = _trials_as_data([measured] if is_narrowed else _every_set(study))
    data |= conditions.as_data(found) | {"set": str(measured.set), "slots": [], "indices": None}
    words = ("file", "participant", "trial")
    numbers = ("area_cm2", "velocity_cm_s", "mean_frequency_hz")
    rows: list[list[Cell]] = []
    for trial in data["trials"]:
        texts = [trial[name] for name in words]
        figures = [f"{trial[name]:.4g}" for name in numbers]
        rows.append([*texts, *figures])
    lines = [Table([*words, *numbers], rows).to_text(), "", *_condition_lines(found)]
    lines += _left_out_lines(study, data, selection, done="summarised")
    return with_flow(Reply(data, "\n".join(lines)), study, selection.where, measured.flow)


def _method(arguments: Namespace) -> settings.SwayMethod:
    usual = settings.SwayMethod()
    return settings.SwayMethod(
        slots_s=tuple(dict.fromkeys(arguments.slot)) or usual.slots_s,
        ks=tuple(dict.fromkeys(arguments.k)) or usual.ks,
        centroids=tuple(dict.fromkeys(arguments.method)) or usual.centroids,
        rate_hz=arguments.rate,
        seed=arguments.seed,
    )


def _run_as_data(run: finding.SwayRun) -> dict[str, Any]:
    return {"slot_s": run.slot_s, "method": run.centroid, "k": run.k, "cost": run.cost}


def _clusters_as_data(result: finding.Sway, best: finding.SwayRun) -> dict[str, Any]:
    return {
        **_run_as_data(best),
        "set": str(result.set),
        "slots": patterns.slots_as_data(result, best),
        "indices": field_values(best.indices),
        "dropped_slots": result.slotting(best).dropped,
        "runs": [_run_as_data(run) | field_values(run.indices) for run in result.runs],
    }


def _cluster_lines(result: finding.Sway, best: finding.SwayRun) -> list[str]:
    lines = [f"{patterns.headline(result, best)} {patterns.steadiness(result, best)} ({patterns.run_words(best)})"]
    for label, name in enumerate(best.names):
        lines.append(f"Cluster {label + 1}: {name}, {best.labels.count(label):,} slots")
    lines.append(patterns.indices_table(result).to_text())
    return lines


def _cluster(study: Study, arguments: Namespace) -> Reply:
    selection = _selection(study, arguments)
    is_filtered = bool(selection.where)
    data = _trials_as_data([finding.measure_set(study, selection)] if is_filtered else _every_set(study))
    request = finding.SwayRequest(selection, _method(arguments))
    expected_s = finding.expected_time_s(study, request)
    if expected_s >= 5:
        print(f"This will take about {duration(expected_s)}. Ctrl+C cancels it.", file=sys.stderr, flush=True)
    result_id = running.run(study, SWAY, request, show_progress())
    opened = SWAY.open(study, result_id)
    write_result(SWAY, opened, arguments.out)

    result = opened.result
    best = result.runs[result.best]
    found = by_condition(result.measured)
    data |= conditions.as_data(found)
    data |= _clusters_as_data(result, best)
    lines = [
        *_cluster_lines(result, best),
        *_condition_lines(found),
        *_left_out_lines(study, data, selection, done="clustered"),
        patterns.settings_words(result),
    ]
    return with_flow(Reply(data, "\n".join(lines)), study, opened.where, opened.flow)


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    return _measure(study, arguments) if arguments.measures_only else _cluster(study, arguments)


def check(arguments: Namespace) -> None:
    if arguments.measures_only:
        refuse_unused(
            arguments, ("--slot", "--k", "--method", "--rate", "--seed"), "--measures-only, which clusters nothing"
        )


COMMANDS = [Command(SWAY.name, SWAY.purpose, add_arguments, run, check)]
