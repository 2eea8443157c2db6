"""Measuring each recording once per setting, whatever the analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.cohort import Cohort, LeftOut
from plantar_dash.pipeline.progress import Progress, in_threads, silent
from plantar_dash.study import recordings
from plantar_dash.study.samples import Lost
from plantar_dash.study.store import Study

T = TypeVar("T")
_SAVE_EVERY = 200


@dataclass(frozen=True)
class Measured(Generic[T]):
    """The recordings of a cohort that could be analysed, with their features, and the others."""

    cohort: Cohort
    features: list[T]
    left_out: list[LeftOut]

    @property
    def example_left_out(self) -> str:
        return "".join(f" Left out: {foot.entry.file}. {foot.reason}" for foot in self.left_out[:1])


def measure_each(
    study: Study,
    cohort: Cohort,
    key: str,
    features_of: Callable[[Entry, Layout], T],
    kind: type[T],
    progress: Progress = silent,
) -> Measured[T]:
    """`key` must change with every setting that the features depend on. A refusal leaves the recording out."""
    cached = recordings.cached_features(study, key, cohort.entries)
    missing = [entry for entry in cohort.entries if entry.id not in cached]
    # Later steps may read the samples of a recording whose features are cached.
    lost = recordings.find_lost(study, [entry for entry in cohort.entries if entry.id in cached])
    layouts = {name: recordings.layout(study, name) for name in {entry.layout_key for entry in missing}}

    def features_or_reason(entry: Entry) -> str | Lost:
        try:
            return to_json(features_of(entry, layouts[entry.layout_key]))
        except Lost as loss:
            return loss
        except Refused as refusal:
            return to_json(str(refusal))

    fresh = []
    results = in_threads(features_or_reason, missing, lambda e: 8 * e.samples * layouts[e.layout_key].channels)
    for done, (entry, data) in enumerate(zip(missing, results, strict=True), 1):
        if isinstance(data, Lost):  # Not cached, since importing the file again repairs it.
            lost[entry.id] = str(data)
        else:
            cached[entry.id] = data
            fresh.append((entry, data))
        if done % _SAVE_EVERY == 0 or done == len(missing):
            recordings.cache_features(study, key, fresh)
            fresh = []
        progress(done / len(missing), f"Measuring recording {done:,} of {len(missing):,}")
    if missing:
        recordings.forget_old_features(study)

    kept, features = [], []
    left_out = list(cohort.left_out)
    for entry in cohort.entries:
        item: T | str = lost.get(entry.id) or from_json(cached[entry.id], kind | str)  # type: ignore[arg-type]
        if isinstance(item, str):
            left_out.append(LeftOut(entry, item))
        else:
            kept.append(entry)
            features.append(item)
    return Measured(cohort.only(kept), features, left_out)
