"""From a request to the cohort that it takes, and from that to the differences."""

from dataclasses import replace

import numpy as np

from plantar_dash.analyses.differences.arranging import Arranged, arranged
from plantar_dash.analyses.differences.catalogue import MEASURES, ComparedMeasure, sets_giving
from plantar_dash.analyses.differences.observing import observe
from plantar_dash.analyses.differences.pictures import compared_pictures, has_pictures
from plantar_dash.analyses.differences.results import DifferenceRequest, Differences
from plantar_dash.analyses.differences.splitting import ULCER, Grouping, level_called, split_called
from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.sway import finding as sway
from plantar_dash.analyses.thermal import finding as thermal
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.places import MIDDLES, Place
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.regions import toes_to_heel
from plantar_dash.model.wording import count
from plantar_dash.model.yes_no import YES
from plantar_dash.numerics.inference.means import compare_means
from plantar_dash.numerics.inference.results import MeanDifference, with_holm
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.pipeline.facts import PARTICIPANT, FactColumn, Facts, study_facts
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.progress import part
from plantar_dash.pipeline.running import Selected
from plantar_dash.pipeline.ulcer_history import is_after, recorded_history, ulcer_records
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD
from plantar_dash.study.store import Study

KIND = "differences"
METHOD_VERSION = 3
_MOST_QUICK_RECORDINGS = 300
# Halfway between neighbours lie the limits of a thermogram's regions.
_THERMAL_PLACES = {"Toes": (0.5, 0.85), "Metatarsals": (0.5, 0.75), "Arch": (0.5, 0.45), "Heel": (0.5, 0.15)}


def cohort_for(study: Study, selection: Selection, measure: ComparedMeasure) -> Cohort:
    """As the analysis that owns the measure takes it."""
    if measure.kind == "thermogram":
        return thermal.select_thermograms(study, thermal.ThermalRequest(selection, features_only=True)).cohort
    return select(study, selection, (measure.kind,))


def can_adjust_for(column: FactColumn) -> bool:
    return column.of_person and column != PARTICIPANT and column.kind != "date"


def _covariate_names(facts: Facts, typed: tuple[str, ...], split: Grouping) -> tuple[str, ...]:
    columns = [facts.column(name) for name in typed]
    for column in columns:
        if column.name == split.name:
            raise Refused(f"{column.title} is what is compared, so it cannot be adjusted for as well.")
        if not can_adjust_for(column):
            raise Refused(f"Adjust for details of a person, such as weight or age. Filter by {column.name} instead.")
    return tuple(dict.fromkeys(column.name for column in columns))


def _ulcers_of(study: Study, cohort: Cohort) -> list[list[str]]:
    """The levels alone would miss a change for a thermogram of both soles, which has no side yet."""
    records = ulcer_records(study)
    return [sorted(f"{one.side} {one.date}" for one in records.get(key, [])) for key in cohort.people]


def _selected_in(
    study: Study, request: DifferenceRequest, chosen_set: RecordingSet, measure: ComparedMeasure
) -> Selected[DifferenceRequest]:
    """The fingerprint also covers each recording's level, and the methods that measure."""
    selection = replace(request.selection, set=chosen_set)
    cohort = cohort_for(study, selection, measure)
    if not cohort.entries:
        raise Refused("No recording is left to compare. Loosen the filter, or choose other recordings.")
    split = split_called(study, cohort, request.by)
    if measure.of_both_feet and split.name in ("side", ULCER):
        raise Refused(f"The {measure.words} belongs to neither foot, so it cannot be compared by {split.name}.")
    reference = split.levels[0] if request.reference is None else level_called(split, request.reference, cohort.groups)
    adjust = _covariate_names(study_facts(study), request.adjust, split)
    inputs = fingerprint(
        cohort.fingerprint,
        [split.level_of(entry) for entry in cohort.entries],
        _ulcers_of(study, cohort) if split.name == ULCER or "ulcer_history" in adjust else None,
        sorted(recorded_history(study)["amputation"] & cohort.people.keys()) if "amputation" in adjust else None,
        (measuring.METHOD_VERSION, thermal.METHOD_VERSION, sway.METHOD_VERSION),
    )
    return Selected(
        DifferenceRequest(selection, measure.name, split.name, reference, adjust, request.seed), cohort, inputs
    )


def select_compared(study: Study, request: DifferenceRequest) -> Selected[DifferenceRequest]:
    """Where no set is chosen, the largest that has both the measure and something to compare."""
    refusals = []
    for one, measure in sets_giving(study, request.selection.set, request.measure):
        try:
            return _selected_in(study, request, one, measure)
        except Refused as refusal:
            refusals.append(refusal)
    raise refusals[0]


