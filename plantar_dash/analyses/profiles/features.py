"""A cohort's features for clustering. Each recording is processed once per setting, and a foot pools its trials."""

from dataclasses import dataclass, field, replace

from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.analyses.profiles.method.pooling import pooled
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.measuring import Measured, is_cached, measure_each, uncached
from plantar_dash.pipeline.preprocessing import prepare
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.study.store import Study

METHOD_VERSION = 3
MIN_FEET = 3


@dataclass(frozen=True)
class PreprocessingRequest:
    selection: Selection
    preprocessing: Preprocessing


@dataclass(frozen=True)
class MeasuredFeet(Measured[FootFeatures]):
    """`features` are of `feet`, and the cohort has the first trial of each."""

    feet: list[Foot]
    load_regions: list[str] = field(default_factory=list)


def require_enough_to_cluster(measured: MeasuredFeet) -> None:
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


def _trial_features(study: Study, entry: Entry, settings: Preprocessing, layout: Layout | None = None) -> FootFeatures:
    if entry.set.is_one_force:
        raise Refused("This insole gives one force for the whole foot, and a profile needs regions.")
    return foot_features(prepare(study, entry, settings, layout))


def measure(
    study: Study, cohort: Cohort, settings: Preprocessing, progress: Progress = silent
) -> Measured[FootFeatures]:
    """Of each recording by itself."""

    def features(entry: Entry, layout: Layout) -> FootFeatures:
        return _trial_features(study, entry, settings, layout)

    cohort = replace(cohort, layout=replace(cohort.layout, quantity=settings.quantity))
    return measure_each(study, cohort, _key(settings), features, FootFeatures, progress)


def measure_feet(study: Study, cohort: Cohort, settings: Preprocessing, progress: Progress = silent) -> MeasuredFeet:
    """Of each foot, from those of its trials that can be analysed."""
    trials = measure(study, cohort, settings, progress)
    features_of = {entry.id: features for entry, features in zip(trials.cohort.entries, trials.features, strict=True)}
    feet = feet_of(trials.cohort.entries)
    return MeasuredFeet(
        cohort=trials.cohort.only([foot.entries[0] for foot in feet]),
        features=[pooled([features_of[entry.id] for entry in foot.entries]) for foot in feet],
        left_out=trials.left_out,
        feet=feet,
    )


def features_of_foot(study: Study, foot: Foot, settings: Preprocessing) -> FootFeatures:
    """Of one foot, as `measure_feet` has them. It is refused if none of its trials can be analysed."""
    trials = []
    reasons = []
    for entry in foot.entries:
        try:
            trials.append(_trial_features(study, entry, settings))
        except Refused as refusal:
            reasons.append(str(refusal))
    if not trials:
        raise Refused(reasons[0])
    return pooled(trials)


def run_preprocessing(study: Study, request: PreprocessingRequest, progress: Progress = silent) -> None:
    measure(study, select(study, request.selection), request.preprocessing, progress)
