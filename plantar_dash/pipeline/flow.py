"""Counting people and feet at each step by which a cohort was chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from plantar_dash.model.criteria import Criterion
from plantar_dash.model.flow import Flow, FlowRow, Headcount
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.feet import one_trial_each

IN_STUDY = "In the study, with such recordings"
NOT_WITHDRAWN = "Not withdrawn"
NOT_EXCLUDED = "Not excluded by staff"
USABLE = "Usable recordings"
ANALYSED = "Analysed"


@dataclass(frozen=True)
class Stage:
    """What is `kept` after a step. A filter drops the `unknown` because nothing tells whether they meet it."""

    step: str | Criterion
    kept: list[Entry]
    unknown: list[Entry] = field(default_factory=list)


def headcount(entries: Sequence[Entry]) -> Headcount:
    are_feet = all(entry.kind == "pressure" for entry in entries)
    return Headcount(
        people=len({entry.label.key for entry in entries}),
        feet=len(one_trial_each(entries)) if are_feet else None,
        recordings=len({entry.id for entry in entries}),
    )


def usable_stages(entries: list[Entry]) -> list[Stage]:
    not_excluded = [entry for entry in entries if not entry.marks.excluded]
    usable = [entry for entry in not_excluded if not entry.quality.unusable]
    return [Stage(NOT_EXCLUDED, not_excluded), Stage(USABLE, usable)]


def flow_of(stages: Sequence[Stage], analysed: list[Entry]) -> Flow:
    """Empty for a result that takes nothing from the study."""
    if not stages:
        return []
    rows: Flow = []
    before: list[Entry] = []
    once_each = list({(entry.id, entry.set): entry for entry in analysed}.values())  # A thermogram may have two feet.
    for stage in [*stages, Stage(ANALYSED, once_each)]:
        is_unchanged = rows and len(stage.kept) == len(before)
        remaining = rows[-1].remaining if is_unchanged else headcount(stage.kept)
        lost_as_unknown = {entry.label.key for entry in stage.unknown} - {entry.label.key for entry in stage.kept}
        rows.append(FlowRow(stage.step, remaining, len(lost_as_unknown)))
        before = stage.kept
    return rows
