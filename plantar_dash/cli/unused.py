"""Options that a call would ignore. They are a wrong call, since the user expects something of them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from plantar_dash.model.wording import listing

_OF_A_NEW_MODEL = {
    "gait": ("--clusters", "--feet", "--kernel", "--set", "--seed", "--save", "--out"),
    "thermal": ("--no-model", "--positive", "--against", "--set", "--seed", "--save", "--out"),
}


def _without_effect(arguments: Namespace) -> tuple[str, Sequence[str]]:
    """What was chosen, and the options that it has no use for."""
    command = arguments.command
    if command in _OF_A_NEW_MODEL and arguments.model:
        return "--model, which uses a saved model as it is and only prints its answer", _OF_A_NEW_MODEL[command]
    if command == "sway" and arguments.measures_only:
        return "--measures-only, which clusters nothing", ("--slot", "--k", "--method", "--rate", "--seed")
    if command == "thermal" and arguments.no_model:
        return "--no-model, which trains no classifier", ("--positive", "--against", "--seed")
    if command == "compare" and arguments.what == "methods":
        return "compare methods, which tries every method", ("--distance", "--algorithm", "--k")
    if command == "compare":
        return "compare groups, which always adds a balanced sample", ("--balanced",)
    if command == "user" and arguments.action not in ("add", "role"):
        return f"user {arguments.action}", ("--role",)
    return "", ()


def _given(options: Sequence[str], argv: Sequence[str]) -> list[str]:
    """Parsed again, since the first result cannot tell a default from the same value typed out."""
    probe = ArgumentParser(add_help=False)
    for option in options:
        probe.add_argument(option, dest=option, nargs="?", const="")
    values = vars(probe.parse_known_args(argv)[0])
    return [option for option in options if values[option] is not None]


def complaint(arguments: Namespace, argv: Sequence[str]) -> str | None:
    command = arguments.command
    if command and argv[0] != command:
        return f"options before “{command}” are for serving the dashboard; put the command first"
    if command == "user" and arguments.action == "list" and arguments.name:
        return "user list takes no NAME"
    if command == "report" and arguments.participant is not None and arguments.out.suffix.casefold() == ".xlsx":
        return "a participant's report has no workbook; give --out a name that ends in .html"
    chosen, options = _without_effect(arguments)
    if ignored := _given(options, argv):
        return f"{listing(ignored)} cannot be used with {chosen}"
    return None
