"""The command `report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply, is_workbook, write_private, write_result
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.references import saved_as
from plantar_dash.pipeline.roster import member_called
from plantar_dash.present.html import render
from plantar_dash.study import audit


def report(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    if arguments.participant is not None:
        member = member_called(study, arguments.participant)
        write_private(arguments.out, render(participant_report(study, member)).encode())
        audit.record(study, "export", "Wrote a participant's report", [member.key])
    else:
        stored = saved_as(study, arguments.profiles, PROFILES.name)
        write_result(PROFILES, PROFILES.open(study, stored.id), arguments.out)
    return Reply({"out": str(arguments.out)}, f"Wrote {arguments.out}.")


def _add_report_options(parser: ArgumentParser) -> None:
    add_study(parser)
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("--profiles", metavar="NAME")
    subject.add_argument("--participant", metavar="ID")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.html", help="for profiles, FILE.xlsx gives all tables"
    )


def _check_report(arguments: Namespace) -> None:
    if arguments.participant is not None and is_workbook(arguments.out):
        raise Refused("a participant's report is HTML, so --out cannot end in .xlsx")


COMMANDS = [
    Command("report", "write a report that opens offline and prints on A4", _add_report_options, report, _check_report),
]
