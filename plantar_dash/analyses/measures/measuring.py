"""Measuring a study's feet. Each trial is measured once, and pooled with the others whenever it is asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from plantar_dash.analyses.measures import pooling
from plantar_dash.analyses.measures.choosing import study_feet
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
_FEET_AT_ONCE = 50


@dataclass(frozen=True)
class _StoredTrial:
    """A trial's numbers, unless they are `unavailable`."""

    numbers: TrialNumbers | None = None
    unavailable: Unavailable | None = None


def _numbers_key(activity: str) -> str:
    return f"measures {METHOD_VERSION} {activity}"


def _drawing_key(activity: str) -> str:
    return f"drawings {METHOD_VERSION} {activity}"


def _fingerprints_by_device(study: Study) -> dict[tuple[str, str], str]:
    own = defaultdict(list)
    for entry in recordings.entries(study):
        own[entry.label.key, entry.set.device].append(entry)
    return {person_and_device: fingerprint(entries) for person_and_device, entries in own.items()}


class _Cache:
    """A trial's regions and bouts can rest on the person's other recordings, so a change to any outdates its rows."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._fingerprints = study.until_changed("recordings by device", lambda: _fingerprints_by_device(study))

    def _bases(self, entries: Iterable[Entry]) -> dict[int, str]:
        return {
            entry.id: fingerprint(entry, self._fingerprints.get((entry.label.key, entry.set.device)))
            for entry in entries
        }

    def unmeasured(self, foot: Foot) -> list[Entry]:
        usable = [entry for entry in foot.entries if not reason_left_out(entry)]
        bases = self._bases(usable)
        activity = foot.set.activity
        cached = trial_cache.cached_ids(self._study, _numbers_key(activity), bases)
        cached &= trial_cache.cached_ids(self._study, _drawing_key(activity), bases)
        return [entry for entry in usable if entry.id not in cached]

    def _rows_of(self, entry: Entry) -> list[tuple[str, int, str, str]]:
        drawing = None
        try:
            signal = recordings.signal(self._study, entry.id)
            layout = recordings.layout(self._study, entry.layout_key)
            sole = sole_of(self._study, entry, signal)
            numbers, drawing = measure_trial(entry, signal, layout, sole, overwrite=True)
            stored = _StoredTrial(numbers=numbers)
        except Lost:  # Not cached, since importing the file again repairs it.
            return []
        except Refused as refusal:
            stored = _StoredTrial(unavailable=Unavailable(str(refusal)))
        basis = self._bases([entry])[entry.id]
        activity = entry.set.activity
        return [
            (_numbers_key(activity), entry.id, basis, to_json(stored)),
            (_drawing_key(activity), entry.id, basis, to_json(drawing)),
        ]

    def fill(self, feet: Sequence[Foot], progress: Progress = silent) -> None:
        missing = [foot for foot in feet if self.unmeasured(foot)]
        numbered = enumerate(missing, 1)
        while batch := list(islice(numbered, _FEET_AT_ONCE)):
            rows = []
            for number, foot in batch:
                progress((number - 1) / len(missing), f"Measuring foot {number:,} of {len(missing):,}")
                for entry in self.unmeasured(foot):
                    rows += self._rows_of(entry)
            trial_cache.write(self._study, rows)

    def trials(self, foot: Foot) -> tuple[dict[Entry, TrialNumbers], list[LeftOut]]:
        rows = trial_cache.read(self._study, _numbers_key(foot.set.activity), self._bases(foot.entries))
        trials = {}
        left_out = []
        for entry in foot.entries:
            reason = reason_left_out(entry)
            if not reason and entry.id not in rows:
                lost = recordings.find_lost(self._study, [entry])
                reason = lost.get(entry.id, "It was changed while this ran. Try again.")
            stored = (
                _StoredTrial(unavailable=Unavailable(reason)) if reason else from_json(rows[entry.id], _StoredTrial)
            )
            if stored.unavailable:
                left_out.append(LeftOut(entry, stored.unavailable.reason))
            elif stored.numbers:
                trials[entry] = stored.numbers
        return trials, left_out

    def drawings(self, foot: Foot, entries: list[Entry]) -> list[TrialDrawing]:
        rows = trial_cache.read(self._study, _drawing_key(foot.set.activity), self._bases(entries))
        if len(rows) < len(entries):
            raise Refused("A recording was changed while this ran. Try again.")
        return [from_json(rows[entry.id], TrialDrawing) for entry in entries]


def unmeasured(study: Study, feet: Iterable[Foot]) -> list[Entry]:
    """The trials whose samples `measure_feet` would have to read."""
    cache = _Cache(study)
    return [entry for foot in feet for entry in cache.unmeasured(foot)]


def measure_ahead(study: Study, feet: Sequence[Foot], progress: Progress = silent) -> None:
    _Cache(study).fill(feet, progress)


def measure_feet(
    study: Study, feet: Sequence[Foot], progress: Progress = silent
) -> tuple[list[FootNumbers], list[LeftOut]]:
    """The numbers alone, of each foot that has any; and every trial that was left out."""
    cache = _Cache(study)
    cache.fill(feet, progress)
    measured = []
    all_left_out = []
    for foot in feet:
        trials, left_out = cache.trials(foot)
        if trials:
            measured.append(pooling.pooled_numbers(foot, trials, left_out))
            left_out = measured[-1].left_out
        all_left_out += left_out
    return measured, all_left_out


def measure_foot(study: Study, foot: Foot) -> FootMeasures | Unavailable:
    """A trial that is excluded or cannot be measured is left out. With no other, the foot is unavailable."""
    cache = _Cache(study)
    cache.fill([foot])
    trials, left_out = cache.trials(foot)
    if not trials:
        return Unavailable(" ".join(dict.fromkeys(one.reason for one in left_out)))
    numbers = pooling.pooled_numbers(foot, trials, left_out)
    drawings = cache.drawings(foot, numbers.entries)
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
    measure_ahead(study, [foot for foot in study_feet(study).feet if foot.set == recording_set], progress)
