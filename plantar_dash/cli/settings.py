"""The `settings` command."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace

from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import clinic


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    parser.add_argument("--name", help="the clinic's name, for the handout")
    parser.add_argument("--limit", type=float, metavar="KPA", help="a site under this peak is relieved")
    parser.add_argument("--fall", type=float, metavar="PERCENT", help="and so is one whose peak fell by this much")
    parser.add_argument("--follows-patients", action=BooleanOptionalAction, help="list overdue reviews as findings")


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    given = {
        "name": arguments.name,
        "limit_kpa": arguments.limit,
        "fall": None if arguments.fall is None else arguments.fall / 100,
        "follows_patients": arguments.follows_patients,
    }
    if changes := {name: value for name, value in given.items() if value is not None}:
        with study.transaction():
            clinic.change(study, replace(clinic.settings(study), **changes))
    settings = clinic.settings(study)
    data = {
        "name": settings.name,
        "limit_kpa": settings.limit_kpa,
        "fall_pct": settings.fall_pct,
        "follows_patients": settings.follows_patients,
    }
    lines = [
        f"The clinic is {settings.name}." if settings.name else "The clinic has no name yet.",
        settings.rule_words,
        f"The study {'follows' if settings.follows_patients else 'does not follow'} patients.",
    ]
    return Reply(data, "\n".join(lines))


COMMANDS = [Command("settings", "show or change the clinic's name, limit and fall", add_arguments, run)]
