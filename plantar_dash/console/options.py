"""Kinds of option that several commands take."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.filtering.typed import HOW_TO_TYPE, has_relation


def whole(least: int, most: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return whole_number


SEED = whole(0, 2**32 - 1)


def add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--study", type=Path, metavar="DIR", required=True, help="the study's folder")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE.html", help="also write a report; FILE.xlsx gives all tables")


def _criterion(text: str) -> str:
    if not has_relation(text):
        raise argparse.ArgumentTypeError(f"must be {HOW_TO_TYPE}")
    return text


def add_where(parser: argparse.ArgumentParser) -> None:
    """`pipeline.filtering.typed.checked` makes the filter from its texts."""
    parser.add_argument(
        "--where",
        type=_criterion,
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="only these, such as side=left, session=first or 'age>=60'; may be repeated",
    )


def add_saving(parser: argparse.ArgumentParser, use: str) -> None:
    parser.add_argument("--save", metavar="NAME", help="freeze the model under this name")
    parser.add_argument("--model", metavar="NAME", help=f"{use} with this saved model, storing nothing")
    parser.add_argument("paths", type=Path, nargs="*", metavar="PATH")


def refuse_unused(arguments: argparse.Namespace, options: Sequence[str], chosen: str) -> None:
    """An option that would be ignored is a wrong call, since the user expects something of it.

    The command line is parsed again, since `arguments` cannot tell a default from the same value typed out.
    """
    probe = argparse.ArgumentParser(add_help=False)
    for option in options:
        probe.add_argument(option, dest=option, nargs="?", const="")
    values = vars(probe.parse_known_args(arguments.typed)[0])
    if ignored := [option for option in options if values[option] is not None]:
        raise Refused(f"{listing(ignored)} cannot be used with {chosen}")


def check_saving(arguments: argparse.Namespace, options_of_a_new_model: Sequence[str]) -> None:
    """For the options of `add_saving`."""
    if arguments.model:
        chosen = "--model, which uses a saved model as it is and only prints its answer"
        refuse_unused(arguments, [*options_of_a_new_model, "--set", "--where", "--seed", "--save", "--out"], chosen)
    if bool(arguments.model) != bool(arguments.paths):
        raise Refused("--model and PATH go together; without both, the study's own recordings are analysed")
