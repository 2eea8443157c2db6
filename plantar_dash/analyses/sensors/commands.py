"""The `sensors` command: which sensors of one file matter."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plantar_dash.analyses.sensors import document
from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import BEST, ReductionView, source_words
from plantar_dash.analyses.sensors.figures.curves import STANDARD, TREE
from plantar_dash.analyses.sensors.finding import reduce_file
from plantar_dash.analyses.sensors.method.reduction import SensorSet
from plantar_dash.console import options
from plantar_dash.console.command import Command
from plantar_dash.console.reply import Reply, is_workbook, show_progress, write_private
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.present.html import render
from plantar_dash.present.workbook import workbook

_SETTINGS = ("threshold", "variance", "sensors")


def _up_to(most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 <= float(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from 0 to {most}")
        return float(text)

    return number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--threshold", type=_up_to(2), metavar="T", help="cut links with 1 - r above T (default: knee)")
    parser.add_argument(
        "--variance", type=_up_to(100), metavar="PERCENT", help="drop groups with less of the variance (default: 0.1)"
    )
    parser.add_argument("--sensors", type=options.whole(1, 32), metavar="N", help="size of the best set (default: 8)")
    options.add_out(parser)


def _facts(view: ReductionView) -> dict[str, Any]:
    reduction = view.reduction

    def described(one: SensorSet) -> dict[str, Any]:
        return {"sensors": reduction.numbers(one.sensors), "r2": one.r2}

    return {
        "side": reduction.placement.side,
        "varying_sensors": len(reduction.channels),
        "tree_weight": float(reduction.tree.weights.sum()),
        "knee": reduction.tree.knee,
        "threshold": view.threshold,
        "groups_before_filter": len(view.groups),
        "groups": len(view.kept),
        "members": [reduction.numbers(group.sensors) for group in view.kept],
        "representatives": reduction.numbers(view.representatives.sensors),
        "r2": view.representatives.r2,
        "best": described(view.sets[BEST]),
        "tree": described(view.sets[TREE]),
        "standard": described(view.sets[STANDARD]),
        "best_r2_by_size": [one.r2 for one in reduction.best],
        "cautions": view.cautions(),
    }


def _as_text(view: ReductionView) -> str:
    lines = [source_words(view.insole), *view.grouping(), *view.answer(), *view.cautions()]
    lines.append(view.positions(BEST).to_text())
    return "\n".join(lines)


def run(arguments: argparse.Namespace) -> Reply:
    try:
        result = reduce_file(arguments.file, answers={}, progress=show_progress())
    except NeedsInput as doubt:
        remedy = "Import it into a study, answer there, and open Sensors."
        raise Refused(f"{arguments.file.name}: {doubt} {remedy}") from None
    except Refused as refusal:
        raise Refused(f"{arguments.file.name}: {refusal}") from None
    given = vars(arguments)
    settings = {name: str(given[name]) for name in _SETTINGS if given[name] is not None}
    if arguments.out and is_workbook(arguments.out):
        write_private(arguments.out, workbook(document.sheets(result, settings)))
    elif arguments.out:
        write_private(arguments.out, render(document.document(result, settings)).encode())
    views = [ReductionView(insole, settings) for insole in result.insoles]
    paragraphs = ["Synthetic data."] if result.synthetic else []
    paragraphs += [_as_text(view) for view in views]
    paragraphs += [f"Left out: {reason}" for reason in result.left_out]
    data = {"feet": [_facts(view) for view in views], "synthetic": result.synthetic, "left_out": result.left_out}
    return Reply(data, "\n\n".join(paragraphs))


COMMANDS = [Command(SENSORS.name, SENSORS.purpose, add_arguments, run)]
