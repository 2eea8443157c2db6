"""The `sway` command."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from plantar_dash.analysis.sway import settings
from plantar_dash.cli.options import SEED, add_out, add_study, whole
from plantar_dash.cli.reply import Reply, show_progress, write_stored
from plantar_dash.model.arrays import field_values
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import duration
from plantar_dash.study.store import Study
from plantar_dash.workflows.opening import open_study

PURPOSE = "measure quiet-standing trials, and cluster their sway by dynamic time warping"


def seconds(text: str) -> float:
    if not 1 <= float(text) <= 30:
        raise ValueError
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--measures-only", action="store_true", help="area, velocity and mean frequency alone")
    several: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--slot", type=seconds, metavar="S", help="1 to 30 s; may be repeated (default: 5)", **several)
    parser.add_argument(
        "--k", type=whole(2, settings.MOST_CLUSTERS), help="may be repeated (default: 3 to 5)", **several
    )
    parser.add_argument(
        "--method", choices=get_args(settings.Centroid), help="may be repeated (default: pam)", **several
    )
    parser.add_argument("--rate", type=whole(10, 100), default=settings.USUAL_RATE_HZ, metavar="HZ")
    parser.add_argument("--set", metavar="WORDS", help="which trials to cluster, such as plate (default: the most)")
    parser.add_argument("--group", metavar="NAME", help="only this group; may be repeated", **several)
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")
    add_out(parser)


def _measures(study: Study) -> tuple[dict[str, Any], list[str]]:
    """Of every trial, whatever its set."""
    from plantar_dash.report.table import Table, left_out_data
    from plantar_dash.workflows import sway
    from plantar_dash.workflows.cohort import Selection, select

    if not (sets := sway.sway_sets(study)):
        raise Refused(sway.NO_TRIALS)
    measured = [
        sway.measure_trials(study, select(study, Selection(kind), sway.KINDS), show_progress()) for kind, _ in sets
    ]
    trials = [
        {"file": entry.file, "path": entry.shown_path, "participant": entry.label.participant} | field_values(measures)
        for one in measured
        for entry, measures in zip(one.cohort.entries, one.features, strict=True)
    ]
    left_out = [trial for one in measured for trial in one.left_out]
    names = ("area_cm2", "velocity_cm_s", "mean_frequency_hz")
    table = Table(["file", *names], [[trial["file"], *(f"{trial[name]:.4g}" for name in names)] for trial in trials])
    lines = [table.to_text(), *(f"Left out: {one.entry.file}. {one.reason}" for one in left_out)]
    return {"trials": trials, "left_out": left_out_data(left_out)}, lines


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    data, lines = _measures(study)
    if arguments.measures_only:
        return Reply(data | {"slots": [], "indices": None}, "\n".join(lines))

    from plantar_dash.report import sway as about
    from plantar_dash.workflows import sway
    from plantar_dash.workflows.cohort import Selection, set_described_by

    sets, usual = sway.sway_sets(study), settings.SwayMethod()
    chosen = {"slots_s": arguments.slot, "ks": arguments.k, "centroids": arguments.method}
    lists: list[Any] = [tuple(dict.fromkeys(values)) or getattr(usual, name) for name, values in chosen.items()]
    selection = Selection(
        set_described_by(study, arguments.set, sets) if arguments.set else None, tuple(arguments.group)
    )
    request = sway.SwayRequest(
        selection, settings.SwayMethod(lists[0], lists[1], lists[2], arguments.rate, arguments.seed)
    )
    if (expected_s := sway.expected_time_s(study, request)) >= 5:
        print(f"This will take about {duration(expected_s)}. Ctrl+C cancels it.", file=sys.stderr, flush=True)
    result = sway.load_sway(study, result_id := sway.cluster_sway(study, request, show_progress()))
    write_stored(study, result_id, sway.KIND, result, arguments.out)
    best = result.runs[result.best]

    def described(run: sway.Run) -> dict[str, Any]:
        return {"slot_s": run.slot_s, "method": run.centroid, "k": run.k, "cost": run.cost}

    data |= described(best) | {
        **{"set": str(result.set), "slots": about.slots_as_data(result, best), "indices": field_values(best.indices)},
        "dropped_slots": result.slotting(best).dropped,
        "runs": [described(run) | field_values(run.indices) for run in result.runs],
    }
    lines = [
        f"{about.headline(result, best)} {about.steadiness(result, best)} ({about.run_words(best)})",
        *(f"Cluster {n}: {name}, {best.labels.count(n - 1):,} slots" for n, name in enumerate(best.names, 1)),
        about.indices_table(result).to_text(),
        *lines[1:],
        *(f"Not clustered: trials of another set ({other}); see --set." for other, _ in sets if other != result.set),
        about.settings_words(result),
    ]
    return Reply(data, "\n".join(lines))
