"""Preprocessing one recording for a look, or a cohort for analysis. Each foot is processed once per setting."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, replace

from plantar_dash.analysis.footprints import with_regions
from plantar_dash.analysis.profiles.features import FootFeatures, foot_features
from plantar_dash.analysis.profiles.preprocess import Prepared, preprocess
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.machine import taking
from plantar_dash.model.methods import METHOD_VERSIONS
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import Cohort, Selection, select
from plantar_dash.workflows.measuring import Measured, measure_each
from plantar_dash.workflows.progress import Progress, silent

MIN_FEET = 3
_SHORT_CALLS_VALUES = 150_000


@dataclass(frozen=True)
class PreprocessingRequest:
    selection: Selection
    preprocessing: Preprocessing


def require_enough_to_cluster(measured: Measured[FootFeatures]) -> None:
    if len(measured.features) < MIN_FEET:
        raise Refused(
            f"Too few feet: clustering needs at least {MIN_FEET}, and this cohort has {len(measured.features)}. "
            f"Add more recordings.{measured.example_left_out}"
        )


def signal_and_regions(study: Study, entry: Entry, layout: Layout | None = None) -> tuple[Signal, Layout]:
    signal = recordings.signal(study, entry.id)
    return signal, with_regions(
        signal, layout or recordings.layout(study, entry.layout_key), entry.label.side, entry.marks
    )


def prepare(study: Study, entry: Entry, settings: Preprocessing, layout: Layout | None = None) -> Prepared:
    signal, layout = signal_and_regions(study, entry, layout)
    return preprocess(signal, layout, entry.set.activity, settings, entry.marks)


def _key(settings: Preprocessing) -> str:
    return fingerprint("profiles", METHOD_VERSIONS["profiles"], settings)


def is_measured(study: Study, cohort: Cohort, settings: Preprocessing) -> bool:
    return len(recordings.cached_features(study, _key(settings), cohort.entries)) == len(cohort.entries)


def measure(
    study: Study, cohort: Cohort, settings: Preprocessing, progress: Progress = silent
) -> Measured[FootFeatures]:
    turn = threading.Lock()

    def features(entry: Entry, layout: Layout) -> FootFeatures:
        with taking(turn) if entry.samples * layout.channels < _SHORT_CALLS_VALUES else nullcontext():
            return foot_features(prepare(study, entry, settings, layout))

    cohort = replace(cohort, layout=replace(cohort.layout, quantity=settings.quantity))
    return measure_each(study, cohort, _key(settings), features, FootFeatures, progress)


def run_preprocessing(study: Study, request: PreprocessingRequest, progress: Progress = silent) -> None:
    measure(study, select(study, request.selection), request.preprocessing, progress)
