"""Files of people with planted findings."""

import numpy as np

from plantar_dash.analyses.findings import attention
from tests.analyses.measures.walks import LOADS, as_file, row_of, walk
from tests.analyses.thermal.test_finding import matrix


def thermograms(name, day, hot_c, sides="LR", seed=0, **options):
    """The right foot is `hot_c` warmer at the first metatarsal head."""
    seeds = [seed, *f"{name}{day}".encode()]
    return {
        f"{name}_{day}_{side}.csv": matrix(side, [*seeds, ord(side)], hot_c=hot_c * (side == "R"), **options)
        for side in sides
    }


def walk_file(name, day, loads=LOADS, spread=0.03, seed=0):
    """Of the left foot. Each sensor's load varies from step to step, by `spread` as a standard deviation."""
    random = np.random.default_rng([seed, *f"{name}{day}".encode()])
    values = walk(16, loads=loads)
    for step in range(16):
        values[row_of(step) : row_of(step + 1)] *= random.normal(1, spread, len(loads))
    return {f"{name}_{day}_L.csv": as_file((values * random.uniform(0.995, 1, values.shape)).round(2))}


def listed(study):
    return [(one.member.person.id, one.finding.side, one.finding.kind) for one in attention.current(study).open]
