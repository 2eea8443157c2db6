"""Failures whose message is written for the user."""

from dataclasses import dataclass


class Refused(Exception):
    """The input cannot be used. The message names the place and the remedy."""


@dataclass(frozen=True)
class Question:
    """Something only the user can decide. `options` maps each answer to its wording."""

    key: str
    options: dict[str, str]


class NeedsInput(Refused):
    """The input is ambiguous; an answer to `question` makes it usable."""

    def __init__(self, message: str, question: Question) -> None:
        super().__init__(message)
        self.question = question


class NotNeeded(Refused):
    """The file is understood, and adds nothing to a study."""


@dataclass(frozen=True)
class Unavailable:
    """Stands in the place of a value that could not be had, where the rest of the work goes on."""

    reason: str
