"""Walks whose measures can be worked out by hand."""

import numpy as np

from plantar_dash.analyses.measures.choosing import study_feet
from plantar_dash.analyses.measures.measuring import measure_foot
from tests.builders import REGIONS, text_of

LOADS = np.array([100.0, 120, 140, 160, 110, 90, 40, 200])
HALLUX, MTH3, HEEL = 0, 3, 7
FIRST_CONTACT = 40


def walk(steps=10, contact=60, loads=LOADS):
    """At 100 Hz, a stride a second. Each sensor holds its load for the whole contact."""
    values = np.zeros((100 * steps + FIRST_CONTACT, 8))
    for step in range(steps):
        start = row_of(step)
        values[start : start + contact] = loads
    return values


def row_of(step, frame=0):
    return FIRST_CONTACT + 100 * step + frame


def as_file(values, unit="kPa", rate_hz=100, without_rows=()):
    header = ["time [s]", *(f"{name} [{unit}]" for name in REGIONS)]
    rows = [[index / rate_hz, *("" if np.isnan(x) else x for x in row)] for index, row in enumerate(values.tolist())]
    return text_of([header, *(row for index, row in enumerate(rows) if index not in without_rows)])


def feet_in(study, activity="walking"):
    return [foot for foot in study_feet(study).feet if foot.set.activity == activity]


def measured(study, activity="walking"):
    return [measure_foot(study, foot) for foot in feet_in(study, activity)]