def is_quick(study: Study, selected: Selected[DifferenceRequest]) -> bool:
    cohort = selected.cohort
    measure = MEASURES[str(selected.request.measure)]
    if measure.kind != "pressure" or len(cohort.entries) > _MOST_QUICK_RECORDINGS:
        return False
    return not has_pictures(study, cohort, measure) and not measuring.unmeasured(study, feet_of(cohort.entries))


def _places(cohort: Cohort, measure: ComparedMeasure, regions: list[str]) -> dict[str, Place]:
    if len(regions) < 2:
        return {}
    if measure.kind == "thermogram":
        return _THERMAL_PLACES
    if set(regions) <= set(MIDDLES):
        return MIDDLES
    layout = cohort.layout
    return {name: (one.across, one.along) for name, one in zip(layout.clinical_names, layout.regions, strict=True)}


def _regions(rows: Arranged, cohort: Cohort, measure: ComparedMeasure) -> list[str]:
    """From toes to heel, as the foot is drawn."""
    regions = toes_to_heel(dict.fromkeys(region for one in rows.observations for region in one.values))
    places = _places(cohort, measure, regions)
    if measure.kind == "thermogram" or places is MIDDLES or not set(regions) <= set(places):
        return regions
    return sorted(regions, key=lambda region: (-places[region][1], places[region][0]))


def _if_enough(row: MeanDifference) -> MeanDifference:
    if min(row.people_level, row.people_reference) >= LEAST_PEOPLE:
        return row
    untested = replace(row, difference=None, low=None, high=None, g=None, p=None, p_adjusted=None, reason=WITHHELD)
    return replace(untested, mean_level=None, mean_reference=None, changes=())


def _tests(rows: Arranged, regions: list[str], *, adjusted: bool) -> list[MeanDifference]:
    """Adjusted or not, they rest on the same people."""
    values = rows.values(regions)
    if not adjusted:
        values[np.setdiff1d(np.arange(len(values)), rows.used)] = np.nan
    covariates = rows.covariates if adjusted else None
    found = compare_means(values, rows.people, rows.levels, rows.reference, paired=rows.paired, covariates=covariates)
    return with_holm([_if_enough(row) for level in rows.compared for row in found if row.level == level])


def _sideless_ulcers(study: Study, rows: Arranged) -> list[str]:
    records = ulcer_records(study)
    people = set()
    for row in rows.used:
        label = rows.observations[row].entry.label
        sides = {one.side for one in records.get(label.key, []) if not is_after(one, label.date)}
        if rows.levels[row] == YES and label.side not in sides:
            people.add(label.key)
    return [f"The ulcer's side is not known for {count(len(people), 'person')}, so both feet count."] if people else []


def find_differences(study: Study, selected: Selected[DifferenceRequest], progress: Progress) -> Differences:
    request = selected.request
    cohort = selected.cohort
    measure = MEASURES[str(request.measure)]
    observations, left_out = observe(study, cohort, measure, part(progress, 0, 0.6))
    if not any(one.values for one in observations):
        example = f" For one: {left_out[0].reason}" if left_out else ""
        raise Refused(f"None of these recordings gives a {measure.words}. Choose another measure.{example}")

    split = split_called(study, cohort, request.by)
    rows = arranged(observations, split, str(request.reference), study_facts(study), request.adjust)
    regions = _regions(rows, cohort, measure)
    used = [rows.observations[row] for row in rows.used]
    pictures = None
    if has_pictures(study, cohort, measure):
        pictures = compared_pictures(study, rows, request.seed, part(progress, 0.6, 1))
    return Differences(
        request=request,
        set=cohort.set,
        measure_name=measure.name,
        by_title=split.title,
        reference=rows.reference,
        levels=rows.compared,
        phrases={level: split.phrase(level) for level in (rows.reference, *rows.compared)},
        paired=rows.paired,
        regions=regions,
        places=_places(cohort, measure, regions),
        rows=_tests(rows, regions, adjusted=True),
        unadjusted=_tests(rows, regions, adjusted=False) if rows.covariates else [],
        means=rows.person_means(regions),
        people={one.key: cohort.people[one.key] for one in used},
        entries=list({entry.id: entry for one in used for entry in one.entries}.values()),
        observations=len(used),
        left_out=left_out,
        notes=[*rows.notes, *(_sideless_ulcers(study, rows) if split.name == ULCER else [])],
        pictures=pictures,
    )
