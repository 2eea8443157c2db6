"""A synthetic cohort on the standing protocol, with known truth. No real person is behind any of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.participant import PATIENT, VOLUNTEER, Participant
from plantar_dash.model.recording import SIDES, Label

STANDING_MIN = (5, 10, 20, 5, 10, 20)
SEATED_MIN = 5
_FIRST_DAY = date(2025, 1, 6)

# Relative load at D1, MTB-1 to MTB-5, Lateral and Calcaneus, after the paper's descriptions of its clusters.
PATTERNS = np.array(
    [
        [0.76, 0.84, 0.90, 0.92, 0.88, 0.80, 0.78, 0.95],  # high and even
        [0.28, 0.36, 0.66, 1.00, 0.58, 0.34, 0.40, 0.62],  # central forefoot peak
        [0.16, 0.24, 0.56, 0.76, 0.92, 0.98, 0.84, 0.82],  # shifted to the lateral edge
        [0.52, 0.92, 0.96, 0.98, 0.90, 0.84, 0.02, 0.34],  # forefoot only: patients alone have it
    ]
)
PATIENTS_ONLY = 3
_PATTERN_SHARES = {PATIENT: (0.24, 0.24, 0.24, 0.28), VOLUNTEER: (0.40, 0.30, 0.30, 0.0)}
_RELEASE_SHARE = {PATIENT: 0.09, VOLUNTEER: 0.13}


@dataclass(frozen=True, eq=False)
class SyntheticFoot:
    label: Label
    pattern: int
    time_s: Floats
    pressure_kpa: Floats
    standing: Mask
    released: Mask


def protocol(random: np.random.Generator, rate_hz: float = 1.0, seated_min: float = SEATED_MIN) -> Mask:
    """Which samples are standing. Each change of posture comes up to a minute off the timetable."""
    minutes = np.ravel([(standing, seated_min) for standing in STANDING_MIN])[:-1]
    ends_s = np.cumsum(minutes) * 60.0
    ends_s[:-1] += random.uniform(-60, 60, len(ends_s) - 1)
    return np.searchsorted(ends_s, np.arange(int(ends_s[-1] * rate_hz)) / rate_hz, side="right") % 2 == 0


def _releases(random: np.random.Generator, standing: Mask, share: float, rate_hz: float) -> Mask:
    """Lifts of 4 to 14 s, each in a half-minute of its own and well inside an episode."""
    released = np.zeros_like(standing)
    slot = int(30 * rate_hz)
    slots = [s for s in range(slot, len(standing) - 2 * slot, slot) if standing[s - slot : s + 2 * slot].all()]
    left = round(share * standing.sum())
    for start in random.permutation(slots):
        length = min(left, int(random.uniform(4, 14) * rate_hz))
        start += random.integers(slot // 2)
        released[start : start + length] = True
        left -= length
    return released


def _wander(random: np.random.Generator, time_s: Floats, period_s: float) -> Floats:
    """A slow random curve with a standard deviation near 1."""
    knots = np.arange(0, time_s[-1] + 2 * period_s, period_s)
    return np.interp(time_s, knots, random.normal(0, 1.2, len(knots)))


def simulate(
    random: np.random.Generator,
    standing_kpa: Floats,
    standing: Mask,
    release_share: float,
    rate_hz: float = 1.0,
) -> tuple[Floats, Floats, Mask]:
    """Time, pressures (samples by regions) and the released samples, with drift, sway, noise and spikes."""
    time_s = np.arange(len(standing)) / rate_hz
    released = _releases(random, standing, release_share, rate_hz)
    regions = len(standing_kpa)
    shift = 0.06 * _wander(random, time_s, 300)[:, None]  # Weight moves from one leg to the other.
    lean = np.outer(_wander(random, time_s, 400), np.linspace(0.05, -0.04, regions))
    own = np.column_stack([_wander(random, time_s, 150) for _ in range(regions)]) * 0.025
    drift = np.outer(time_s / time_s[-1] - 0.5, random.normal(0.02, 0.04, regions))
    seated = random.uniform(0.03, 0.22, regions)
    level = np.where(standing[:, None], np.where(released[:, None], 0.03, 1.0), seated)
    pressure = standing_kpa * level * (1 + shift + lean + own + drift + random.normal(0, 0.035, level.shape))
    pressure += random.normal(0, 0.006 * standing_kpa.max(), level.shape)
    spikes = random.random(level.shape) < 0.001
    pressure[spikes] += random.uniform(0.6, 1.6, spikes.sum()) * standing_kpa.max()
    return time_s, np.maximum(pressure, 0).round(1), released


def _person(random: np.random.Generator, name: str, group: str, pattern: int) -> Participant:
    patient = group == PATIENT
    female = random.random() < (0.24 if patient else 0.55)
    height_cm = round(random.normal(165 if female else 178, 6))
    bmi = max(19, random.normal(33 if pattern == PATIENTS_ONLY else 29.5 if patient else 26.5, 3))
    ulcer = patient and random.random() < (0.5 if pattern == PATIENTS_ONLY else 0.15)
    return Participant(
        name,
        group,
        "f" if female else "m",
        round(float(np.clip(random.normal(65 if patient else 63, 9), 40, 88))),
        height_cm,
        round(bmi * (height_cm / 100) ** 2),
        3 if ulcer else int(random.integers(1, 3)) if patient else 0,
        "yes" if ulcer else "no",
        "no",
    )


def first_visit(person: Participant) -> date:
    number = int(person.id.removeprefix("DEMO-")[1:])
    return _FIRST_DAY + timedelta(2 * number + (person.group == PATIENT))


def cohort(
    patients: int = 25, volunteers: int = 18, seed: int = 0, rate_hz: float = 1.0
) -> Iterator[tuple[Participant, list[SyntheticFoot]]]:
    """Each person with both feet. Feet scatter about their pattern, and some lean towards another."""
    random = np.random.default_rng(seed)
    for group, size in ((PATIENT, patients), (VOLUNTEER, volunteers)):
        patterns = np.searchsorted(np.cumsum(_PATTERN_SHARES[group]), (np.arange(size) + 0.5) / max(size, 1))
        for number, usual in enumerate(random.permutation(patterns), 1):
            person = _person(random, f"DEMO-{group[0].upper()}{number:02}", group, usual)
            standing = protocol(random, rate_hz)
            habit = random.normal(0, 0.035, PATTERNS.shape[1])
            release_share = float(np.clip(random.normal(_RELEASE_SHARE[group], 0.03), 0.01, 0.2))
            feet = []
            for side in SIDES:
                pattern = int(usual if random.random() > 0.07 else random.integers(PATIENTS_ONLY))
                blend = 0.35 * random.random() ** 3
                load = (1 - blend) * PATTERNS[pattern] + blend * PATTERNS[random.integers(PATIENTS_ONLY)]
                load = np.maximum(load + habit + random.normal(0, 0.03, len(load)), 0.01)
                standing_kpa = load / load.sum() * 5.5 * (person.weight_kg or 0)
                time_s, pressure, released = simulate(random, standing_kpa, standing, release_share, rate_hz)
                feet.append(
                    SyntheticFoot(
                        Label(person.id, "1", side, date=str(first_visit(person))),
                        pattern,
                        time_s,
                        pressure,
                        standing,
                        released,
                    )
                )
            yield person, feet
