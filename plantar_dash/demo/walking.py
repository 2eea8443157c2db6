"""Synthetic dense walks, written as a pedar and a footscan export would be. No real person is behind any of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time

import numpy as np

from plantar_dash.demo import fittings
from plantar_dash.demo.cohort import first_visit
from plantar_dash.demo.feet import BAREFOOT, SyntheticSole, sole_with
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import WIDTH, pedar_positions
from plantar_dash.model.participant import PATIENT, VOLUNTEER, Participant
from plantar_dash.model.recording import SIDES, SYNTHETIC_MARK, Side

# Of the patients in turn: the left foot's condition and the right's.
PATIENTS_FEET = (
    ("prominent MTH2 and MTH3", "prominent MTH2 and MTH3"),
    ("clawed toes", "clawed toes"),
    ("healthy", "Charcot midfoot"),
    ("prominent MTH1", "prominent MTH1"),
    ("cavus", "cavus"),
    ("clawed toes", "prominent MTH2 and MTH3"),
    ("prominent MTH2 and MTH3", "clawed toes"),
    ("prominent MTH1", "healthy"),
    ("clawed toes", "clawed toes"),
    ("prominent MTH2 and MTH3", "prominent MTH1"),
)
_WALKERS_PER_GROUP = 10
_ALSO_BAREFOOT = {PATIENT: 5, VOLUNTEER: 1}
_FIRST_WALK_AT = time(10, 30)
_RATE_HZ = 50
_STRIDES = 16
_STANCE_SHARE = 0.62
_PLATE_PASSES = 3
_PLATE_MM = np.array([7.62, 5.08])
_PLATE_CELLS = (42, 30)
_PLATE_LEAST_KPA = 15


@dataclass(frozen=True, eq=False)
class Manner:
    """One person's way of walking."""

    soles: Mapping[Side, SyntheticSole]
    stride_s: float
    toe_out_deg: float


def _manner_of(random: np.random.Generator, person: Participant, conditions: tuple[str, str]) -> Manner:
    lands_flat = random.random() < (0.8 if person.group == PATIENT else 0.15)
    flat_landing = random.normal(0.17 if lands_flat else 0, 0.02)
    length_mm = 1.5 * (person.height_cm or 170)
    soles = {
        side: sole_with(random, condition, length_mm, person.weight_kg or 75, flat_landing)
        for side, condition in zip(SIDES, conditions, strict=True)
    }
    stride_s = random.normal(1.2 if lands_flat else 1.1, 0.04)
    return Manner(soles, stride_s, toe_out_deg=11 if lands_flat else 6)


def _rows(values: Floats) -> str:
    line = "\t".join(["%g"] * values.shape[1]) + "\n"
    return (line * len(values)) % tuple(values.ravel().tolist())


def pedar_header(began: datetime) -> str:
    numbers = [str(n) for n in range(1, len(pedar_positions()) + 1)]
    header = [
        f"file name:  {SYNTHETIC_MARK}\tdate/time {began:%d.%m.%y %H.%M}",
        "sensor type:  w-synthetic",
        "pressure values in  kPa",
        *(f"{side} insole: {','.join(numbers)}" for side in SIDES),
        "\t".join(["time[secs]", *numbers, *numbers]),
    ]
    return "\n".join(header) + "\n"


def _pedar_text(random: np.random.Generator, manner: Manner, wearing: fittings.Wearing, day: date) -> str:
    began = datetime.combine(day, _FIRST_WALK_AT) + wearing.after
    stride_ends_s = np.cumsum(random.normal(manner.stride_s, 0.02, _STRIDES + 2))
    time_s = np.arange(int(stride_ends_s[_STRIDES - 1] * _RATE_HZ)) / _RATE_HZ
    strides = np.interp(time_s, [0, *stride_ends_s], np.arange(_STRIDES + 3))
    places = np.array(pedar_positions())
    feet = []
    for side, offset in zip(SIDES, (0.7, 1.2), strict=True):
        sole = manner.soles[side].wearing(wearing.footwear)
        stride, share = np.divmod(strides + offset, 1)
        steps = [sole.pressure_kpa(random, places, share[stride == n] / _STANCE_SHARE) for n in np.unique(stride)]
        foot = np.vstack(steps)
        feet.append(np.where(foot < 10, 0, (foot / 2.5).round() * 2.5))
    return pedar_header(began) + _rows(np.column_stack([time_s, *feet]))


def _plate_step_n(random: np.random.Generator, manner: Manner, side: Side) -> Floats:
    """Frames by rows by columns, in the rectangle round the foot. The toes are turned out."""
    sole = manner.soles[side].wearing(BAREFOOT)
    outwards = 1 if side == "right" else -1
    angle = np.radians(random.normal(manner.toe_out_deg, 2)) * outwards
    cells_mm = np.indices(_PLATE_CELLS).reshape(2, -1).T * _PLATE_MM
    from_middle_mm = cells_mm - cells_mm.mean(axis=0) + random.uniform(-3, 3, 2)
    along_mm = from_middle_mm @ [np.cos(angle), np.sin(angle)]
    lateral_mm = from_middle_mm @ [-np.sin(angle), np.cos(angle)] * outwards
    places = 0.5 + np.column_stack([lateral_mm / WIDTH, along_mm]) / sole.length_mm
    frames = _STANCE_SHARE * random.normal(manner.stride_s, 0.02) * _RATE_HZ
    kpa = sole.pressure_kpa(random, places, np.arange(frames + 1) / frames)
    newtons = np.where(kpa < _PLATE_LEAST_KPA, 0, kpa) * _PLATE_MM.prod() / 1000
    return newtons.round(1).reshape(-1, *_PLATE_CELLS)


def _footscan_text(random: np.random.Generator, manner: Manner, day: date) -> str:
    """One pass over the plate, with a step of each foot."""
    lines = [SYNTHETIC_MARK, f"Measurement done on {day:%d-%m-%Y}"]
    for side in SIDES:
        lines.append(f"{side.capitalize()} foot data")
        for number, frame in enumerate(_plate_step_n(random, manner, side)):
            lines += [f"Frame {number} ({1000 * number / _RATE_HZ:.2f} ms)", _rows(frame)]
    return "\n".join(lines)


def files(
    random: np.random.Generator, people: list[Participant], *, some_return: bool = True
) -> Iterator[tuple[str, str]]:
    """Ten of each group walk in shoes. Some also walk barefoot, and some walk again in other footwear."""
    for group in (PATIENT, VOLUNTEER):
        walkers = [person for person in people if person.group == group][:_WALKERS_PER_GROUP]
        for number, person in enumerate(walkers):
            conditions = PATIENTS_FEET[number] if group == PATIENT else ("healthy", "healthy")
            manner = _manner_of(random, person, conditions)
            day = first_visit(person)
            first, *later = fittings.wearings(person)
            yield fittings.file_of(person.id, 1), _pedar_text(random, manner, first, day)
            if number < _ALSO_BAREFOOT[group]:
                for trial in range(1, _PLATE_PASSES + 1):
                    ending = f"_trial{trial}" if trial > 1 else ""
                    yield f"walking/{person.id}_1{ending}.txt", _footscan_text(random, manner, day)
            for session, wearing in enumerate(later if some_return else (), 2):
                (own_random,) = random.spawn(1)  # Other people's walks are the same with and without these.
                yield fittings.file_of(person.id, session), _pedar_text(own_random, manner, wearing, day)
