"""Walks of any length from the strides of the real pedar and F-Scan files, with planted peaks, as their files' text."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np

from tests.builders import HEADER, text_of

# pedar's sensor numbers. The first eight are in the order of an eight-sensor insole's columns.
SENSORS = {
    "Hallux": (83, 84, 90, 91, 96),
    "MTH1": (62, 63, 69, 70, 76, 77),
    "MTH2": (64, 71, 78),
    "MTH3": (65, 66, 72, 73, 79, 80),
    "MTH4": (60, 67, 74),
    "MTH5": (61, 68, 75),
    "Lateral midfoot": (*range(30, 34), *range(37, 41), *range(44, 48), *range(51, 55), 58, 59),
    "Heel": tuple(range(1, 27)),
    "Lesser toes": (81, 82, *range(85, 90), *range(92, 96), 97, 98, 99),
    "Medial midfoot": (27, 28, 29, 34, 35, 36, 41, 42, 43, 48, 49, 50, 55, 56, 57),
}
USUAL_KPA = 150
# The frames just before each mid-gait contact of the real files, and before the one that follows the last.
_PEDAR_STRIDES = {
    "left": (467, 593, 724, 849, 978, 1109, 1239, 1379),
    "right": (526, 655, 783, 912, 1045, 1171, 1309, 1438),
}
_FSCAN_STRIDES = (44, 80, 116, 151, 186)
_PEDAR_FRAME_S = 0.02  # Every second frame of the real file, which halves the tests' time.
_PEDAR_HEAD_LINES = 10


@cache
def _pedar_frames(real_data):
    frames = np.loadtxt(real_data / "insole/pedar/pedar_example.asc", skiprows=_PEDAR_HEAD_LINES)
    return {"left": frames[:, 1:100], "right": frames[:, 100:199]}


@cache
def _fscan_file(real_data):
    head, _, body = (real_data / "insole/fscan/SubjP01R.asf").read_text().partition("ASCII_DATA @@")
    cells = re.sub(r"Frame \d+|@@", "", body).replace("B", "nan").replace(",", " ").split()
    return head, np.array(cells, dtype=float).reshape(-1, 60, 21)


def _repeated(frames, starts, number, seed):
    """Each stride is a little different, since equal peaks would look like a saturated sensor."""
    real = [frames[start:end] for start, end in pairwise(starts)]
    random = np.random.default_rng(seed)
    return [real[n % len(real)] * random.uniform(0.98, 1, real[n % len(real)].shape) for n in range(number)]


def _columns(place):
    return np.array(SENSORS.get(place, [place])) - 1


def _mean_peak(strides, place):
    return np.mean([stride[:, _columns(place)].max() for stride in strides])


def _plant(strides, mid_gait, place, peak_kpa):
    factor = peak_kpa / _mean_peak(mid_gait, place)
    for stride in strides:
        stride[:, _columns(place)] *= factor


@dataclass(frozen=True)
class Pedar:
    """`peaks` are mean peaks over the mid-gait steps, by region or sensor number. Others are at most `USUAL_KPA`.

    The `soft_ends` are that many steps at either end, at 70 % of the load. `dead` is a region whose highest sensor
    reads nothing from the step `dead_from` on. A walk that is `slower` by a factor has the same frames further apart.
    """

    peaks: dict = field(default_factory=dict)
    time: str = "10.00"
    date: str = "25.04.23"
    steps: int = 12
    sides: tuple = ("right",)
    left_peaks: dict | None = None
    soft_ends: int = 0
    dead: str | None = None
    dead_from: int = 0
    slower: float = 1.0
    is_standing: bool = False
    suffix = ".asc"

    def frames(self, real_data, side, seed):
        real = _pedar_frames(real_data)[side][::2]
        if self.is_standing:
            return np.vstack(_repeated(real, (0, 100), 8, seed))
        ends = self.soft_ends or 1
        strides = _repeated(real, [start // 2 for start in _PEDAR_STRIDES[side]], self.steps + 2 * ends, seed)
        mid_gait = strides[ends:-ends]
        peaks = self.left_peaks if side == "left" and self.left_peaks is not None else self.peaks
        for region in SENSORS:
            _plant(strides, mid_gait, region, min(_mean_peak(mid_gait, region), USUAL_KPA))
        for place, peak_kpa in peaks.items():
            _plant(strides, mid_gait, place, peak_kpa)
        for stride in (*strides[:ends], *strides[-ends:]):
            stride *= 0.7 if self.soft_ends else 1
        if self.dead:
            highest = max(SENSORS[self.dead], key=lambda number: _mean_peak(mid_gait, number))
            for stride in strides[self.dead_from :]:
                stride[:, highest - 1] = 0
        half_a_stride = np.zeros((32 if side == "left" else 0, 99))
        return np.vstack([half_a_stride, *strides])

    def text(self, real_data, seed=0):
        feet = [self.frames(real_data, side, [seed, len(side)]) for side in self.sides]
        length = max(map(len, feet))
        time_s = np.arange(1, length + 1) * _PEDAR_FRAME_S * self.slower
        rows = np.column_stack([time_s, *(np.pad(foot, ((0, length - len(foot)), (0, 0))) for foot in feet)])
        numbers = [str(number) for number in range(1, 100)]
        head = [
            f"file name:  walk.sol\tdate/time  {self.date} {self.time}",
            "sensor type:  y-1865l-1870r",
            "pressure values in  kPa",
            *(f"{side} insole: {','.join(numbers) if side in self.sides else ''}" for side in ("left", "right")),
            "\t".join(["time[secs]", *numbers * len(feet)]),
        ]
        line = "\t".join(["%.4f", *["%.2f"] * 99 * len(feet)])
        return "\n".join([*head, *(line % tuple(row) for row in rows.tolist()), ""])


@dataclass(frozen=True)
class EightSensors:
    """The right foot of a pedar walk, with only each region's highest reading. The file states no time."""

    peaks: dict
    suffix = "_right.csv"

    def text(self, real_data, seed=0):
        frames = Pedar(self.peaks).frames(real_data, "right", seed)
        regions = [frames[:, _columns(region)].max(axis=1) for region in list(SENSORS)[:8]]
        rows = np.column_stack([np.arange(len(frames)) * _PEDAR_FRAME_S, *regions])
        return text_of([HEADER, *rows.round(2).tolist()])


@dataclass(frozen=True)
class FScan:
    """The real right foot times `factor`. Its highest cell reads 361 kPa, and its highest 2 cm² 252 kPa, at MTH3."""

    factor: float = 1.0
    time: str = "10:00"
    highest_cell_is_dead: bool = False
    rows_moved: int = 0
    suffix = "_right.asf"

    def text(self, real_data, seed=0):
        head, real = _fscan_file(real_data)
        frames = np.vstack(_repeated(real, _FSCAN_STRIDES, 14, seed)) * self.factor
        frames = np.roll(np.nan_to_num(frames), self.rows_moved, axis=1)
        if self.highest_cell_is_dead:
            row, column = np.unravel_index(frames.max(axis=0).argmax(), frames.shape[1:])
            frames[:, row, column] = 0
        head = head.replace("11:26:22 a.m.", f"{self.time}:00").replace("END_FRAME 205", f"END_FRAME {len(frames)}")
        picture = "\n".join(",".join("B" if np.isnan(cell) else "%d" for cell in row) for row in real[0])
        cells = frames[:, ~np.isnan(real[0])].round().astype(int).tolist()
        body = [f"Frame {number}\n{picture % tuple(own)}\n" for number, own in enumerate(cells, 1)]
        return "\n".join([f"{head}ASCII_DATA @@\n", *body, "@@\n"])
