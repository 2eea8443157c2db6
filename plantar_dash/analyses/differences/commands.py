"""The `differences` command."""

from argparse import ArgumentParser, Namespace
from typing import Any

from plantar_dash.analyses.differences import document, wording
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.catalogue import MEASURES, comparable_sets, measure_called
from plantar_dash.analyses.differences.results import DifferenceRequest, Differences
from plantar_dash.console.command import Command
from plantar_dash.console.options import SEED, add_out, add_study, add_where
from plantar_dash.console.reply import Reply, show_progress, with_flow, write_result
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, set_described_by
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.opening import open_study
from plantar_dash.present.table import left_out_data

_BY_HELP = "a column of a sheet, or condition, session, side, visit (first against latest) or ulcer (of that foot)"


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--measure", required=True, metavar="NAME", help=f"one of {', '.join(MEASURES)}")
    parser.add_argument("--by", required=True, metavar="COLUMN", help=_BY_HELP)
    parser.add_argument(
        "--reference", metavar="VALUE", help="what is subtracted (default: the volunteers, no, the lowest or earliest)"
    )
    parser.add_argument(
        "--adjust", action="append", default=[], metavar="COLUMN", help="allow for a detail, such as weight; repeatable"
    )
    add_where(parser)
    parser.add_argument("--set", metavar="WORDS", help="which recordings (default: the most that give the measure)")
    parser.add_argument("--seed", type=SEED, default=0, metavar="S", help="for the permutation test of pictures")
    add_out(parser)


def _as_data(result: Differences) -> dict[str, Any]:
    pictures = [
        {
            "compared": test.level,
            "people": test.people,
            "p": test.p,
            "places": None if test.surviving is None else int(test.surviving.sum()),
        }
        for test in (result.pictures.tests if result.pictures else [])
    ]
    return {
        "measure": result.measure_name,
        "by": result.request.by,
        "reference": result.reference,
        "paired": result.paired,
        "set": str(result.set),
        "rows": document.records(result),
        "pictures": pictures,
        "notes": wording.notes(result),
        "left_out": left_out_data(result.left_out),
    }


def _as_lines(result: Differences) -> list[str]:
    lines = []
    for section in document.document(result).sections:
        lines += [*section.lead, ""]
        if section.table:
            lines += [section.table.to_text(), "", *section.notes, ""]
    lines += [f"Left out: {one.entry.title}. {one.reason}" for one in result.left_out]
    return lines


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    sets = comparable_sets(study, (measure_called(arguments.measure).kind,))
    chosen_set = set_described_by(study, arguments.set, sets) if arguments.set else None
    request = DifferenceRequest(
        selection=Selection(chosen_set, where=checked(study, arguments.where)),
        measure=arguments.measure,
        by=arguments.by,
        reference=arguments.reference,
        adjust=tuple(arguments.adjust),
        seed=arguments.seed,
    )
    opened = DIFFERENCES.open(study, running.run(study, DIFFERENCES, request, show_progress()))
    write_result(DIFFERENCES, opened, arguments.out)

    result = opened.result
    others = [f"Left out: recordings of another set ({other}); see --set." for other, _ in sets if other != result.set]
    reply = Reply(_as_data(result), "\n".join([*_as_lines(result), *others, wording.settings_words(result)]))
    return with_flow(reply, study, opened.where, opened.flow)


COMMANDS = [Command(DIFFERENCES.name, DIFFERENCES.purpose, add_arguments, run)]
