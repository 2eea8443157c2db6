"""Single steps and their centre-of-pressure (COP) lines. See docs/gait.md."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Marks, Side, Signal
from plantar_dash.numerics.episodes import true_runs, whole_steps
from plantar_dash.numerics.footprints import Footprint, footprint
from plantar_dash.numerics.preprocess import loaded_samples, phase_of

BOX = np.array([30.0, 20.0])  # The footprint's length and width, in the paper's cells.
KEY_SHARES = np.linspace(0, 1, 5)
LEAST_SENSORS = 4
_LEAST_FRAMES = 5


@dataclass(frozen=True, eq=False)
class Steps:
    """One row per step. `features` are five points in `BOX`: x from heel to toe, y from left to right.

    The times are NaN for a table of features. Only a plate gives the angle (toes out is positive) and the index.
    """

    features: Floats
    start_s: Floats
    contact_s: Floats
    progression_deg: float | None = None
    arch_index: float | None = None


@dataclass(frozen=True, eq=False)
class Walk:
    """Steps with their whole lines, and the sensors, all in shares of the footprint: (along, to the right)."""

    steps: Steps
    lines: list[Floats]
    sensors: Floats
    peak: Floats
    width_to_length: float | None


def centre_of_pressure(values: Floats, points: Floats) -> Floats:
    """Per frame, the mean of the sensors' positions weighted by their load; NaN where there is none."""
    total = values.sum(axis=1, keepdims=True)
    return values @ points / np.where(total > 0, total, np.nan)


def _on_footprint(foot: Footprint) -> tuple[Floats, float]:
    width = max(float(np.ptp(foot.x[foot.inside])), 1e-9)
    return np.column_stack([foot.y, foot.x / width + 0.5]), width


def progression_deg(foot: Footprint, side: Side) -> float:
    """From the plate's length to the line from the middle of the heel to that of the forefoot."""
    heel, forefoot = (
        np.array([foot.x[band].mean(), foot.y[band].mean()]) if band.any() else np.array([0, start])
        for start, band in ((start, foot.inside & (abs(foot.y - start) <= 0.12)) for start in (0.12, 0.7))
    )
    to_the_right = np.arctan2(*(forefoot - heel)) + np.arctan2(*foot.towards_toes)
    from_nearest_axis = (np.degrees(to_the_right) + 45) % 90 - 45  # People walk either way along a plate.
    return float(from_nearest_axis if side == "right" else -from_nearest_axis)


def arch_index(foot: Footprint) -> float:
    """Cavanagh and Rodgers: the middle third's share of the footprint without its toes."""
    along, peak = foot.y[foot.inside], foot.peak[foot.inside]
    ends = np.arange(0.78, 0.905, 0.01)
    # The toes begin where least load lies across the foot.
    gap = ends[np.argmin([peak @ np.exp(-(((along - one) / 0.025) ** 2)) for one in ends])]
    thirds = np.histogram(along[along <= gap], 3)[0]
    return float(thirds[1] / thirds.sum())


def _contacts(signal: Signal, values: Floats, on_plate: bool, marks: Marks) -> list[np.ndarray]:
    """Each step's frames. A plate's recording is already one step."""
    known = np.flatnonzero(~np.isnan(values.sum(axis=1)))
    if on_plate or len(known) < _LEAST_FRAMES:
        return [known]
    time_s, phase = signal.time_s[known], phase_of(signal, "walking", marks)
    runs = true_runs(loaded_samples(time_s, values[known].T, None if phase is None else phase[known], "walking"))
    return [known[start:end] for start, end in whole_steps(time_s, runs)]


def _resting(values: Floats) -> Floats:
    """Each sensor's usual value while the foot bears least."""
    whole = values[~np.isnan(values).any(axis=1)]
    if not len(whole):
        raise Refused("No sample has a value for every sensor. Mark the faulty sensor under Preprocessing, Correct.")
    total = whole.sum(axis=1)
    return np.median(whole[total <= np.percentile(total, 15)], axis=0).clip(0)


def walk(signal: Signal, layout: Layout, side: Side | None, marks: Marks) -> Walk:
    sound = np.setdiff1d(np.arange(layout.channels), marks.faulty)
    if len(sound) < LEAST_SENSORS:
        raise Refused(f"A COP line needs at least {LEAST_SENSORS} sound sensors, and this insole has {len(sound)}.")
    foot = footprint(signal, layout, marks.mask.turn_deg) if layout.matrix else None
    if (side := side or (foot.side if foot else None)) is None:
        raise Refused("Left or right is not known. Set it under Preprocessing, Correct.")
    if foot:
        (points, width), sound = _on_footprint(foot), sound[foot.inside[sound]]
    else:
        across, along = np.transpose(layout.positions)
        points, width = np.column_stack([along, across if side == "right" else 1 - across]), None
    on_plate, values = bool(foot) and not layout.in_shoe, signal.values[:, sound].astype(float)
    if not on_plate:  # Laces, and an uncalibrated sensor's offset, load the sensors in mid-air too.
        values -= _resting(values)
    values = values.clip(0)
    cop, lines, rows = centre_of_pressure(values, points[sound]), [], []
    frame_s = float(np.median(np.diff(signal.time_s)))
    for frames in _contacts(signal, values, on_plate, marks):
        loaded = frames[~np.isnan(cop[frames, 0])]
        time_s = signal.time_s[loaded]
        if len(loaded) >= _LEAST_FRAMES and np.diff(time_s).max() <= 0.3 * np.ptp(time_s):
            key_s = time_s[0] + KEY_SHARES * np.ptp(time_s)
            key_points = np.column_stack([np.interp(key_s, time_s, axis) for axis in cop[loaded].T])
            rows.append([*(key_points * BOX).ravel(), time_s[0], np.ptp(time_s) + frame_s])
            lines.append(cop[loaded])
    if not rows:
        raise Refused(f"The recording has no whole step of 0.2 to 2 s with {_LEAST_FRAMES} samples or more.")
    table = np.round(rows, 3)
    shape = (round(progression_deg(foot, side), 1), round(arch_index(foot), 3)) if foot and on_plate else (None, None)
    steps = Steps(table[:, :-2], table[:, -2], table[:, -1], *shape)
    return Walk(steps, lines, points[sound], np.nan_to_num(np.fmax.reduce(signal.values[:, sound])), width)
