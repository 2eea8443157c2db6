"""Synthetic quiet standing: ten markers and the centre of mass, swaying about the ankles in four known patterns."""

from collections.abc import Iterator

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import PATIENT, Participant
from plantar_dash.model.recording import SYNTHETIC_MARK
from plantar_dash.model.sway import DAYS_AFTER_ONSET, JOINTS

_RATE_HZ = 60
_DURATION_S = 30
# Per person, each visit's days after onset and pattern. The third and the sixth recover.
_VISITS = (
    ((960, 3), (1002, 3)),
    ((115, 1), (122, 1), (129, 1), (143, 1)),
    ((45, 1), (52, 1), (66, 1), (80, 0), (94, 0)),
    ((480, 2), (487, 2), (501, 2)),
    ((300, 0), (321, 0), (349, 0)),
    ((70, 3), (84, 3), (112, 2), (168, 2)),
    ((140, 0), (154, 0)),
    ((62, 2), (76, 2)),
    ((98, 1), (119, 1)),
    ((880, 3), (894, 3), (908, 3), (936, 3)),
)
# Amplitude and lean in degrees (each to the side and forward), frequency in Hz, and how much wider the feet stand.
_PATTERNS = (
    ((0.12, 0.20), (0.0, 0.0), 0.30, 0.000),  # small
    ((1.00, 0.25), (0.0, 0.0), 0.42, 0.015),  # wide from side to side
    ((0.20, 1.00), (0.0, 1.2), 0.38, 0.000),  # wide from front to back
    ((0.35, 0.35), (1.8, 0.0), 0.85, 0.004),  # quick, leaning to the right
)
# To the right, forward and up, in body heights: each of `JOINTS` on the right side.
_RIGHT_SIDE = np.array(
    [(0.110, 0.020, 0.818), (0.095, 0.030, 0.530), (0.075, 0.015, 0.285), (0.075, 0, 0.039), (0.095, 0.070, 0.012)]
)
_PLACES = np.vstack([(0, 0.028, 0.56), _RIGHT_SIDE * (-1, 1, 1), _RIGHT_SIDE])
_NAMES = ("COM", *(f"{side}_{joint}" for side in "LR" for joint in JOINTS))


def _trials(people: list[Participant]) -> Iterator[tuple[str, Participant, int, int]]:
    patients_first = sorted(people, key=lambda person: person.group != PATIENT)
    for person, visits in zip(patients_first, _VISITS, strict=False):
        for visit, (days, pattern) in enumerate(visits, 1):
            yield f"{person.id}_{visit}.csv", person, days, pattern


def planted(people: list[Participant]) -> dict[str, int]:
    """Each trial's pattern, by the name of its file without the folder."""
    return {name: pattern for name, _, _, pattern in _trials(people)}


def _oscillation(random: np.random.Generator, frequency_hz: float) -> Floats:
    """Samples by two directions: a rhythm that wanders in pace and size, on a slow drift."""
    time_s = np.arange(_RATE_HZ * _DURATION_S)[:, None] / _RATE_HZ
    phases = 2 * np.pi * (random.uniform(0.03, 0.2, (3, 4, 1, 2)) * time_s + random.random((3, 4, 1, 2)))
    pace, size, drift = np.sin(phases).sum(axis=1) / np.sqrt(2)
    turns = np.cumsum(frequency_hz * (1 + 0.2 * pace), axis=0) / _RATE_HZ + random.random(2)
    return np.asarray((1 + 0.15 * size) * np.sin(2 * np.pi * turns) + 0.2 * drift)


def _positions_mm(random: np.random.Generator, height_cm: float, pattern: int) -> Floats:
    amplitude_deg, lean_deg, frequency_hz, wider = _PATTERNS[pattern]
    swing_deg = _oscillation(random, frequency_hz) * amplitude_deg * random.uniform(0.9, 1.1)
    tilt = np.radians(swing_deg + lean_deg + random.normal(0, 0.08, 2))
    places = _PLACES + random.normal(0, 0.0004, _PLACES.shape)
    lever = (places[:, 2] - _RIGHT_SIDE[3, 2]).clip(0)
    places[:, 0] += np.sign(_PLACES[:, 0]) * wider * (1 - lever / 0.5).clip(0)
    shift = np.column_stack([np.sin(tilt), np.cos(np.hypot(*tilt.T)) - 1])
    positions = (places + lever[:, None] * shift[:, None]) * height_cm * 10 + (*random.uniform(200, 600, 2), 0)
    return np.asarray(positions + random.normal(0, 0.02, positions.shape)).reshape(len(tilt), -1)


def files(random: np.random.Generator, people: list[Participant]) -> Iterator[tuple[str, str]]:
    header = ",".join(["time [s]", *(f"{name}_{axis} [mm]" for name in _NAMES for axis in "XYZ")])
    row = "%.4f" + ",%.2f" * 3 * len(_NAMES) + "\n"
    sheet = []
    for name, person, days, pattern in _trials(people):
        positions = _positions_mm(random, person.height_cm or 170, pattern)
        table = np.column_stack([np.arange(len(positions)) / _RATE_HZ, positions])
        yield f"sway/{name}", f"{SYNTHETIC_MARK}\n{header}\n" + (row * len(table)) % tuple(table.ravel().tolist())
        sheet.append(f"{name},{person.id},{days}\n")
    if sheet:
        yield "sway/DEMO-trials.csv", "".join([f"file,participant,{DAYS_AFTER_ONSET}\n", *sheet])
