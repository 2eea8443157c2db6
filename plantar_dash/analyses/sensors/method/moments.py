"""Means and cross-products of sensors, which pool across recordings without keeping their samples."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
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


def _filled(time_s: Floats, values: Floats) -> Signal:
    values = values.astype(float)
    for sensor in np.flatnonzero(np.isnan(values).any(axis=0)):
        known = ~np.isnan(values[:, sensor])
        values[:, sensor] = np.interp(time_s, time_s[known], values[known, sensor]) if known.any() else 0
    return Signal(time_s, values)


def halves(signal: Signal) -> tuple[Signal, Signal, Mask]:
    """The first and the second half, and the sensors that lost most of either.

    Samples that every sensor lost are dropped. Other gaps are interpolated within their own half.
    """
    lost = np.isnan(signal.values)
    present = np.flatnonzero(~lost.all(axis=1))
    if len(present) < LEAST_SAMPLES:
        raise Refused(
            f"Choosing sensors needs at least {LEAST_SAMPLES} samples, half to choose on and half to judge on, and "
            f"this recording has {len(present)}. Record several steps."
        )
    parts = np.split(present, [len(present) // 2])
    first, second = (_filled(signal.time_s[rows], signal.values[rows]) for rows in parts)
    lost_shares = [lost[rows].mean(axis=0) for rows in parts]
    return first, second, np.max(lost_shares, axis=0) > 0.5
