"""Kinds of option that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path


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


def add_saving(parser: argparse.ArgumentParser, use: str) -> None:
    """`parse` sees to it that --model and paths come together."""
    parser.add_argument("--save", metavar="NAME", help="freeze the model under this name")
    parser.add_argument("--model", metavar="NAME", help=f"{use} with this saved model, storing nothing")
    parser.add_argument("paths", type=Path, nargs="*", metavar="PATH")
