"""Planted days of walking, standing and sitting, with a known load in each."""

import numpy as np

from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Label, Recording, Signal
from plantar_dash.pipeline.describing import describe

STRIDE_S = 1.2
CONTACT_S = 0.72
STANDING_KPA = np.array([12, 30, 34, 32, 26, 20, 14, 39.0])
PEAK_KPA = np.array([180, 210, 297, 240, 160, 120, 60, 260.0])
# The share of the contact at which each sensor bears most.
_PEAK_AT = np.array([0.8, 0.68, 0.68, 0.68, 0.68, 0.68, 0.45, 0.22])


def strides(samples, rate_hz, lag=0.0):
    stance = (np.arange(samples) / rate_hz / STRIDE_S - lag) % 1 * STRIDE_S / CONTACT_S
    reach = np.minimum(_PEAK_AT, 1 - _PEAK_AT)
    return PEAK_KPA * np.cos(np.pi / 2 * ((stance[:, None] - _PEAK_AT) / reach).clip(-1, 1))


def day(plan, rate_hz=25, seed=0, lag=0.0, offset=0.0):
    """`plan` has each bout's kind and seconds."""
    blocks = []
    for kind, seconds in plan:
        samples = round(seconds * rate_hz)
        if kind == "walking":
            blocks.append(strides(samples, rate_hz, lag).astype(np.float32))
        else:
            load = STANDING_KPA * (1 if kind == "standing" else 0.15)
            blocks.append(np.tile(load.astype(np.float32), (samples, 1)))
    values = np.vstack(blocks)
    values += offset + 0.3 * np.random.default_rng(seed).standard_normal(values.shape, dtype=np.float32)
    return Signal(np.arange(len(values)) / rate_hz, values.clip(0))


def entry_of(signal):
    return describe(Recording(Label("P1", side="left"), STANDARD, "kPa", signal), "")[0][0]


def csv_of(signal):
    names = ",".join(f"{name} [kPa]" for name in STANDARD.region_names)
    rows = np.column_stack([signal.time_s, signal.values]).round(2).tolist()
    return f"time [s],{names}\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
