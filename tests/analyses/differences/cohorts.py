"""Small cohorts whose differences are planted."""

import numpy as np

from tests.analyses.measures.walks import HEEL, LOADS, as_file, walk


def walk_file(loads):
    return as_file(walk(steps=5, loads=np.round(loads, 1))[::4], rate_hz=25)


def heavier_patients(people=12, heel_kpa=0.0):
    """Pressure follows weight alone, except for `heel_kpa` more in patients. Gives the files and each heel's peak."""
    random = np.random.default_rng(0)
    files = {}
    heels = {"patient": [], "volunteer": []}
    sheet = ["participant,group,weight,clinic"]
    for group, usual_kg in (("patient", 95), ("volunteer", 70)):
        for number in range(people):
            name = f"ZQ{group[0]}{number}"
            weight_kg = round(random.normal(usual_kg, 10))
            sheet.append(f"{name},{group},{weight_kg},{'<b>North</b>' if number % 2 else 'South'}")
            feet = (LOADS * weight_kg / 80 + random.normal(0, 4, (2, 8))).round(1)
            feet[:, HEEL] += heel_kpa * (group == "patient")
            heels[group].append(feet[:, HEEL].mean())
            files |= {f"{name}_1_{side}.csv": walk_file(loads) for side, loads in zip("LR", feet, strict=True)}
    return files | {"sheet.csv": "\n".join(sheet)}, heels
