"""The whole analysis of one layout, kept so that any threshold or number of sensors is read off it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.sensors.method.moments import Half, Moments, Packed, PackedMoments, halves
from plantar_dash.analyses.sensors.method.placement import SensorPlacement
from plantar_dash.analyses.sensors.method.selection import HeldOut, best_sets
from plantar_dash.analyses.sensors.method.tree import Tree, spanning_tree
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Signal

USUAL_SIZE = STANDARD.channels
MOST_CHOSEN = 32
_MOST_CHANNELS = 4000
_EXCERPT_SAMPLES = 240
_EXCERPT_WALK_S = 6.0
_PICTURE_CELLS = 160


@dataclass(frozen=True)
class SensorSet:
    sensors: list[int]
    r2: float


@dataclass(frozen=True, eq=False)
class Reduction:
    """Sensors are counted among `channels`, those that are sound and vary.

    `best` and `from_tree` have a set of each size from 1, chosen on the first halves alone. `tree` is of all the time.
    The excerpt is from the first recording's second half. The correlations are in hundredths, averaged over blocks of
    neighbours where there are many sensors.
    """

    placement: SensorPlacement
    channels: list[int]
    unsound: int
    tree: Tree
    correlation_picture: list[list[int]]
    best: list[SensorSet]
    from_tree: list[SensorSet]
    standard: SensorSet
    first: PackedMoments
    second: PackedMoments
    excerpt_s: Floats
    excerpt: Packed

    def held_out(self) -> HeldOut:
        return HeldOut(self.first.unpacked(), self.second.unpacked())

    def excerpt_values(self) -> Floats:
        return self.excerpt.values().reshape(len(self.excerpt_s), -1)

    def numbers(self, sensors: Iterable[int]) -> list[int]:
        """As users count them: from 1, in the file's order."""
        return [self.channels[sensor] + 1 for sensor in sensors]


def require_dense(channels: int) -> None:
    if channels <= USUAL_SIZE:
        raise Refused(
            f"Choosing sensors needs more than {USUAL_SIZE} to choose from, and this recording has {channels}. "
            "Use a dense insole, such as pedar, F-Scan, XSENSOR or Moticon."
        )
    if channels > _MOST_CHANNELS:
        raise Refused(
            f"This has {channels:,} sensors, and at most {_MOST_CHANNELS:,} can be compared. Export one foot."
        )


def _excerpt(half: Half, *, walking: bool) -> Signal:
    """Of a walk, a few steps around its highest load; of a stand, everything."""
    time_s = half.time_s
    rows = np.arange(len(time_s))
    if walking:
        total = np.concatenate([block.sum(axis=1) for block in half.blocks()])
        peak_s = time_s[total.argmax()]
        start_s = min(peak_s - _EXCERPT_WALK_S / 2, time_s[-1] - _EXCERPT_WALK_S)
        rows = rows[time_s >= start_s]
        rows = rows[time_s[rows] <= time_s[rows[0]] + _EXCERPT_WALK_S]
    rows = rows[:: math.ceil(len(rows) / _EXCERPT_SAMPLES)]
    return Signal(time_s[rows], half.values_at(rows))


def _picture(correlation: Floats) -> list[list[int]]:
    starts = np.arange(0, len(correlation), math.ceil(len(correlation) / _PICTURE_CELLS))
    sizes = np.diff(starts, append=len(correlation))
    sums = np.add.reduceat(np.add.reduceat(correlation, starts, axis=0), starts, axis=1)
    return (100 * sums / np.outer(sizes, sizes)).round().astype(int).tolist()


def _varying(moments: Moments) -> Ints:
    return np.flatnonzero(moments.scatter.diagonal() > 0)


def reduce(
    signals: Iterable[Signal], placement: SensorPlacement, faulty: Iterable[int] = (), *, walking: bool
) -> Reduction:
    """`signals` share one layout. Each gives its own two halves, and only one is held in memory at a time."""
    require_dense(len(placement.positions))
    pooled = None
    unsound = set(faulty)
    for signal in signals:
        early, late = halves(signal)
        mostly_lost = np.maximum(early.lost_shares, late.lost_shares) > 0.5
        unsound.update(np.flatnonzero(mostly_lost).tolist())
        own = early.moments(), late.moments()
        if pooled is None:
            pooled = own
            excerpt = _excerpt(late, walking=walking)
        else:
            pooled = pooled[0] + own[0], pooled[1] + own[1]
        del signal, early, late  # They must be gone before the next recording is read.
    if pooled is None:
        raise ValueError("There is no signal")
    channels = np.setdiff1d(_varying(pooled[0] + pooled[1]), list(unsound))
    first, second = (half.only(channels) for half in pooled)
    early_sensors = _varying(first)
    if len(early_sensors) < USUAL_SIZE or not len(_varying(second)):
        raise Refused(
            f"Choosing sensors needs at least {USUAL_SIZE} sound sensors that vary in the first half, and load that "
            f"varies in the second. Here {len(early_sensors)} vary in the first half and {len(_varying(second))} in "
            "the second. Use a recording with movement throughout."
        )
    held_out = HeldOut(first, second)
    whole = first + second
    most = min(MOST_CHOSEN, len(early_sensors), first.samples // 2)
    correlation = whole.scaled()[0]
    early_correlation = first.scaled()[0]
    among_early = early_correlation[np.ix_(early_sensors, early_sensors)]
    early_tree = spanning_tree(among_early, first.scatter.diagonal()[early_sensors], among_early)

    def judged(sensors: list[int]) -> SensorSet:
        return SensorSet(sensors, held_out.r2(sensors))

    standard = early_sensors[placement.standard_eight(channels[early_sensors])]
    return Reduction(
        placement=placement,
        channels=channels.tolist(),
        unsound=len(unsound),
        tree=spanning_tree(correlation, variance=whole.scatter.diagonal(), likeness=early_correlation),
        correlation_picture=_picture(correlation),
        best=[judged(sensors) for sensors in best_sets(first.scatter, most)],
        from_tree=[judged(early_sensors[sensors].tolist()) for sensors in early_tree.representative_sets(most)],
        standard=judged(standard.tolist()),
        first=PackedMoments.of(first),
        second=PackedMoments.of(second),
        excerpt_s=excerpt.time_s,
        excerpt=Packed.of(excerpt.values[:, channels]),
    )
