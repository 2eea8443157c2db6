"""Real steps: the ten features as printed in Tables 1, 2 and 4 of the paper that `CREDIT` names."""

from importlib.resources import files

import numpy as np

from plantar_dash.model.arrays import Floats

CREDIT = (
    "“The Analysis of Plantar Pressure Data Based on Multimodel Method in Patients with Anterior Cruciate Ligament "
    "Deficiency during Walking”"
)
TABLE_NUMBERS = {"both": 1, "left": 2, "right": 4}


def features(name: str) -> Floats:
    return np.loadtxt(files(__package__).joinpath(f"{name}.csv").read_text().splitlines(), delimiter=",", skiprows=1)
