"""Measuring a study's feet. Each trial is measured once, and pooled with the others whenever it is asked for."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from plantar_dash.analyses.measures import pooling
from plantar_dash.analyses.measures.choosing import study_feet
from plantar_dash.analyses.measures.means import FootMeans, TrialMeans, pooled_means, trial_means
from plantar_dash.analyses.measures.results import FootMeasures, FootNumbers, TrialSensors
from plantar_dash.analyses.measures.trials import TrialDrawing, TrialNumbers, measure_trial
from plantar_dash.model.arrays import field_values, fingerprint, from_json, to_json
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.pipeline.cohort import LeftOut, reason_left_out
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.soles import sole_of
from plantar_dash.study import recordings, trial_cache
from plantar_dash.study.samples import Lost
from plantar_dash.study.store import Study

METHOD_VERSION = 4
JOB = "measures"
_TRIALS_AT_ONCE = 50
# Each trial has a row of each kind.
_KINDS = _NUMBERS, _MEANS, _DRAWINGS = "measures", "means", "drawings"

T = TypeVar("T")
_Rows = dict[tuple[int, str], str]  # By a recording's id and activity.


@dataclass(frozen=True)
class _StoredTrial(Generic[T]):
    """A trial's numbers or their means, unless they are `unavailable`."""

    numbers: T | None = None
    unavailable: Unavailable | None = None


def _key(kind: str, activity: str) -> str:
    return f"{kind} {METHOD_VERSION} {activity}"


def _fingerprints_by_device(own: list[Entry]) -> dict[str, str]:
    by_device = defaultdict(list)
    for entry in own:
        if entry.kind == "pressure":
            by_device[entry.set.device].append(entry)
    return {device: fingerprint(entries) for device, entries in by_device.items()}


def _usable(feet: Iterable[Foot]) -> list[Entry]:
    return [entry for foot in feet for entry in foot.entries if not reason_left_out(entry)]


class _Cache:
    """A trial's regions and bouts can rest on the person's other recordings, so a change to any outdates its rows."""

    def __init__(self, study: Study, feet: Sequence[Foot]) -> None:
        self._study = study
        people = recordings.of_people(study, {foot.key for foot in feet})
        by_device = {key: _fingerprints_by_device(own) for key, own in people.items()}
        self._bases = {
            (entry.id, entry.set.activity): fingerprint(entry, by_device[entry.label.key].get(entry.set.device))
            for entry in _usable(feet)
        }

    def _bases_by_activity(self, entries: Iterable[Entry]) -> dict[str, dict[int, str]]:
        bases: dict[str, dict[int, str]] = defaultdict(dict)
        for entry in entries:
            bases[entry.set.activity][entry.id] = self._bases[entry.id, entry.set.activity]
        return bases

    def rows(self, kind: str, entries: Iterable[Entry]) -> _Rows:
        return {
            (entry_id, activity): data
            for activity, bases in self._bases_by_activity(entries).items()
            for entry_id, data in trial_cache.read(self._study, _key(kind, activity), bases).items()
        }

    def unmeasured(self, feet: Iterable[Foot]) -> list[Entry]:
        usable = _usable(feet)
        cached = {}
        for activity, bases in self._bases_by_activity(usable).items():
            each_kind = (trial_cache.cached_ids(self._study, _key(kind, activity), bases) for kind in _KINDS)
            cached[activity] = set.intersection(*each_kind)
        return [entry for entry in usable if entry.id not in cached[entry.set.activity]]

    def _rows_of(self, entry: Entry) -> list[tuple[str, int, str, str]]:
        drawing = None
        try:
            signal = recordings.signal(self._study, entry.id)
            layout = recordings.layout(self._study, entry.layout_key)
            sole = sole_of(self._study, entry, signal)
            numbers, drawing = measure_trial(entry, signal, layout, sole, overwrite=True)
            stored = _StoredTrial(numbers)
            means = _StoredTrial(trial_means(numbers))
        except Lost:  # Not cached, since importing the file again repairs it.
            return []
        except Refused as refusal:
            stored = _StoredTrial(unavailable=Unavailable(str(refusal)))
            means = _StoredTrial(unavailable=stored.unavailable)
        activity = entry.set.activity
        basis = self._bases[entry.id, activity]
        by_kind = {_NUMBERS: stored, _MEANS: means, _DRAWINGS: drawing}
        return [(_key(kind, activity), entry.id, basis, to_json(data)) for kind, data in by_kind.items()]

    def fill(self, feet: Sequence[Foot], progress: Progress = silent) -> None:
        missing = self.unmeasured(feet)
        numbered = enumerate(missing, 1)
        while batch := list(islice(numbered, _TRIALS_AT_ONCE)):
            rows = []
            for number, entry in batch:
                progress((number - 1) / len(missing), f"Measuring recording {number:,} of {len(missing):,}")
                rows += self._rows_of(entry)
            trial_cache.write(self._study, rows)

    def trials(
        self, foot: Foot, rows: _Rows, stored_type: type[_StoredTrial[T]]
    ) -> tuple[dict[Entry, T], list[LeftOut]]:
        trials = {}
        left_out = []
        for entry in foot.entries:
            reason = reason_left_out(entry)
            row = rows.get((entry.id, entry.set.activity), "")
            if not reason and not row:
                lost = recordings.find_lost(self._study, [entry])
                reason = lost.get(entry.id, "It was changed while this ran. Try again.")
            stored = stored_type(unavailable=Unavailable(reason)) if reason else from_json(row, stored_type)
            if stored.unavailable:
                left_out.append(LeftOut(entry, stored.unavailable.reason))
            elif stored.numbers:
                trials[entry] = stored.numbers
        return trials, left_out

    def numbers(self, foot: Foot) -> tuple[dict[Entry, TrialNumbers], list[LeftOut]]:
        return self.trials(foot, self.rows(_NUMBERS, _usable([foot])), _StoredTrial[TrialNumbers])

    def drawings(self, entries: list[Entry]) -> list[TrialDrawing]:
        rows = self.rows(_DRAWINGS, entries)
        if len(rows) < len(entries):
            raise Refused("A recording was changed while this ran. Try again.")
        return [from_json(rows[entry.id, entry.set.activity], TrialDrawing) for entry in entries]


