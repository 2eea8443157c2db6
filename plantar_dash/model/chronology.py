"""Which of two recordings came first, where that is known."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from plantar_dash.model.recording import Label
from plantar_dash.model.time_words import is_named_earlier, place_in_time

T = TypeVar("T")


def _are_of_one_day(label: Label, other: Label) -> bool:
    if label.date or other.date:
        return label.date == other.date
    return label.session.casefold() == other.session.casefold()


def _unless_contradicted(comes_first: bool, label: Label, other: Label) -> bool | None:
    """Arrival and session numbers may only be the order of upload, which "old shoes" in second place puts in doubt."""
    first, second = (label, other) if comes_first else (other, label)
    first_stage, _ = place_in_time(first.footwear or "")
    second_stage, _ = place_in_time(second.footwear or "")
    return None if second_stage < 0 <= first_stage else comes_first


def is_earlier(label: Label, other: Label) -> bool | None:
    """By date and time of day, and then by words such as before and after. None where nothing tells."""
    if label is other:
        return None
    if label.date and other.date and label.date != other.date:
        return label.date < other.date
    if _are_of_one_day(label, other) and label.time and other.time and label.time != other.time:
        by_clock = label.time < other.time
        is_stated = not (label.dated_on_arrival or other.dated_on_arrival)
        return by_clock if is_stated else _unless_contradicted(by_clock, label, other)
    by_session = is_named_earlier(label.session, other.session)
    if by_session is not None and label.session.isdigit() and other.session.isdigit():
        return _unless_contradicted(by_session, label, other)
    answers = {by_session, is_named_earlier(label.footwear or "", other.footwear or "")} - {None}
    if answers:
        return answers.pop() if len(answers) == 1 else None
    if (label.session, label.footwear) == (other.session, other.footwear):
        return is_named_earlier(label.trial, other.trial)
    # Each session and each footwear counts its own trials, so only their words tell.
    stage, _ = place_in_time(label.trial)
    other_stage, _ = place_in_time(other.trial)
    return None if stage == other_stage else stage < other_stage


def in_time_order(things: Iterable[T], label_of: Callable[[T], Label]) -> list[T]:
    """Earliest first. Where the order is not known, the given one stays."""
    waiting = [(label_of(thing), thing) for thing in things]
    ordered = []
    while waiting:
        labels = [label for label, _ in waiting]
        # Not knowing is not transitive, so no sort key can do this. Names that contradict the clock free nothing.
        free = (i for i, label in enumerate(labels) if not any(is_earlier(other, label) for other in labels))
        _, thing = waiting.pop(next(free, 0))
        ordered.append(thing)
    return ordered


def shares_day(label: Label, every: Iterable[Label]) -> bool:
    """Whether it takes the time of day to tell this one from another."""
    return any(_are_of_one_day(label, other) and other.time != label.time for other in every)


def occasions(labels: Sequence[Label]) -> list[str]:
    return [label.occasion_words(with_time=shares_day(label, labels)) for label in labels]
