"""Means and cross-products of sensors, which pool across recordings without keeping their samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from scipy.ndimage import binary_dilation

from plantar_dash.model.arrays import Floats, Ints, count_per_column, each_column, has_any_value, row_slices
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Signal

LEAST_SAMPLES = 40


@dataclass(frozen=True, eq=False)
class Moments:
    """`scatter` is the sum of cross-products about the mean."""

    samples: int
    mean: Floats
    scatter: Floats

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        # Measured from the first sample, a constant sensor has exactly no variance, whatever its value.
        shifted = values - values[0]
        offset = shifted.mean(axis=0)
        centred = shifted - offset
        return cls(len(values), values[0] + offset, centred.T @ centred)

    def __add__(self, other: "Moments") -> "Moments":
        samples = self.samples + other.samples
        step = other.mean - self.mean
        between = np.outer(step, step) * self.samples * other.samples / samples
        mean = self.mean + step * other.samples / samples
        return Moments(samples, mean, self.scatter + other.scatter + between)

    def only(self, sensors: Ints) -> "Moments":
        return Moments(self.samples, self.mean[sensors], self.scatter[np.ix_(sensors, sensors)])

    def scaled(self, rows: list[int] | slice = slice(None)) -> tuple[Floats, Floats]:
        """The correlations among `rows`, 0 for a constant sensor, and the spreads that were divided out."""
        scatter = self.scatter[rows][:, rows]
        spread = np.sqrt(np.where(scatter.diagonal() > 0, scatter.diagonal(), 1))
        return np.clip(scatter / np.outer(spread, spread), -1, 1), spread


@dataclass(frozen=True)
class Packed:
    """Numbers as the hexadecimal of their float32 bytes, which loads many times faster than a JSON list."""

    digits: str

    @classmethod
    def of(cls, values: Floats) -> "Packed":
        return cls(values.astype("<f4").tobytes().hex())

    def values(self) -> Floats:
        return np.frombuffer(bytes.fromhex(self.digits), "<f4").astype(float)


@dataclass(frozen=True, eq=False)
class PackedMoments:
    samples: int
    mean: Floats
    triangle: Packed

    @classmethod
    def of(cls, moments: Moments) -> "PackedMoments":
        lower = np.tri(len(moments.mean), dtype=bool)
        return cls(moments.samples, moments.mean, Packed.of(moments.scatter[lower]))

    def unpacked(self) -> Moments:
        lower = np.tri(len(self.mean), dtype=bool)
        scatter = np.empty(lower.shape)
        scatter[lower] = scatter.T[lower] = self.triangle.values()
        return Moments(self.samples, self.mean, scatter)


class Half:
    """Some `rows` of a signal, with each sensor's gaps interpolated within them."""

    def __init__(self, signal: Signal, rows: Ints) -> None:
        self._values = signal.values
        self._rows = rows
        self.time_s = signal.time_s[rows]
        stretch = signal.values[rows[0] : rows[-1] + 1]
        dropped = len(stretch) - len(rows)
        lost = count_per_column(np.isnan, stretch) - dropped
        self.lost_shares = lost / len(rows)
        gappy = np.flatnonzero(lost)
        traces = each_column(signal.values, gappy)
        self._edges = {sensor: self._edges_of_gaps(trace[rows]) for sensor, trace in zip(gappy, traces, strict=True)}

    def _edges_of_gaps(self, trace: Floats) -> tuple[Floats, Floats]:
        """The times and values between which the gaps are bridged. A sensor that lost everything reads 0."""
        lost = np.isnan(trace)
        is_edge = binary_dilation(lost) & ~lost
        return (self.time_s[is_edge], trace[is_edge]) if is_edge.any() else (self.time_s[:1], np.zeros(1))

    def values_at(self, samples: Ints | slice) -> Floats:
        values = self._values[self._rows[samples]].astype(float)
        for sensor, (edges_s, edge_values) in self._edges.items():
            lost = np.isnan(values[:, sensor])
            values[lost, sensor] = np.interp(self.time_s[samples][lost], edges_s, edge_values)
        return values

    def blocks(self) -> Iterator[Floats]:
        return map(self.values_at, row_slices(self._values[: len(self._rows)]))

    def moments(self) -> Moments:
        return reduce(add, map(Moments.of, self.blocks()))


def halves(signal: Signal) -> tuple[Half, Half]:
    """The first and the second half, without the samples that every sensor lost."""
    present = np.flatnonzero(has_any_value(signal.values))
    if len(present) < LEAST_SAMPLES:
        raise Refused(
            f"Choosing sensors needs at least {LEAST_SAMPLES} samples, half to choose on and half to judge on, and "
            f"this recording has {len(present)}. Record several steps."
        )
    middle = len(present) // 2
    return Half(signal, present[:middle]), Half(signal, present[middle:])
