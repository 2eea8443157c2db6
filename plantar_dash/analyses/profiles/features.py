"""A cohort's features for clustering. Each foot is processed once per setting."""

from dataclasses import dataclass, replace

from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.pipeline.measuring import Measured, is_cached, measure_each, uncached
from plantar_dash.pipeline.preprocessing import prepare
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.study.store import Study

METHOD_VERSION = 2
MIN_FEET = 3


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


def _key(settings: Preprocessing) -> str:
    return fingerprint("profiles", METHOD_VERSION, named_fields(settings))


def unmeasured(study: Study, entries: list[Entry], settings: Preprocessing) -> list[Entry]:
    return uncached(study, entries, _key(settings))


def is_measured(study: Study, cohort: Cohort, settings: Preprocessing) -> bool:
    return is_cached(study, cohort, _key(settings))


def measure(
    study: Study, cohort: Cohort, settings: Preprocessing, progress: Progress = silent
) -> Measured[FootFeatures]:
    def features(entry: Entry, layout: Layout) -> FootFeatures:
        return foot_features(prepare(study, entry, settings, layout))

    cohort = replace(cohort, layout=replace(cohort.layout, quantity=settings.quantity))
    return measure_each(study, cohort, _key(settings), features, FootFeatures, progress)


def run_preprocessing(study: Study, request: PreprocessingRequest, progress: Progress = silent) -> None:
    measure(study, select(study, request.selection), request.preprocessing, progress)
