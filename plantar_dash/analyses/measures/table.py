"""The study's measures as one tidy table: a row for each foot and region, or for each step and region."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from plantar_dash.analyses.measures import columns
from plantar_dash.analyses.measures.choosing import chosen_feet, chosen_regions, study_feet
from plantar_dash.analyses.measures.columns import Variable
from plantar_dash.analyses.measures.comparing import BetweenFeet, between_feet
from plantar_dash.analyses.measures.measuring import measure_ahead, measure_feet
from plantar_dash.analyses.measures.results import FootNumbers, RegionMeasures
from plantar_dash.model.criteria import Where
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.flow import flow_of, usable_stages
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.present.flow import flow_table
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study

_DECIMALS = 4
_PEOPLE_AT_ONCE = 50
Record = dict[str, Cell]


@dataclass(frozen=True)
class MeasuresTable:
    """`variables` describe the columns of `rows`. `feet` has what holds for a whole foot, once for each."""

    variables: list[Variable]
    rows: Table
    feet: Table
    left_out: list[LeftOut]
    people: set[str]
    flow: Table

    @property
    def dictionary(self) -> Table:
        return columns.dictionary(self.variables)


def _tidy(value: Cell) -> Cell:
    if not isinstance(value, float):
        return value
    return None if math.isnan(value) else round(float(value), _DECIMALS)


def _table(variables: list[Variable], records: Iterable[Record]) -> Table:
    names = [variable.name for variable in variables]
    return Table(names, [[record.get(name) for name in names] for record in records])


def _with_interval(name: str, estimate: Estimate | None) -> Record:
    if estimate is None:
        return {}
    low, high = columns.limit_names(name)
    return {name: _tidy(estimate.mean), low: _tidy(estimate.low), high: _tidy(estimate.high)}


def _foot_record(numbers: FootNumbers, both: BetweenFeet) -> Record:
    if numbers.activity == "standing":
        return {"standing_s": _tidy(numbers.standing_s)}
    timing = numbers.timing
    return {
        "steps": numbers.steps,
        "mid_gait": numbers.are_mid_gait,
        **_with_interval("contact_s", timing.contact_s),
        **_with_interval("stride_s", timing.stride_s),
        "stride_cv": _tidy(timing.stride_cv),
        "cadence_per_min": _tidy(timing.cadence_per_min),
        "double_support_pct": _tidy(both.double_support_pct),
        "contact_symmetry_pct": _tidy(both.contact_symmetry_pct),
        "force_symmetry_pct": _tidy(both.force_symmetry_pct),
    }


def _region_and_note(numbers: FootNumbers, region: RegionMeasures) -> Record:
    notes = [region.note, "logged too slowly for peaks" if numbers.why_no_peak else None]
    return {"region": region.name, "note": "; ".join(filter(None, notes)) or None}


def _region_records(numbers: FootNumbers) -> Iterator[Record]:
    for region in numbers.regions:
        record = _region_and_note(numbers, region)
        for measure in columns.OF_REGION:
            record |= _with_interval(measure.name, region.estimate(measure.name))
        yield record


def _step_records(numbers: FootNumbers) -> Iterator[Record]:
    per_step = numbers.per_step
    if per_step is None:
        return
    for index, entry in enumerate(per_step.entries):
        of_step: Record = {
            "step": index + 1,
            "trial": entry.label.trial or None,
            "start_s": _tidy(per_step.start_s[index]),
            "contact_s": _tidy(per_step.contact_s[index]),
            "stride_s": _tidy(per_step.stride_s[index]),
        }
        for region in numbers.regions:
            measures = {name: _tidy(values[index]) for name, values in per_step.regions[region.name].items()}
            yield of_step | _region_and_note(numbers, region) | measures


def _between_by_occasion(measured: list[FootNumbers]) -> dict[tuple[object, ...], BetweenFeet]:
    by_side: dict[tuple[object, ...], dict[str | None, FootNumbers]] = defaultdict(dict)
    for numbers in measured:
        by_side[numbers.foot.occasion_key][numbers.foot.side] = numbers
    return {
        occasion: between_feet(feet["left"], feet["right"])
        for occasion, feet in by_side.items()
        if "left" in feet and "right" in feet
    }


def _with_partners(chosen: list[Foot], every: list[Foot]) -> list[Foot]:
    """Double support and symmetry need the other foot, even where only one side is asked for."""
    occasions = {foot.occasion_key for foot in chosen}
    return [foot for foot in every if foot.occasion_key in occasions]


def _in_batches(feet: list[Foot]) -> Iterator[list[Foot]]:
    """Of whole people, so that partners stay together. Every step of a whole clinic would take a gigabyte."""
    people = (list(own) for _, own in groupby(feet, key=lambda foot: foot.key))
    while batch := list(islice(people, _PEOPLE_AT_ONCE)):
        yield [foot for own in batch for foot in own]


def measures_table(
    study: Study, *, per_step: bool = False, where: Where = (), regions: Where = (), progress: Progress = silent
) -> MeasuresTable:
    """Nothing is stored but the cache, so the table is always of the study as it is now."""
    before = study_feet(study)
    measure_ahead(study, _with_partners(chosen_feet(study, before, where)[0], before.feet), progress)
    found = study_feet(study)  # Again, since somebody may have withdrawn while that ran.
    feet, stages = chosen_feet(study, found, where)
    variables = [*(columns.PER_STEP if per_step else columns.PER_REGION), *found.sheet_variables]
    records_of = _step_records if per_step else _region_records
    asked = {entry for foot in feet for entry in foot.entries}
    rows: list[list[Cell]] = []
    of_feet = []
    analysed: list[Entry] = []
    left_out: list[LeftOut] = []
    present: set[str] = set()
    for batch in _in_batches(_with_partners(feet, found.feet)):
        with_partners, own_left_out = measure_feet(study, batch)
        left_out += [one for one in own_left_out if one.entry in asked]
        between = _between_by_occasion(with_partners)
        for numbers in with_partners:
            if numbers.entries[0] not in asked or (per_step and not numbers.per_step):
                continue
            both = between.get(numbers.foot.occasion_key) if numbers.foot.side else None
            of_foot = found.facts(numbers.foot) | _foot_record(numbers, both or BetweenFeet())
            of_feet.append(of_foot)
            rows += _table(variables, (of_foot | record for record in records_of(numbers))).rows
            analysed += numbers.entries
            present.update(region.name for region in numbers.regions)

    names = chosen_regions(present, regions)
    headings = [variable.name for variable in variables]
    region_column = headings.index(columns.REGION.name)
    flow = flow_of([*stages, *usable_stages(stages[-1].kept)], analysed)
    return MeasuresTable(
        variables=variables,
        rows=Table(headings, [row for row in rows if row[region_column] in names]),
        feet=_table(columns.PER_FOOT, of_feet),
        left_out=left_out,
        people={entry.label.key for entry in analysed},
        flow=flow_table(study, flow),
    )
