"""What was measured, with a type for each kind of recording."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Literal, TypeVar

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, per_column, row_blocks
from plantar_dash.model.errors import Refused

# How the catalogue names each type of `Samples`.
Kind = Literal["pressure", "steps", "thermogram", "thermogram part", "sway"]
STEP_FEATURES = tuple(f"c{point}{axis}" for point in range(1, 6) for axis in "xy")

SamplesT = TypeVar("SamplesT", bound="Samples")


class Phase(IntEnum):
    SITTING = 0
    STANDING = 1
    WALKING = 2


def digest_of(numbers: Floats) -> str:
    """Equal for equal samples, however the file spelt them."""
    return digest_of_blocks(row_blocks(numbers))


def digest_of_blocks(blocks: Iterable[Floats]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        single = np.ascontiguousarray(block, dtype=np.float32) + np.float32(0)  # -0 becomes 0
        digest.update(single.data)
    return digest.hexdigest()


class Samples(ABC):
    """What was measured. Each subclass names its own arrays; this is only what the catalogue needs of them all."""

    kind: ClassVar[Kind]
    in_words: ClassVar[str]

    @abstractmethod
    def as_array(self) -> Floats:
        """The measured numbers without their meaning, for storing and counting them."""

    def row_axis(self) -> Floats:
        """Each row's time in seconds or, where there is no time, its number."""
        return np.arange(len(self.as_array()), dtype=float)

    def digest(self) -> str:
        return digest_of(self.as_array())

    def require(self, wanted: type[SamplesT]) -> SamplesT:
        """These samples as the wanted type. Those of another type are refused."""
        if not isinstance(self, wanted):
            raise Refused(f"This is {self.in_words}, not {wanted.in_words}. Choose another recording.")
        return self


@dataclass(frozen=True, eq=False)
class Signal(Samples):
    """Pressure or force under one foot.

    `values` is samples by sensors, in the recording's `unit`, with NaN for a lost sample. Time rises strictly,
    from 0 at the first sample of either foot. Some insoles add each sample's `Phase` and each sensor's temperature.
    """

    kind = "pressure"
    in_words = "a pressure recording"

    time_s: Floats
    values: Floats
    phase: Ints | None = None
    temperature_c: Floats | None = None

    @property
    def varies(self) -> bool:
        some_rows = self.values[:: len(self.values) // 20 + 1]  # These nearly always settle it.
        return any((per_column(np.fmax, rows) > per_column(np.fmin, rows)).any() for rows in (some_rows, self.values))

    def as_array(self) -> Floats:
        return self.values

    def row_axis(self) -> Floats:
        return self.time_s


@dataclass(frozen=True, eq=False)
class SwayTrial(Samples):
    """Quiet standing. `positions_cm` has a row per sample, and a column per axis of each of the layout's `points`."""

    kind = "sway"
    in_words = "a trial of sway"

    time_s: Floats
    positions_cm: Floats

    def as_array(self) -> Floats:
        return self.positions_cm

    def row_axis(self) -> Floats:
        return self.time_s


@dataclass(frozen=True, eq=False)
class StepTable(Samples):
    """A row of `STEP_FEATURES` per step, in cells of the footprint or in shares of each feature's maximum."""

    kind = "steps"
    in_words = "a table of steps"

    cop_points: Floats

    def as_array(self) -> Floats:
        return self.cop_points


@dataclass(frozen=True, eq=False)
class Thermogram(Samples):
    """An image of one or both soles, as rows by columns. Where the foot came cut out, it is NaN off the foot."""

    kind = "thermogram"
    in_words = "a thermogram"

    temperature_c: Floats

    def as_array(self) -> Floats:
        return self.temperature_c


@dataclass(frozen=True, eq=False)
class Angiosome(Samples):
    """The part of a thermogram that one artery supplies, and NaN elsewhere. Its label's `trial` names the artery."""

    kind = "thermogram part"
    in_words = "an angiosome"

    temperature_c: Floats

    def as_array(self) -> Floats:
        return self.temperature_c


@dataclass(frozen=True, eq=False)
class ThermalPicture(Samples):
    """A thermogram in false colours: rows by columns by red, green and blue, each from 0 to 255."""

    kind = "thermogram part"
    in_words = "a thermogram's picture"

    rgb: Floats

    def as_array(self) -> Floats:
        return self.rgb
