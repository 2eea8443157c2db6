"""Where an insole's sensors lie, and which of them make up each region."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, Literal

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.regions import ADDED_REGIONS, PAPER_REGIONS, UNDIVIDED, clinical_name

Quantity = Literal["pressure", "temperature"]
Zone = Literal["toe", "medial forefoot", "central forefoot", "lateral forefoot", "midfoot", "heel", "whole foot"]


@dataclass(frozen=True)
class Region:
    """`across` runs from the medial edge (0) to the lateral (1), `along` from heel (0) to toe (1)."""

    name: str
    zone: Zone
    across: float
    along: float
    sensors: tuple[int, ...] = ()

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("name", "zone", "across", "along", "sensors")


@dataclass(frozen=True)
class Matrix:
    """Sensors in rows and columns. `cells` has each channel's place, counted row by row; None means all of them.

    Seen from above, the first row is at the top if `first_row_on_top`. An insole then has its toes up.
    """

    rows: int
    columns: int
    row_mm: float
    column_mm: float
    first_row_on_top: bool
    cells: tuple[int, ...] | None = None
    whole_plate: bool = False

    FINGERPRINTED: ClassVar[tuple[str, ...]] = (
        "rows",
        "columns",
        "row_mm",
        "column_mm",
        "first_row_on_top",
        "cells",
        "whole_plate",
    )

    def row_and_column(self) -> tuple[Ints, Ints]:
        cells = np.arange(self.rows * self.columns) if self.cells is None else np.array(self.cells)
        return np.divmod(cells, self.columns)

    def points_mm(self) -> Floats:
        """Each channel's x (to the right) and y (up), seen from above."""
        return self.place_mm(*self.row_and_column())

    def place_mm(self, row: Ints, column: Ints) -> Floats:
        return np.column_stack([column * self.column_mm, row * self.row_mm * (-1 if self.first_row_on_top else 1)])


@dataclass(frozen=True)
class Layout:
    """One device family's sensors. Feet are compared only within a family.

    Sensors lie at `positions`, each (across, along), or else in a `matrix`, whose regions get their sensors from a
    mask on each footprint. `sensor_cm2` is given only where sensors of about that size cover the whole sole.
    `size` is the insole's size as its file gave it, for the devices whose sensors' areas depend on that.
    A trial of sway has no sensors, but `points` with a channel for each axis.
    """

    device: str
    regions: tuple[Region, ...]
    positions: tuple[tuple[float, float], ...] = ()
    matrix: Matrix | None = None
    in_shoe: bool = True
    sensor_cm2: float | None = None
    saturation_kpa: float | None = None
    quantity: Quantity = "pressure"
    points: tuple[str, ...] = ()
    size: str | None = None

    FINGERPRINTED: ClassVar[tuple[str, ...]] = (
        "device",
        "regions",
        "positions",
        "matrix",
        "in_shoe",
        "sensor_cm2",
        "saturation_kpa",
        "quantity",
    )

    @property
    def channels(self) -> int:
        return len(self.matrix.row_and_column()[0]) if self.matrix else len(self.positions)

    @property
    def region_names(self) -> list[str]:
        """As they are stored, and as files and JSON spell them. People read `clinical_names`."""
        return [region.name for region in self.regions]

    @property
    def clinical_names(self) -> list[str]:
        """What every screen, figure and sentence calls the regions."""
        names = []
        for region in self.regions:
            is_own_lateral = region.name == "Lateral" and region.zone != "midfoot"  # loadsol's lies in the forefoot.
            is_taken = clinical_name(region.name) in self.region_names
            names.append(region.name if is_own_lateral or is_taken else clinical_name(region.name))
        return names

    @property
    def sole_names(self) -> dict[str, str]:
        """The clinical name of each region that a sensor can lie in, by the name that corrections store.

        A dense device has the two that the paper lacks after its eight. `Marks.assigned` counts in this order.
        """
        names = dict(zip(self.region_names, self.clinical_names, strict=True))
        if self.is_dense and self.region_names == list(PAPER_REGIONS):
            names |= {name: name for name in ADDED_REGIONS}
        return names

    @property
    def is_dense(self) -> bool:
        """Whether there is more to see than one value per region."""
        return self.channels > len(self.regions)

    def sensor_names(self) -> list[str]:
        named = zip(self.regions, self.clinical_names, strict=True)
        own = {region.sensors[0]: name for region, name in named if not self.is_dense and region.sensors}
        return [own.get(i, f"Sensor {i + 1}") for i in range(self.channels)]

    def with_sensors(self, sensors: Iterable[Iterable[int]]) -> "Layout":
        """The same regions, each made of the given channels."""
        regions = (
            replace(region, sensors=tuple(map(int, own))) for region, own in zip(self.regions, sensors, strict=True)
        )
        return replace(self, regions=tuple(regions))


