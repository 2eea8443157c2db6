"""The commands' names and options. See docs/commands.md."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import get_args

from plantar_dash import __version__
from plantar_dash.analysis.profiles.settings import (
    RELEASE_BELOW,
    RELEASE_THRESHOLDS,
    Algorithm,
    Distance,
    Method,
    Preprocessing,
    Preset,
    Samples,
)
from plantar_dash.cli import erase, gait, sensors, sway, thermal, unused, upkeep, volunteers
from plantar_dash.cli.options import SEED, add_study, whole
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity

# Commands in a module of their own, which has `PURPOSE`, `add_arguments(parser)` and `run(arguments)`.
OWN_MODULES: dict[str, ModuleType] = {
    "sensors": sensors,
    "gait": gait,
    "thermal": thermal,
    "sway": sway,
    "erase": erase,
    "volunteers": volunteers,
}


def _answer(text: str) -> tuple[str, str]:
    key, equals, answer = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as QUESTION=ANSWER")
    return key, answer


def _add_analysis_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", choices=get_args(Preset), default="standard")
    parser.add_argument("--signal", choices=get_args(Quantity), default="pressure", help="what to cluster the feet by")
    parser.add_argument("--fence", type=float, metavar="IQR", help="width of the fence; 0 is off")
    parser.add_argument("--span", type=float, metavar="SHARE", help="smoothing window, such as 0.05; 0 is off")
    parser.add_argument("--samples", choices=get_args(Samples), help="loaded means standing, or foot contact")
    parser.add_argument("--distance", choices=get_args(Distance), default="rpp")
    parser.add_argument("--algorithm", choices=get_args(Algorithm), default="kmedoids")
    parser.add_argument("--k", type=int, metavar="N", help="clusters, or minPts for DBSCAN (default: by silhouette)")
    parser.add_argument("--balanced", action="store_true", help="equally many people from each group")
    parser.add_argument("--seed", type=SEED, default=0, metavar="S")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "plantar-dash",
        description="Foot profiles from insole recordings. With no command, serves the dashboard.",
    )
    parser.set_defaults(json=False)
    parser.add_argument("--version", action="version", version=__version__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--study", type=Path, metavar="DIR", help="the study's folder (default: in your data folder)")
    which.add_argument("--demo", action="store_true", help="open the synthetic demo study")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this computer only)")
    parser.add_argument("--port", type=whole(0, 65535), help="default: 8050, or a free port if that is taken")
    parser.add_argument("--proxy", metavar="ADDRESS", help="believe this proxy about the client and about HTTPS")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str, *, study: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
        if study:
            add_study(added)
        return added

    demo = command("demo", "write a synthetic cohort as ordinary files")
    demo.add_argument("folder", type=Path, metavar="DIR")
    demo.add_argument("--patients", type=whole(0, 5000), default=25, metavar="N")
    demo.add_argument("--volunteers", type=whole(0, 5000), default=18, metavar="N")
    demo.add_argument("--seed", type=SEED, default=0, metavar="S")

    demo.add_argument("--followed-up", type=whole(0, 5000), default=0, metavar="N", help="people who come again")

    demo.add_argument("--companions", action="store_true", help="add recordings for the companion analyses")

    inspect = command("inspect", "say what a file holds, without storing it")
    inspect.add_argument("file", type=Path, metavar="FILE")
    importing = command("import", "add files, folders, zip archives and participant sheets to a study", study=True)
    importing.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    for option, words in (
        ("--admit", "take a sheet's column although it could identify somebody, also from stored and later sheets"),
        ("--hold-back", "hide a sheet's column everywhere, and leave it out of later sheets"),
    ):
        importing.add_argument(option, action="append", default=[], metavar="HEADING", help=words)
    inspect.add_argument("--study", type=Path, metavar="DIR", help="use this study's saved mappings and answers")
    for reads in (inspect, importing):
        reads.add_argument("--mapping", type=Path, metavar="FILE.json", help="how to read tables of no known format")
        reads.add_argument(
            "--answer",
            type=_answer,
            action="append",
            default=[],
            metavar="QUESTION=ANSWER",
            help="settle a doubt",
        )

    profiles = command("profiles", "cluster a study's feet into profiles", study=True)
    compare = command("compare", "compare all methods, or two groups", study=True)
    compare.add_argument("what", choices=("methods", "groups"))
    release = command("release", "pressure release per episode and group, with tests", study=True)
    for analysis in (profiles, compare):
        _add_analysis_options(analysis)
    for analysis in (profiles, compare, release):
        analysis.add_argument(
            "--group", action="append", default=[], metavar="NAME", help="only this group; may be repeated"
        )
        analysis.add_argument("--set", metavar="WORDS", help="which recordings, such as walking (default: most feet)")
        analysis.add_argument(
            "--release-below",
            type=float,
            choices=RELEASE_THRESHOLDS,
            default=RELEASE_BELOW,
            help="share of standing load",
        )
    profiles.add_argument("--stability", action="store_true", help="add each profile's stability, and the verdict")
    profiles.add_argument("--save", metavar="NAME", help="freeze the analysis as reference profiles of this name")

    assign = command("assign", "place recordings against saved profiles, without storing them", study=True)
    assign.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    assign.add_argument("--profiles", required=True, metavar="NAME")
    report = command("report", "write a report that opens offline and prints on A4", study=True)
    subject = report.add_mutually_exclusive_group(required=True)
    subject.add_argument("--profiles", metavar="NAME")
    subject.add_argument("--participant", metavar="ID")
    report.add_argument(
        "--out", type=Path, required=True, metavar="FILE.html", help="for profiles, FILE.xlsx gives all tables"
    )
    for name, module in OWN_MODULES.items():
        module.add_arguments(command(name, module.PURPOSE))
    upkeep.add_commands(command)
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    argv = sys.argv[1:] if argv is None else argv
    arguments = parser.parse_args(argv)
    if complaint := unused.complaint(arguments, argv):
        parser.error(complaint)
    if arguments.command == "user" and arguments.action != "list" and not arguments.name:
        parser.error(f"user {arguments.action} needs a NAME")
    if arguments.command == "user" and arguments.action == "role" and not arguments.role:
        parser.error("user role needs --role")
    if "model" in arguments and bool(arguments.model) != bool(arguments.paths):
        parser.error("--model and PATH go together; without both, the study's own recordings are analysed")
    if arguments.command in ("profiles", "compare"):
        try:
            arguments.method = Method(arguments.distance, arguments.algorithm, arguments.k, arguments.seed)
            arguments.preprocessing = Preprocessing.of(
                arguments.preset,
                fence_iqr=arguments.fence,
                span=arguments.span,
                samples=arguments.samples,
                quantity=arguments.signal,
            )
        except Refused as refusal:
            parser.error(str(refusal))
    return arguments
