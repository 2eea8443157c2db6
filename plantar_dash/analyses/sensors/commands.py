"""The `sensors` command: which sensors of one file matter."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plantar_dash.analyses.sensors import document
from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import BEST, ReductionView, source_words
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
        **dict(zip(("best", "tree", "standard"), map(described, view.sets.values()), strict=True)),
        "best_r2_by_size": [one.r2 for one in reduction.best],
        "cautions": view.cautions(),
    }


def run(arguments: argparse.Namespace) -> Reply:

    try:
        result = reduce_file(arguments.file, {}, show_progress())
    except Refused as refusal:
        remedy = " Import it into a study, answer there, and open Sensors." * isinstance(refusal, NeedsInput)
        raise Refused(f"{arguments.file.name}: {refusal}{remedy}") from None
    settings = {name: str(value) for name in _SETTINGS if (value := getattr(arguments, name)) is not None}
    if arguments.out and is_workbook(arguments.out):
        write_private(arguments.out, workbook(document.sheets(result, settings)))
    elif arguments.out:
        write_private(arguments.out, render(document.document(result, settings)).encode())
    views = [ReductionView(insole, settings) for insole in result.insoles]
    parts = [
        "\n".join(
            [
                source_words(view.insole),
                *view.grouping(),
                *view.answer(),
                *view.cautions(),
                view.positions(BEST).to_text(),
            ]
        )
        for view in views
    ]
    text = "\n\n".join(
        [*["Synthetic data."] * result.synthetic, *parts, *(f"Left out: {why}" for why in result.left_out)]
    )
    return Reply({"feet": [*map(_facts, views)], "synthetic": result.synthetic, "left_out": result.left_out}, text)


COMMANDS = [Command(SENSORS.name, SENSORS.purpose, add_arguments, run)]
