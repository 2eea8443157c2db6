"""The `volunteers` command."""

from argparse import ArgumentParser, Namespace

from plantar_dash.console.command import Command
from plantar_dash.console.options import add_study
from plantar_dash.console.reply import Reply
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import NOBODY
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.volunteers import choose_volunteers, groups_of_study, volunteers_words
from plantar_dash.study import volunteers


def add_arguments(parser: ArgumentParser) -> None:
    add_study(parser)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("group", nargs="?", metavar="GROUP")
    choice.add_argument("--none", action="store_true", help="no group does, whatever its name")
    choice.add_argument("--by-name", action="store_true", help="go by the groups' names, as a new study does")


def run(arguments: Namespace) -> Reply:
    study = open_study(arguments.study)
    if arguments.none:
        choose_volunteers(study, NOBODY)
    elif arguments.by_name:
        choose_volunteers(study, None)
    elif arguments.group:
        choose_volunteers(study, arguments.group)
    elif arguments.group is not None:
        raise Refused("The group's name is empty. Give a name, or --none.")
    groups = groups_of_study(study)
    data = {"volunteers": groups.volunteers, "by_name": volunteers.chosen(study) is None, "groups": groups.names}
    return Reply(data, volunteers_words(study))


COMMANDS = [Command("volunteers", "show or set which group serves as the volunteers", add_arguments, run)]
