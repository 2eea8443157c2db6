"""The flow of exclusions as a table, and as a section of a report."""

from itertools import pairwise

from plantar_dash.model.flow import Flow, FlowRow
from plantar_dash.model.wording import count
from plantar_dash.pipeline.filtering.applying import is_by_order
from plantar_dash.pipeline.filtering.words import criterion_words
from plantar_dash.pipeline.flow import ANALYSED
from plantar_dash.present.document import Section
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study

FLOW_TITLE = "Flow of exclusions"


def _step_words(study: Study, row: FlowRow, before: FlowRow) -> str:
    if row.step == ANALYSED and row.remaining != before.remaining:
        return f"{ANALYSED} (the others held nothing that this analysis could measure)"
    if isinstance(row.step, str):
        return row.step
    words = criterion_words(study, row.step)
    if not row.unknown_people:
        return words
    what = "order" if is_by_order(row.step) else "value"
    return f"{words} ({count(row.unknown_people, 'person')} left out as the {what} is not known)"


def flow_table(study: Study, flow: Flow) -> Table:
    has_feet = all(row.remaining.feet is not None for row in flow)
    rows: list[list[Cell]] = []
    for before, row in pairwise([flow[0], *flow]):
        had, left = before.remaining, row.remaining
        lost = (had.feet or 0) - (left.feet or 0) if has_feet else had.recordings - left.recordings
        feet = left.feet if has_feet else None
        rows.append(
            [_step_words(study, row, before), had.people - left.people, lost, left.people, feet, left.recordings]
        )
    lost_title = "Feet left out" if has_feet else "Recordings left out"
    return Table(["Step", "People left out", lost_title, "People", "Feet", "Recordings"], rows).without_empty_columns()


def flow_words(flow: Flow) -> str:
    return f"Analysed: {flow[-1].remaining}. In the study: {flow[0].remaining}."


def flow_section(study: Study, flow: Flow) -> Section:
    notes = ["People, feet and recordings are those that remain. A person is left out with their last recording."]
    if flow[0].remaining.feet is not None:
        notes.append("A foot counts once for each session, condition and activity.")
    return Section(FLOW_TITLE, [flow_words(flow)], table=flow_table(study, flow), notes=notes)
