"""A foot's measures as the rule takes them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import cast

import numpy as np
from scipy.spatial import KDTree

from plantar_dash.analyses.measures.comparing import hot_spots, main_peak
from plantar_dash.analyses.measures.method.sensors import SensorTotals, summed
from plantar_dash.analyses.measures.results import FootMeasures, TrialSensors
from plantar_dash.analyses.offloading.method.types import Cell, DoubtKind, Sensor, Walk
from plantar_dash.analyses.person.limit import COMPARABLE
from plantar_dash.model.layouts import Layout
from plantar_dash.model.regions import NO_REGION, Sole
from plantar_dash.numerics.estimates import estimates_of_sums
from plantar_dash.study import silence

_FLAGGED: dict[str, DoubtKind] = {"saturated": "saturated", "stuck": "stuck", silence.KIND: "silent"}


def _sensor_keys(layout: Layout) -> list[Hashable]:
    """By where each lies, since one file may have sensors that another lacks."""
    if layout.matrix:
        rows, columns = layout.matrix.row_and_column()
        return list(zip(rows.tolist(), columns.tolist(), strict=True))
    seen: Counter[Hashable] = Counter()
    keys: list[Hashable] = []
    for position in layout.positions:
        seen[position] += 1
        keys.append((position, seen[position]))
    return keys


def _region_names(sole: Sole) -> list[str]:
    """Each sensor's. One that lies in no region counts for the nearest."""
    names = tuple(sole.regions)
    places = sole.region_of(names)
    inside = places != NO_REGION
    if not inside.all():
        _, nearest = KDTree(sole.centres_mm[inside]).query(sole.centres_mm[~inside])
        places[~inside] = places[inside][nearest]
    return [names[place] for place in places]


def _faults(trials: Sequence[TrialSensors]) -> dict[Hashable, set[DoubtKind]]:
    faults: dict[Hashable, set[DoubtKind]] = defaultdict(set)
    for trial in trials:
        keys = _sensor_keys(trial.layout)
        for channel in np.flatnonzero(trial.totals.steps == 0).tolist():
            faults[keys[channel]].add("faulty")
        for flag in trial.entry.quality.flags:
            for channel in flag.sensors if flag.kind in _FLAGGED else ():
                faults[keys[channel]].add(_FLAGGED[flag.kind])
    return faults


def _pooled(trials: Sequence[TrialSensors], keys: Sequence[Hashable]) -> SensorTotals:
    place_of = {key: place for place, key in enumerate(keys)}
    places = [np.array([place_of[key] for key in _sensor_keys(trial.layout)]) for trial in trials]
    return summed([trial.totals for trial in trials], places, len(keys))


def _sensors(trials: Sequence[TrialSensors], *, with_places: bool) -> dict[Hashable, Sensor]:
    where: dict[Hashable, tuple[str, tuple[float, float]]] = {}
    for trial in trials:
        own = zip(_sensor_keys(trial.layout), _region_names(trial.sole), trial.sole.centres_mm.tolist(), strict=True)
        where = {key: (region, (x_mm, y_mm)) for key, region, (x_mm, y_mm) in own} | where
    totals = _pooled(trials, list(where))
    places = estimates_of_sums(totals.steps, totals.place_sum, totals.place_squares)
    faults = _faults(trials)
    is_matrix = trials[0].layout.matrix is not None
    sensors = {}
    for channel, (key, (region, centre_mm)) in enumerate(where.items()):
        steps = int(totals.steps[channel])
        quiet_steps = int(totals.quiet_steps[channel])
        sensors[key] = Sensor(
            region,
            centre_mm,
            steps,
            quiet_steps,
            peak_kpa=float(totals.peak_sum[channel]) / max(steps, 1),
            loaded_kpa=float(totals.loaded_sum[channel]) / max(steps - quiet_steps, 1),
            swing_kpa=float(totals.swing[channel]),
            place=places[channel] if with_places else None,
            faults=frozenset(faults.get(key, ())),
            cell=cast(Cell, key) if is_matrix else None,
        )
    return sensors


def walk_of(measures: FootMeasures) -> Walk:
    peaks = {spot.region: spot.peak for spot in hot_spots(measures)}
    trials = measures.trial_sensors
    is_comparable = main_peak(measures) == COMPARABLE
    matrix = trials[0].layout.matrix if trials else None
    return Walk(
        peaks={region.name: peaks[region.name] for region in measures.regions if region.name in peaks},
        contact_s=measures.timing.contact_s.mean if measures.timing.contact_s else None,
        covers_sole=is_comparable and all(trial.sole.covers_sole for trial in trials),
        sensors=_sensors(trials, with_places=is_comparable) if trials else {},
        pitch_mm=max(matrix.row_mm, matrix.column_mm) if matrix else None,
    )
