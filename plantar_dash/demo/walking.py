"""Synthetic dense walks, written as a pedar and a footscan export would be. No real person is behind any of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import WIDTH, pedar_positions
from plantar_dash.model.participant import PATIENT, Participant
from plantar_dash.model.recording import SIDES, SYNTHETIC_MARK

# Where the foot bears load: across, along, width, length, peak in kPa, and when in the stance.
_PADS = np.array(
    [
        (0.57, 0.12, 0.26, 0.095, 230, 0.16),  # heel
        (0.78, 0.39, 0.15, 0.150, 55, 0.42),  # lateral midfoot
        (0.18, 0.70, 0.15, 0.062, 170, 0.75),  # first metatarsal
        (0.48, 0.71, 0.19, 0.062, 230, 0.73),
        (0.81, 0.64, 0.15, 0.062, 140, 0.64),  # fifth metatarsal
        (0.20, 0.90, 0.13, 0.052, 190, 0.87),  # big toe
        (0.58, 0.87, 0.17, 0.035, 60, 0.86),
    ]
)
# Per style, the factor on each pad and how much sooner the forefoot comes: a heel-to-toe roll, and a flat landing.
STYLES = (((1, 0.8, 1.15, 1, 0.8, 1.15, 1), 0.0), ((0.7, 1.5, 0.75, 1.35, 1.4, 0.4, 0.5), 0.17))
_RATE_HZ = 50
_WALK_S = 18
_PLATE_MM = np.array([7.62, 5.08])
_PLATE_CELLS = (124, 52)
_PLATE_HZ = 50


@dataclass(frozen=True, eq=False)
class Manner:
    """One person's way of walking."""

    style: int
    pads: Floats
    stride_s: float

    def pressure_kpa(self, random: np.random.Generator, places: Floats, stance: Floats) -> Floats:
        """One step: shares of the stance by sensors at (across, along)."""
        pads = self.pads + random.normal(0, [0.025, 0.006, 0, 0, 14, 0.018], self.pads.shape)
        where = np.exp(-(((places[:, None] - pads[:, :2]) / pads[:, 2:4]) ** 2).sum(axis=2))
        when = np.exp(-(((stance[:, None] - pads[:, 5]) / 0.21) ** 2)) * pads[:, 4]
        pressure = when @ where.T * np.clip(11 * np.minimum(stance, 1 - stance), 0, 1)[:, None]
        return pressure * random.normal(1, 0.04, pressure.shape)


def manner_of(random: np.random.Generator, person: Participant) -> Manner:
    style = int(random.random() < (0.8 if person.group == PATIENT else 0.15))
    pads = _PADS.copy()
    (factors, sooner) = STYLES[style]
    pads[:, 4] *= np.multiply(factors, random.normal(1, 0.1, len(pads)))
    pads[1:5, 5] -= sooner + random.normal(0, 0.02)
    return Manner(style, pads, random.normal(1.1 + 0.1 * style, 0.04))


def _rows(values: Floats, cell: str) -> str:
    return ("\t".join([cell] * values.shape[1]) + "\n") * len(values) % tuple(values.ravel().tolist())


def pedar_text(random: np.random.Generator, manner: Manner) -> str:
    time_s = np.arange(_WALK_S * _RATE_HZ) / _RATE_HZ
    places = np.array(pedar_positions())
    feet = []
    for offset in (0.7, 1.2):
        stride, share = np.divmod(time_s / manner.stride_s + offset, 1)
        foot = np.vstack([manner.pressure_kpa(random, places, share[stride == n] / 0.62) for n in np.unique(stride)])
        feet.append(np.where(foot < 5, 0, (foot / 2.5).round() * 2.5))
    numbers = [str(n) for n in range(1, len(places) + 1)]
    header = [
        f"file name:  {SYNTHETIC_MARK}",
        "sensor type:  w-synthetic",
        "pressure values in  kPa",
        *(f"{side} insole: {','.join(numbers)}" for side in SIDES),
        "\t".join(["time[secs]", *numbers, *numbers]),
    ]
    return "\n".join(header) + "\n" + _rows(np.column_stack([time_s, *feet]), "%g")


def _plate_frames(random: np.random.Generator, manner: Manner) -> Iterator[Floats]:
    """A left and a right step that overlap in time, with the toes turned out."""
    cells_mm = np.indices(_PLATE_CELLS).reshape(2, -1).T * _PLATE_MM
    time_s = np.arange(75) / _PLATE_HZ
    length_mm = random.normal(255, 8)
    total = np.zeros((75, len(cells_mm)))
    for outwards, heel_mm, start_s in ((-1, (25, 100), 0.05), (1, (620, 160), 0.05 + manner.stride_s / 2)):
        angle = np.radians(random.normal(6 + 5 * manner.style, 1.5)) * outwards
        along, right = ((cells_mm - heel_mm) @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]).T
        places = np.column_stack([0.55 + outwards * right / (WIDTH * length_mm), along / length_mm])
        total += 1.6 * manner.pressure_kpa(random, places, (time_s - start_s) / (0.62 * manner.stride_s))
    newtons = np.where(total < 38, 0, total) * _PLATE_MM.prod() / 1000
    yield from newtons.round(1).reshape(-1, *_PLATE_CELLS)


def footscan_text(random: np.random.Generator, manner: Manner) -> str:
    frames = enumerate(_plate_frames(random, manner))
    return f"{SYNTHETIC_MARK}\n" + "".join(
        f"Frame {n} ({1000 * n / _PLATE_HZ:.2f} ms)\n{_rows(one, '%g')}\n" for n, one in frames
    )