def one_sensor_each(device: str, *regions: tuple[str, Zone, float, float]) -> Layout:
    named = tuple(Region(*region, (i,)) for i, region in enumerate(regions))
    return Layout(device, named, tuple((region.across, region.along) for region in named))


# (across, along) round the insole: from the heel up the arch, over the big toe and down the lateral edge.
OUTLINE = np.array(
    [
        *[(0.57, 0.000), (0.37, 0.024), (0.255, 0.095), (0.228, 0.195), (0.240, 0.305), (0.215, 0.410)],
        *[(0.120, 0.510), (0.022, 0.605), (-0.012, 0.715), (-0.004, 0.835), (0.070, 0.942), (0.235, 0.998)],
        *[(0.460, 0.982), (0.700, 0.900), (0.900, 0.778), (1.000, 0.645), (0.998, 0.525), (0.952, 0.390)],
        *[(0.912, 0.255), (0.892, 0.115), (0.780, 0.026)],
    ]
)
_PEDAR_ROWS = (5, *[7] * 12, 6, 4)
WIDTH = 0.39  # of a foot whose length is 1


def outline_edges(along: float) -> tuple[float, float]:
    """Where the medial and the lateral edge lie at this point of the foot's length."""
    tip = int(OUTLINE[:, 1].argmax())
    medial = OUTLINE[: tip + 1]
    lateral = OUTLINE[[0, *range(len(OUTLINE) - 1, tip - 1, -1)]]
    return float(np.interp(along, *medial.T[::-1])), float(np.interp(along, *lateral.T[::-1]))


# Positions read off Figure 7.1 of the foot-profile study (see docs/methods.md).
STANDARD = one_sensor_each(
    "eight-region insole",
    ("D1", "toe", 0.16, 0.83),
    ("MTB-1", "medial forefoot", 0.15, 0.61),
    ("MTB-2", "central forefoot", 0.33, 0.63),
    ("MTB-3", "central forefoot", 0.51, 0.65),
    ("MTB-4", "lateral forefoot", 0.69, 0.63),
    ("MTB-5", "lateral forefoot", 0.87, 0.61),
    ("Lateral", "midfoot", 0.76, 0.35),
    ("Calcaneus", "heel", 0.58, 0.08),
)

# The one region of an insole that gives a single force.
WHOLE_SOLE: tuple[str, Zone, float, float] = (UNDIVIDED, "whole foot", 0.5, 0.45)


def standard_with(names: Collection[str]) -> Layout:
    """The standard insole with only these regions. One that lacks any is another device, as its totals differ."""
    lacking = [clinical_name(name) for name in STANDARD.region_names if name not in names]
    if not lacking:
        return STANDARD
    kept = [(one.name, one.zone, one.across, one.along) for one in STANDARD.regions if one.name in names]
    return one_sensor_each(f"insole without {' and '.join(lacking)}", *kept)


# The database's sensors 1 to 8. They cannot tell the metatarsals apart, so they keep names of their own.
GAITPDB = one_sensor_each(
    "gaitpdb insole",
    ("Heel", "heel", 0.56, 0.09),
    ("Rear lateral", "heel", 0.74, 0.27),
    ("Rear medial", "heel", 0.38, 0.27),
    ("Mid lateral", "midfoot", 0.76, 0.48),
    ("Mid medial", "midfoot", 0.32, 0.48),
    ("Fore lateral", "lateral forefoot", 0.74, 0.69),
    ("Fore medial", "medial forefoot", 0.24, 0.69),
    ("Toes", "toe", 0.38, 0.88),
)


def matrix_layout(device: str, matrix: Matrix, *, in_shoe: bool, saturation_kpa: float | None = None) -> Layout:
    regions = STANDARD.with_sensors([()] * len(STANDARD.regions)).regions
    return Layout(
        device,
        regions,
        matrix=matrix,
        in_shoe=in_shoe,
        sensor_cm2=matrix.row_mm * matrix.column_mm / 100,
        saturation_kpa=saturation_kpa,
    )


@cache
def pedar_positions() -> list[tuple[float, float]]:
    """From medial to lateral and heel to toe, evenly over the drawn insole: for pictures, not for measurement."""
    positions = []
    for along, sensors in zip(np.linspace(0.045, 0.95, len(_PEDAR_ROWS)).tolist(), _PEDAR_ROWS, strict=True):
        medial, lateral = outline_edges(along)
        positions += [
            (round(medial + (lateral - medial) * (i + 0.5) / sensors, 3), round(along, 3)) for i in range(sensors)
        ]
    return positions
