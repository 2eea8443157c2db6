"""The `offloading` command."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from plantar_dash.analyses.offloading import wording
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.lines import lines_of, unit_of
from plantar_dash.analyses.offloading.records import fitting_record
from plantar_dash.analyses.offloading.results import Fitting, FootVerdict
from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply, write_private
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import member_called
from plantar_dash.present.table import Cell, Table
from plantar_dash.study import audit


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--participant", required=True, metavar="ID")
    names = "by its session, footwear, file, date or time"
    parser.add_argument("--before", metavar="NAME", help=f"the baseline, {names}; by default the earliest walk")
    parser.add_argument("--after", metavar="NAME", help="the walk to judge, named likewise; by default the latest")
    parser.add_argument("--out", type=Path, metavar="FILE.html", help="write the one-page handout")


def check(arguments: Namespace) -> None:
    if arguments.out and arguments.out.suffix.casefold() not in (".html", ".htm"):
        raise Refused("--out must end in .html; print that file to get a PDF")


def _foot_words(foot: FootVerdict, settings: ClinicSettings) -> str:
    paragraph = [f"{wording.headline(foot)}. {foot.reason}"]
    rows: list[list[Cell]] = [
        [line.place, line.why, line.before, line.after, line.change, line.verdict, line.detail]
        for line in lines_of(foot, settings)
    ]
    if rows:
        unit = unit_of(foot)
        columns = ["Site", "Why", f"Before ({unit})", f"After ({unit})", "Change", "Verdict", ""]
        paragraph.append(Table(columns, rows).to_text())
    paragraph += [doubt for doubt in wording.doubts(foot.doubts) if doubt not in foot.reason]
    return "\n".join(paragraph)


def _words(fitting: Fitting) -> str:
    pair = {"Before": fitting.baseline, "After": fitting.after}
    head = [f"{when}: {fitting.title(walk)}" for when, walk in pair.items() if walk]
    if not fitting.feet:
        head.append(wording.NO_WALK)
    if fitting.must_ask_order:
        head.append("Give the order with --before and --after.")
    if fitting.is_synthetic:
        head.append("This is synthetic data.")
    paragraphs = [
        [*head, *fitting.notices],
        *([_foot_words(foot, fitting.settings)] for foot in fitting.feet),
        [f"Round {fitting.title(one.after)}: {one.verdict}" for one in fitting.rounds if one is not fitting.current],
        [wording.rule(fitting.settings), wording.credit(fitting.settings)],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    member = member_called(study, arguments.participant)
    if member.person.withdrawn:
        raise Refused(wording.WITHDRAWN)
    fitting = fitting_of(study, member, arguments.before, arguments.after)
    words = _words(fitting)
    if arguments.out:
        from plantar_dash.analyses.offloading.document import handout_html  # Only the handout needs Plotly.

        write_private(arguments.out, handout_html(study, member, fitting).encode())
        audit.record(study, "export", "Wrote a fitting's handout", [member.key])
        words += f"\n\nWrote {arguments.out}."
    return Reply({"participant": member.person.id, **fitting_record(fitting)}, words)


COMMANDS = [Command("offloading", "say whether footwear has relieved a participant's feet", add_arguments, run, check)]
