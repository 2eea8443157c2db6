"""Preprocessing one recording for a look, or a cohort for analysis. Each foot is processed once per setting."""

from dataclasses import dataclass

from plantar_dash.analysis.footprints import with_regions
from plantar_dash.analysis.profiles.features import METHOD_VERSION, FootFeatures, foot_features
from plantar_dash.analysis.profiles.preprocess import Prepared, preprocess
from plantar_dash.analysis.profiles.settings import Preprocessing
from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import Cohort, LeftOut, Selection, select
from plantar_dash.workflows.progress import Progress, in_threads, silent

MIN_FEET = 3
_SAVE_EVERY = 200


@dataclass(frozen=True)
class PreprocessingRequest:
    selection: Selection
    preprocessing: Preprocessing


@dataclass(frozen=True)
class Measured:
    """The feet of a cohort that could be analysed, with their features, and the others."""

    cohort: Cohort
    features: list[FootFeatures]
    left_out: list[LeftOut]

    def require_enough_to_cluster(self) -> None:
        if len(self.features) < MIN_FEET:
            example = "".join(f" Left out: {foot.entry.file}. {foot.reason}" for foot in self.left_out[:1])
            raise Refused(
                f"Too few feet: clustering needs at least {MIN_FEET}, and this cohort has {len(self.features)}. "
                f"Add more recordings.{example}"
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
    return fingerprint(METHOD_VERSION, settings)


def is_measured(study: Study, cohort: Cohort, settings: Preprocessing) -> bool:
    return len(recordings.cached_features(study, _key(settings), cohort.entries)) == len(cohort.entries)


def measure(study: Study, cohort: Cohort, settings: Preprocessing, progress: Progress = silent) -> Measured:
    cached = recordings.cached_features(study, _key(settings), cohort.entries)
    missing = [entry for entry in cohort.entries if entry.id not in cached]
    layouts = {key: recordings.layout(study, key) for key in {entry.layout_key for entry in missing}}

    def features_or_reason(entry: Entry) -> str:
        try:
            foot = prepare(study, entry, settings, layouts[entry.layout_key])
            return to_json(foot_features(foot))
        except Refused as refusal:
            return to_json(str(refusal))

    fresh = []
    results = in_threads(features_or_reason, missing, lambda e: 8 * e.samples * layouts[e.layout_key].channels)
    for done, (entry, data) in enumerate(zip(missing, results, strict=True), 1):
        cached[entry.id] = data
        fresh.append((entry, data))
        if done % _SAVE_EVERY == 0 or done == len(missing):
            recordings.cache_features(study, _key(settings), fresh)
            fresh = []
        progress(done / len(missing), f"Preprocessing foot {done:,} of {len(missing):,}")

    kept, features, left_out = [], [], list(cohort.left_out)
    for entry in cohort.entries:
        item: FootFeatures | str = from_json(cached[entry.id], FootFeatures | str)  # type: ignore[arg-type]
        if isinstance(item, str):
            left_out.append(LeftOut(entry, item))
        else:
            kept.append(entry)
            features.append(item)
    return Measured(cohort.only(kept), features, left_out)


def run_preprocessing(study: Study, request: PreprocessingRequest, progress: Progress = silent) -> None:
    measure(study, select(study, request.selection), request.preprocessing, progress)
