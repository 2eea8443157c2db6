"""Synthetic temperature channels for the standing protocol."""

import numpy as np

from plantar_dash.model.arrays import Floats, Mask

# How much each region warms, as shares: the forefoot most, evenly, or the heel most.
WARMING_PATTERNS = np.array(
    [
        [0.9, 1.0, 1.0, 1.0, 0.95, 0.9, 0.45, 0.25],
        [0.15, 0.6, 0.7, 0.7, 0.65, 0.6, 1.0, 0.8],
        [0.3, 0.35, 0.4, 0.4, 0.35, 0.3, 0.5, 1.0],
    ]
)


def insole_temperatures(random: np.random.Generator, standing: Mask, pattern: int, rise_c: float) -> Floats:
    """Samples by regions at 1 Hz. The shoe warms towards a limit, more quickly while the foot presses on it."""
    shares = WARMING_PATTERNS[pattern] + random.normal(0, 0.05, WARMING_PATTERNS.shape[1])
    progress = 1 - np.exp(-np.cumsum(np.where(standing, 1, -0.35)) / 1900)
    temperature_c = random.normal(27.5, 0.25) + 1.2 * shares + np.outer(progress, rise_c * shares)
    return temperature_c + random.normal(0, 0.04, temperature_c.shape)
