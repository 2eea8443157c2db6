"""The commands' names and options. See docs/commands.md."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from plantar_dash import __version__, analyses
from plantar_dash.console.command import Command, plain_command
from plantar_dash.console.options import whole
from plantar_dash.console.reply import Reply, show_progress
from plantar_dash.model.errors import Refused

# In the order of the help. The others are analyses' folders.
_OWN_MODULES = ("commands", "mending", "volunteers", "settings", "erase", "upkeep")
_HOMES = (*_OWN_MODULES, *analyses.FOLDERS, "report")


def _serve(arguments: argparse.Namespace) -> Reply:
    from plantar_dash.web import serving

    study = serving.chosen_study(arguments.study, demo=arguments.demo, progress=show_progress())
    serving.serve(study, arguments.host, arguments.port, arguments.proxy, open_browser=not arguments.no_browser)
    return Reply({}, "")


def _commands_of(home: str) -> list[Command]:
    if home not in analyses.FOLDERS:
        return list(import_module(f"plantar_dash.cli.{home}").COMMANDS)
    if own := analyses.module_in(home, "commands"):
        return list(own.COMMANDS)
    return [plain_command(analysis) for analysis in analyses.in_folder(home)]


def _commands_for(first_word: str) -> list[Command]:
    """The command of this name alone, since the analyses' libraries take seconds to load. Otherwise all of them.

    The search begins with the module that has the command's name, and with that of upkeep, which loads quickly.
    """
    for home in sorted(_HOMES, key=lambda home: (home != first_word, home != "upkeep")):
        for command in _commands_of(home):
            if command.name == first_word:
                return [command]
    return [command for home in _HOMES for command in _commands_of(home)]


def _parser(offered: list[Command]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "plantar-dash",
        description="Foot profiles from insole recordings. With no command, serves the dashboard.",
    )
    parser.set_defaults(json=False, run=_serve)
    parser.add_argument("--version", action="version", version=__version__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--study", type=Path, metavar="DIR", help="the study's folder (default: ~/Plantar Dash/study)")
    which.add_argument("--demo", action="store_true", help="open the synthetic demo study")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this computer only)")
    parser.add_argument("--port", type=whole(0, 65535), help="default: 8050, or a free port if that is taken")
    parser.add_argument("--proxy", metavar="ADDRESS", help="believe this proxy about the client and about HTTPS")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND")
    for command in offered:
        own = subparsers.add_parser(command.name, help=command.purpose, description=command.purpose)
        own.add_argument("--json", action="store_true", help="print one JSON object and nothing else")
        own.set_defaults(run=command.run, check=command.check)
        command.add_arguments(own)
    return parser


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The result has the command's `run`, and in `typed` the command line as it was given."""
    typed = sys.argv[1:] if argv is None else argv
    parser = _parser(_commands_for(typed[0] if typed else ""))
    arguments = parser.parse_args(typed, argparse.Namespace(typed=typed))
    if not arguments.command:
        return arguments
    if typed[0] != arguments.command:
        parser.error(f"options before “{arguments.command}” are for serving the dashboard; put the command first")
    try:
        arguments.check(arguments)
    except Refused as refusal:
        parser.error(str(refusal))
    return arguments
