"""Small inputs with known content. They share no code with the demo's generator."""

import numpy as np

from plantar_dash.analyses.profiles.method.features import foot_features
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Signal
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing

REGIONS = ["D1", "MTB-1", "MTB-2", "MTB-3", "MTB-4", "MTB-5", "Lateral", "Calcaneus"]
HEADER = ["time [s]", *(f"{name} [kPa]" for name in REGIONS)]


def values(seed=0, samples=30):
    return np.random.default_rng(seed).uniform(20, 120, (samples, 8)).round(1)


def rows_of(pressures):
    return [HEADER, *([time, *row] for time, row in enumerate(pressures.tolist()))]


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def recording(seed=0, samples=30):
    return text_of(rows_of(values(seed, samples)))


def standing_foot(random, load_kpa, seated_share=0.3, samples=5700, release_share=0.0, seated_load=0.12):
    """Six standing episodes with noise, drift and spikes. Returns the pressures and the true standing samples."""
    stands = np.array([5, 10, 20, 5, 10, 20]) / 70 * (1 - seated_share)
    ends = np.cumsum(np.ravel([(stand, seated_share / 5) for stand in stands])[:-1]) * samples
    standing = np.searchsorted(ends, np.arange(samples), side="right") % 2 == 0
    level = np.where(standing, 1.0, seated_load)
    starts = [s for s in range(40, samples - 60, 40) if standing[s - 20 : s + 30].all()]
    for start in random.choice(starts, round(release_share * standing.sum() / 10), replace=False):
        level[start : start + 10] = 0.02
    drift = 1 + np.linspace(-0.02, 0.02, samples)
    pressures = np.outer(level * drift, load_kpa) * random.normal(1, 0.05, (samples, 8)) + random.normal(
        2, 0.5, (samples, 8)
    )
    pressures[random.random(pressures.shape) < 0.003] += 3 * max(load_kpa)
    return pressures, standing


def prepared(pressures, preset="standard", activity="standing", rate_hz=1, phase=None, **changes):
    signal = Signal(np.arange(len(pressures)) / rate_hz, pressures, phase)
    return preprocess(signal, STANDARD, activity, Preprocessing.of(preset, **changes))


def features(pressures, preset="standard", **options):
    return foot_features(prepared(pressures, preset, **options))
