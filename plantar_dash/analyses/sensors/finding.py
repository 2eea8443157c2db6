"""Sensor reduction of a study's dense recordings, or of one file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from plantar_dash.analyses.sensors.method.moments import LEAST_SAMPLES
from plantar_dash.analyses.sensors.method.placement import place
from plantar_dash.analyses.sensors.method.reduction import USUAL_SIZE, Reduction, reduce, require_dense
from plantar_dash.model.arrays import fingerprint, taken_rows
from plantar_dash.model.bouts import Activity, Bout
from plantar_dash.model.errors import Refused
from plantar_dash.model.fingerprints import named_fields
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Label, Recording, Signal
from plantar_dash.numerics.bouts import found_bouts, in_part, phase_in
from plantar_dash.numerics.footprints import separate_feet
from plantar_dash.numerics.parts import split_by
from plantar_dash.pipeline.cohort import Cohort, Selection, filter_stages, reason_left_out
from plantar_dash.pipeline.facts import study_facts
from plantar_dash.pipeline.flow import IN_STUDY, NOT_WITHDRAWN, Stage, usable_stages
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.running import Selected
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items
from plantar_dash.study import participants, recordings
from plantar_dash.study.store import Study

KIND = "sensors"
METHOD_VERSION = 2
NEEDED = (
    f"Choosing sensors needs a recording with more than {USUAL_SIZE} sensors and at least {LEAST_SAMPLES} samples, "
    "such as a walk with a pedar, F-Scan, XSENSOR or Moticon insole."
)


@dataclass(frozen=True)
class SensorRequest:
    """`pool` is a key of `pools`, by default the first. Without `recordings`, all of that pool are taken.

    The pool takes the place of a set, so only the filter of `selection` counts.
    """

    pool: str | None = None
    recordings: tuple[int, ...] = ()
    selection: Selection = field(default_factory=Selection)


@dataclass(frozen=True, eq=False)
class Insole:
    """The reduction of one recording or of several. `label` is of the first, which the pictures in time show."""

    device: str
    unit: str | None
    label: Label
    recordings: int
    people: int
    in_shoe: bool
    reduction: Reduction


@dataclass(frozen=True, eq=False)
class Sensors:
    """A study's result has one insole, and a file's has one for each foot."""

    request: SensorRequest
    synthetic: bool
    insoles: list[Insole]
    left_out: tuple[str, ...] = ()


def _pool_key(entry: Entry, layout: Layout) -> str:
    """Placed sensors are numbered alike on both feet. A matrix is mirrored, and a plate is met anew by each step."""
    own: object = None
    if layout.matrix:
        own = entry.label.side if layout.in_shoe and entry.label.side else entry.id
    return fingerprint(entry.layout_key, named_fields(entry.set), entry.unit, own)[:12]


def pools(study: Study) -> dict[str, Cohort]:
    """The usable dense recordings, grouped where their channels correspond. Walks in shoes come first."""
    return study.until_changed("pools of sensors", lambda: _pools(study))


def _pools(study: Study) -> dict[str, Cohort]:
    everything = recordings.entries(study)
    layout = cache(partial(recordings.layout, study))
    as_stored = participants.all_as_stored(study)
    people = participants.shown(study, as_stored)
    grouped = defaultdict(list)
    for entry in recordings.parts(everything):
        enough = layout(entry.layout_key).channels > USUAL_SIZE and entry.samples >= LEAST_SAMPLES
        if enough and not reason_left_out(entry) and not people[entry.label.key].withdrawn:
            grouped[_pool_key(entry, layout(entry.layout_key))].append(entry)
    found = {}
    for key, own in grouped.items():
        pool = Cohort(own[0].set, layout(own[0].layout_key), entries=own, people=people, as_stored=as_stored)
        found[key] = pool.only(own)

    def rank(key: str) -> tuple[bool, bool, int, int]:
        pool = found[key]
        return pool.layout.in_shoe, pool.set.activity == "walking", len(pool.entries), pool.layout.channels

    return {key: found[key] for key in sorted(found, key=rank, reverse=True)}


def _select(offered: dict[str, Cohort], request: SensorRequest) -> tuple[str, Cohort]:
    if not offered:
        raise Refused(f"{NEEDED} The study has none; upload one first.")
    wanted = set(request.recordings)
    for key, pool in offered.items():
        entries = [entry for entry in pool.entries if not wanted or entry.id in wanted]
        if request.pool in (None, key) and len(entries) >= max(len(wanted), 1):
            return key, pool.only(entries)
    raise Refused("These recordings do not share one layout, or are no longer in use. Choose them again.")


def _stages_to(study: Study, pooled: list[Entry]) -> list[Stage]:
    everything = recordings.parts(recordings.entries(study))
    people = study_facts(study).details
    in_use = [entry for entry in everything if entry.label.key in people]
    chosen = Stage("Among the chosen recordings of one dense insole", pooled)
    return [Stage(IN_STUDY, everything), Stage(NOT_WITHDRAWN, in_use), *usable_stages(in_use), chosen]


def select_pool(study: Study, request: SensorRequest) -> Selected[SensorRequest]:
    key, pool = _select(pools(study), request)
    where = request.selection.where
    stages = _stages_to(study, pool.entries) + filter_stages(study, where, pool.entries, "these recordings")
    cohort = replace(pool.only(stages[-1].kept), stages=stages)
    return Selected(SensorRequest(key, tuple(sorted(request.recordings)), Selection(where=where)), cohort)


def _own_samples(signal: Signal, bouts: tuple[Bout, ...], activity: Activity, faulty: tuple[int, ...] = ()) -> Signal:
    """Of a recording with two parts, this one. The moment of standing that opens a walk stays with it.

    The signal's values are given up.
    """
    if not bouts or len(split_by(signal, bouts, faulty).activities) < 2:
        return signal
    own = in_part(phase_in(signal.time_s, bouts), activity)
    return Signal(signal.time_s[own], taken_rows(signal.values, np.flatnonzero(own), overwrite=True))


def _readable(study: Study, selected: Selected[SensorRequest]) -> Cohort:
    lost = recordings.find_lost(study, selected.cohort.entries)
    readable = [entry for entry in selected.cohort.entries if entry.id not in lost]
    if lost and (selected.request.recordings or not readable):
        raise Refused(next(iter(lost.values())))
    return selected.cohort.only(readable)


def reduce_sensors(study: Study, selected: Selected[SensorRequest], progress: Progress) -> Sensors:
    cohort = _readable(study, selected)
    entries = cohort.entries

    def signals() -> Iterator[Signal]:
        for done, entry in enumerate(entries):
            progress(0.7 * done / len(entries), f"Reading recording {done + 1} of {len(entries)}")
            yield _own_samples(recordings.signal(study, entry.id), entry.bouts, entry.set.activity, entry.marks.faulty)
        progress(0.7, "Searching for the best sensors")

    first = entries[0]
    placement = place(recordings.signal(study, first.id), cohort.layout, first.label.side, first.marks.mask.turn_deg)
    faulty = {sensor for entry in entries for sensor in entry.marks.faulty}
    reduction = reduce(signals(), placement, faulty, walking=cohort.set.activity == "walking")
    insole = Insole(
        device=cohort.set.device,
        unit=first.unit,
        label=first.label,
        recordings=len(entries),
        people=len(cohort.people),
        in_shoe=cohort.layout.in_shoe,
        reduction=reduction,
    )
    progress(1, "Saving")
    return Sensors(selected.request, cohort.set.synthetic, [insole])


def _reduce_foot(foot: Recording) -> Insole:
    require_dense(foot.layout.channels)
    placement = place(foot.signal, foot.layout, foot.label.side)
    bouts = found_bouts(foot.signal)
    activity = split_by(foot.signal, bouts).activities[0]
    reduction = reduce([_own_samples(foot.signal, bouts, activity)], placement, walking=activity == "walking")
    return Insole(
        device=foot.layout.device,
        unit=foot.unit,
        label=foot.label,
        recordings=1,
        people=1,
        in_shoe=foot.layout.in_shoe,
        reduction=reduction,
    )


def reduce_file(path: Path, answers: Mapping[str, str], progress: Progress = silent) -> Sensors:
    """Each foot in a file or an archive, without a study. A foot that cannot be used does not stop the others."""
    insoles = []
    reasons = {}
    synthetic = False
    with ExitStack() as open_archives:
        items = list(list_items([(path.as_posix(), path)], open_archives))
        for done, item in enumerate(items):
            found = read_file(item.path, item.load(), answers)[1].recordings if item.load else ()
            for recording in (one for one in found if one.kind == "pressure"):
                synthetic |= recording.synthetic
                for foot, cut_off in separate_feet(recording):
                    progress(done / len(items), "Searching for the best sensors")
                    if cut_off:
                        reasons[str(foot.label)] = cut_off
                        continue
                    try:
                        insoles.append(_reduce_foot(foot))
                    except Refused as refusal:
                        reasons[str(foot.label)] = str(refusal)
    if not insoles:
        raise Refused(next(iter(reasons.values()), f"No pressure recording was found here. {NEEDED}"))
    return Sensors(SensorRequest(), synthetic, insoles, tuple(f"{foot}: {why}" for foot, why in reasons.items()))