def unmeasured(study: Study, feet: Sequence[Foot]) -> list[Entry]:
    """The trials whose samples `measure_feet` would have to read."""
    return _Cache(study, feet).unmeasured(feet)


def measure_ahead(study: Study, feet: Sequence[Foot], progress: Progress = silent) -> None:
    _Cache(study, feet).fill(feet, progress)


def measure_feet(
    study: Study, feet: Sequence[Foot], progress: Progress = silent
) -> tuple[list[FootNumbers], list[LeftOut]]:
    """The numbers alone, of each foot that has any; and every trial that was left out."""
    cache = _Cache(study, feet)
    cache.fill(feet, progress)
    measured = []
    all_left_out = []
    for foot in feet:
        trials, left_out = cache.numbers(foot)
        if trials:
            measured.append(pooling.pooled_numbers(foot, trials, left_out))
            left_out = measured[-1].left_out
        all_left_out += left_out
    return measured, all_left_out


def _pooled_means(cache: _Cache, feet: Iterable[Foot], rows: _Rows) -> list[FootMeans]:
    stored_type = _StoredTrial[TrialMeans]
    return [pooled_means(foot, *cache.trials(foot, rows, stored_type)) for foot in feet]


def read_means(study: Study, feet: Sequence[Foot], progress: Progress = silent) -> list[FootMeans]:
    """Of each foot, after measuring whatever is missing."""
    cache = _Cache(study, feet)
    cache.fill(feet, progress)
    return _pooled_means(cache, feet, cache.rows(_MEANS, _usable(feet)))


def _means_of_measured(study: Study, feet: Sequence[Foot]) -> list[FootMeans]:
    cache = _Cache(study, feet)
    rows = cache.rows(_MEANS, _usable(feet))
    whole = (foot for foot in feet if all((one.id, one.set.activity) in rows for one in _usable([foot])))
    return _pooled_means(cache, whole, rows)


def _name(foot: Foot) -> tuple[int, str]:
    return foot.entries[0].id, foot.set.activity


def cached_means(study: Study, feet: Sequence[Foot], purpose: Hashable) -> list[FootMeans | None]:
    """None for a foot that has a trial to be measured. They stay in memory for the next call with this `purpose`."""
    people = recordings.of_people(study, {foot.key for foot in feet})
    by_name = {_name(foot): foot for foot in feet}

    def read(names: list[tuple[int, str]]) -> dict[tuple[int, str], FootMeans]:
        return {_name(one.foot): one for one in _means_of_measured(study, [by_name[name] for name in names])}

    inputs = {name: (foot, people[foot.key]) for name, foot in by_name.items()}
    found = study.kept.each_at_once(("means", purpose), inputs, read)
    return [found.get(_name(foot)) for foot in feet]


def measure_means(study: Study, feet: Sequence[Foot], purpose: Hashable) -> list[FootMeans]:
    """As `cached_means`, after measuring whatever is missing."""
    cached = cached_means(study, feet, purpose)
    missing = [foot for foot, means in zip(feet, cached, strict=True) if means is None]
    fresh = iter(read_means(study, missing))
    return [means or next(fresh) for means in cached]


def measure_foot(study: Study, foot: Foot) -> FootMeasures | Unavailable:
    """A trial that is excluded or cannot be measured is left out. With no other, the foot is unavailable."""
    cache = _Cache(study, [foot])
    cache.fill([foot])
    trials, left_out = cache.numbers(foot)
    if not trials:
        return Unavailable(" ".join(dict.fromkeys(one.reason for one in left_out)))
    numbers = pooling.pooled_numbers(foot, trials, left_out)
    drawings = cache.drawings(numbers.entries)
    drawn = [
        (trials[entry], drawing, recordings.layout(study, entry.layout_key))
        for entry, drawing in zip(numbers.entries, drawings, strict=True)
    ]
    return FootMeasures(
        **field_values(numbers),
        sole=drawings[0].sole,
        force_curves=pooling.pooled_curves(drawings),
        peak_steps=pooling.peak_steps(drawn),
        trial_sensors=[
            TrialSensors(entry, drawing.sensor_totals, drawing.sole, layout)
            for entry, (_, drawing, layout) in zip(numbers.entries, drawn, strict=True)
            if drawing.sensor_totals
        ],
        place_steps=pooling.place_steps(drawn),
    )


def measure_set(study: Study, recording_set: RecordingSet, progress: Progress = silent) -> None:
    """As a job, for the page."""
    measure_ahead(study, study_feet(study).of_set(recording_set), progress)
