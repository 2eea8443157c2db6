"""The compared feet's pictures of peak pressure on one common foot, and the test of where they differ."""

from dataclasses import replace

import numpy as np

from plantar_dash.analyses.differences.arranging import Arranged
from plantar_dash.analyses.differences.catalogue import ComparedMeasure
from plantar_dash.analyses.differences.observing import Observation
from plantar_dash.analyses.differences.results import ComparedPictures
from plantar_dash.analyses.measures.measuring import measure_foot
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.progress import Progress
from plantar_dash.numerics.inference.pictures import compare_pictures
from plantar_dash.numerics.pictures import PeakPicture, on_common_foot
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.pipeline.feet import Foot
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

_PICTURED = ("peak_kpa", "comparable_peak_kpa")


def has_pictures(study: Study, cohort: Cohort, measure: ComparedMeasure) -> bool:
    """A picture is of peaks, and so stands only beside a measure of peaks."""
    return measure.name in _PICTURED and recordings.layout(study, cohort.entries[0].layout_key).is_dense


def _picture_of(study: Study, observation: Observation) -> PeakPicture | None:
    """A foot of unknown side cannot be mirrored."""
    if not observation.values or not observation.entry.label.side:
        return None
    measures = measure_foot(study, Foot(observation.entries))
    return None if isinstance(measures, Unavailable) else measures.picture


def compared_pictures(study: Study, rows: Arranged, seed: int, progress: Progress) -> ComparedPictures | None:
    pictures = {}
    used = rows.used
    for done, row in enumerate(used):
        progress(0.8 * done / len(used), f"Drawing foot {done + 1:,} of {len(used):,}")
        if picture := _picture_of(study, rows.observations[row]):
            pictures[row] = picture
    if not pictures:
        return None
    progress(0.8, "Testing where the pictures differ")
    sides = [rows.observations[row].entry.label.side for row in pictures]
    common, layers = on_common_foot(list(pictures.values()), sides)
    stacked = np.full((len(rows.observations), *common.values.shape), np.nan)
    # A faulty sensor takes the mean of all feet, which favours no level. As 0 it would pass for an unloaded place.
    stacked[list(pictures)] = np.where(np.isnan(layers), np.nan_to_num(common.values), layers)
    stacked[:, np.isnan(common.values)] = np.nan
    tests = compare_pictures(
        stacked, rows.people, rows.levels, rows.reference, paired=rows.paired, covariates=rows.covariates, seed=seed
    )
    shown = [test for test in tests if min(test.people_level, test.people_reference) >= LEAST_PEOPLE]
    if not shown:
        return None
    return ComparedPictures(replace(common, values=common.values.round(2)), "kPa", shown)
