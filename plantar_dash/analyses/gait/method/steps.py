"""Single steps and their centre-of-pressure (COP) lines. See docs/gait.md."""

from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, column_blocks, per_column, per_row
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Marks, Phase, Side, Signal
from plantar_dash.numerics.footprints import Footprint, footprint
from plantar_dash.numerics.steps import whole_contacts

BOX = np.array([30.0, 20.0])  # The footprint's length and width, in the paper's cells.
KEY_SHARES = np.linspace(0, 1, 5)
LEAST_SENSORS = 4
_LEAST_FRAMES = 5


@dataclass(frozen=True, eq=False)
class GaitSteps:
    """One row per step. `features` are five points in `BOX`: x from heel to toe, y from left to right.

    The times are NaN for a table of features. Only a plate gives the angle (toes out is positive) and the index.
    """

    features: Floats
    start_s: Floats
    contact_s: Floats
    progression_deg: float | None = None
    arch_index: float | None = None


@dataclass(frozen=True, eq=False)
class GaitWalk:
    """Steps with their whole lines, and the sensors, all in shares of the footprint: (along, to the right)."""

    steps: GaitSteps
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


def _middle_of_band(foot: Footprint, along: float) -> Floats:
    band = foot.inside & (abs(foot.y - along) <= 0.12)
    if not band.any():
        return np.array([0, along])
    return np.array([foot.x[band].mean(), foot.y[band].mean()])


def progression_deg(foot: Footprint, side: Side) -> float:
    """From the plate's length to the line from the middle of the heel to that of the forefoot."""
    sideways, forward = _middle_of_band(foot, 0.7) - _middle_of_band(foot, 0.12)
    to_the_right = np.arctan2(sideways, forward) + np.arctan2(*foot.towards_toes)
    from_nearest_axis = (np.degrees(to_the_right) + 45) % 90 - 45  # People walk either way along a plate.
    return float(from_nearest_axis if side == "right" else -from_nearest_axis)


def arch_index(foot: Footprint) -> float:
    """Cavanagh and Rodgers: the middle third's share of the footprint without its toes."""
    along = foot.y[foot.inside]
    peak = foot.peak[foot.inside]
    ends = np.arange(0.78, 0.905, 0.01)
    # The toes begin where least load lies across the foot.
    loads = [peak @ np.exp(-(((along - end) / 0.025) ** 2)) for end in ends]
    gap = ends[np.argmin(loads)]
    thirds = np.histogram(along[along <= gap], 3)[0]
    return float(thirds[1] / thirds.sum())


def _walking_rows(signal: Signal) -> Mask:
    if signal.phase is None:
        return np.ones(len(signal.time_s), dtype=bool)
    return signal.phase == Phase.WALKING


def _contacts(signal: Signal, total: Floats, marks: Marks, *, on_plate: bool) -> list[Ints]:
    """The frames of each step that staff have not refused. A plate's recording is already one step."""
    known = np.flatnonzero(~np.isnan(total))
    if on_plate or len(known) < _LEAST_FRAMES:
        contacts = [known]
    else:
        limits = whole_contacts(signal.time_s[known], total[known], _walking_rows(signal)[known])
        contacts = [known[start:end] for start, end in limits]
    refused_rows = np.searchsorted(signal.time_s, [moment_s for moment_s, counts in marks.steps if not counts])
    return [frames for frames in contacts if set(refused_rows).isdisjoint(frames)]


def _resting(signal: Signal, sound: Ints) -> Floats:
    """Each sensor's usual value while the foot bears least."""
    total = per_row(lambda block: block[:, sound].sum(axis=1, dtype=float), signal.values)
    whole = _walking_rows(signal) & ~np.isnan(total)
    if not whole.any():
        raise Refused("No sample has a value for every sensor. Mark the faulty sensor under Preprocessing, Correct.")
    lightest = whole & (total <= np.percentile(total[whole], 15))
    medians = [np.median(block[lightest].astype(float), axis=0) for block in column_blocks(signal.values, sound)]
    return np.concatenate(medians).clip(0)


def _total_and_cop(signal: Signal, sound: Ints, resting: Floats, points: Floats) -> tuple[Floats, Floats]:
    def of_block(block: Floats) -> Floats:
        loads = (block[:, sound] - resting).clip(0)
        return np.column_stack([loads.sum(axis=1), centre_of_pressure(loads, points[sound])])

    found = per_row(of_block, signal.values)
    return found[:, 0], found[:, 1:]


def _steps_and_lines(all_time_s: Floats, cop: Floats, contacts: list[Ints]) -> tuple[GaitSteps, list[Floats]]:
    """A contact with too few frames, or with a long gap, is no step."""
    frame_s = float(np.median(np.diff(all_time_s)))
    features = []
    start_s = []
    contact_s = []
    lines = []
    for frames in contacts:
        loaded = frames[~np.isnan(cop[frames, 0])]
        time_s = all_time_s[loaded]
        if len(loaded) < _LEAST_FRAMES or np.diff(time_s).max() > 0.3 * np.ptp(time_s):
            continue
        key_s = time_s[0] + KEY_SHARES * np.ptp(time_s)
        key_points = np.column_stack([np.interp(key_s, time_s, axis) for axis in cop[loaded].T])
        features.append((key_points * BOX).ravel())
        start_s.append(time_s[0])
        contact_s.append(np.ptp(time_s) + frame_s)
        lines.append(cop[loaded])
    if not lines:
        raise Refused(f"The recording has no whole step of 0.2 to 2 s with {_LEAST_FRAMES} samples or more.")
    steps = GaitSteps(np.round(features, 3), start_s=np.round(start_s, 3), contact_s=np.round(contact_s, 3))
    return steps, lines


def walk(signal: Signal, layout: Layout, side: Side | None, marks: Marks) -> GaitWalk:
    sound = np.setdiff1d(np.arange(layout.channels), marks.faulty)
    if len(sound) < LEAST_SENSORS:
        raise Refused(f"A COP line needs at least {LEAST_SENSORS} sound sensors, and this insole has {len(sound)}.")
    foot = footprint(signal, layout, marks.mask.turn_deg) if layout.matrix else None
    if foot:
        side = side or foot.side
    if side is None:
        raise Refused("Left or right is not known. Set it under Preprocessing, Correct.")
    width = None
    if foot:
        points, width = _on_footprint(foot)
        sound = sound[foot.inside[sound]]
    else:
        across, along = np.transpose(layout.positions)
        points = np.column_stack([along, across if side == "right" else 1 - across])

    on_plate = foot is not None and not layout.in_shoe
    # Laces, and an uncalibrated sensor's offset, load the sensors in mid-air too.
    resting = np.zeros(len(sound)) if on_plate else _resting(signal, sound)
    total, cop = _total_and_cop(signal, sound, resting, points)
    contacts = _contacts(signal, total, marks, on_plate=on_plate)
    steps, lines = _steps_and_lines(signal.time_s, cop, contacts)
    if foot and on_plate:
        angle_deg = round(progression_deg(foot, side), 1)
        steps = replace(steps, progression_deg=angle_deg, arch_index=round(arch_index(foot), 3))
    peak = np.nan_to_num(per_column(np.fmax, signal.values)[sound])
    return GaitWalk(steps=steps, lines=lines, sensors=points[sound], peak=peak, width_to_length=width)
