"""Measuring each recording once per setting, whatever the analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from plantar_dash.model.arrays import fingerprint, from_json, to_json
from plantar_dash.model.bouts import ACTIVITIES, Activity
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.cohort import Cohort, LeftOut
from plantar_dash.pipeline.progress import Progress, in_threads, silent
from plantar_dash.study import recordings
from plantar_dash.study.samples import Lost
from plantar_dash.study.store import Study

T = TypeVar("T")
_SAVE_EVERY = 200
_ROW_FORMAT = 2  # Rows of another format are not found, and so are measured again.


@dataclass(frozen=True)
class Measured(Generic[T]):
    """The recordings of a cohort that could be analysed, with their features, and the others."""

    cohort: Cohort
    features: list[T]
    left_out: list[LeftOut]

    @property
    def example_left_out(self) -> str:
        if not self.left_out:
            return ""
        first = self.left_out[0]
        return f" Left out: {first.entry.file}. {first.reason}"


@dataclass(frozen=True)
class _CachedRow(Generic[T]):
    """A recording's features, unless they are `unavailable`."""

    features: T | None = None
    unavailable: Unavailable | None = None


def _cache_key(key: str) -> str:
    return fingerprint(key, _ROW_FORMAT)


def _part(entry: Entry) -> tuple[int, Activity]:
    return entry.id, entry.set.activity


def _cached_rows(study: Study, entries: list[Entry], cache_key: str) -> dict[tuple[int, Activity], str]:
    found: dict[tuple[int, Activity], str] = {}
    for activity in ACTIVITIES:
        own = [entry for entry in entries if entry.set.activity == activity]
        rows = recordings.cached_features(study, cache_key, own)
        found |= {(entry_id, activity): row for entry_id, row in rows.items()}
    return found


def uncached(study: Study, entries: list[Entry], key: str) -> list[Entry]:
    cached = _cached_rows(study, entries, _cache_key(key))
    return [entry for entry in entries if _part(entry) not in cached]


def is_cached(study: Study, cohort: Cohort, key: str) -> bool:
    """Whether `measure_each` would have nothing left to measure."""
    return not uncached(study, cohort.entries, key)


def measure_each(
    study: Study,
    cohort: Cohort,
    key: str,
    features_of: Callable[[Entry, Layout], T],
    kind: type[T],
    progress: Progress = silent,
) -> Measured[T]:
    """`key` must change with every setting that the features depend on. A refusal leaves the recording out."""
    key = _cache_key(key)
    cached = _cached_rows(study, cohort.entries, key)
    missing = [entry for entry in cohort.entries if _part(entry) not in cached]
    # Later steps may read the samples of a recording whose features are cached.
    lost = recordings.find_lost(study, [entry for entry in cohort.entries if _part(entry) in cached])
    layouts = {name: recordings.layout(study, name) for name in {entry.layout_key for entry in missing}}

    def measured_row(entry: Entry) -> str | Lost:
        try:
            features = features_of(entry, layouts[entry.layout_key])
        except Lost as loss:
            return loss
        except Refused as refusal:
            return to_json(_CachedRow(unavailable=Unavailable(str(refusal))))
        return to_json(_CachedRow(features=features))

    def size_bytes(entry: Entry) -> int:
        return 8 * entry.samples * layouts[entry.layout_key].channels

    fresh = []
    results = in_threads(measured_row, missing, size_bytes)
    for done, (entry, data) in enumerate(zip(missing, results, strict=True), 1):
        if isinstance(data, Lost):  # Not cached, since importing the file again repairs it.
            lost[entry.id] = str(data)
        else:
            cached[_part(entry)] = data
            fresh.append((entry, data))
        if done % _SAVE_EVERY == 0 or done == len(missing):
            recordings.cache_features(study, key, fresh)
            fresh = []
        progress(done / len(missing), f"Measuring recording {done:,} of {len(missing):,}")
    if missing:
        recordings.forget_old_features(study)

    kept: list[Entry] = []
    features: list[T] = []
    left_out = list(cohort.left_out)
    for entry in cohort.entries:
        if entry.id in lost:
            left_out.append(LeftOut(entry, lost[entry.id]))
            continue
        row = from_json(cached[_part(entry)], _CachedRow[kind])  # type: ignore[valid-type]
        if row.unavailable:
            left_out.append(LeftOut(entry, row.unavailable.reason))
        elif row.features is not None:
            kept.append(entry)
            features.append(row.features)
    return Measured(cohort.only(kept), features, left_out)
