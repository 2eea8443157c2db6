"""The synthetic cohort in the plain format, and the templates that show that format."""

import io
from pathlib import Path

import numpy as np

from plantar_dash.demo.cohort import cohort
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import STANDARD

_RECORDING_HEADER = ",".join(["time [s]", *(f"{name} [kPa]" for name in STANDARD.region_names)])
_SHEET_HEADER = "participant,group,sex,age,height,weight,risk_category,ulcer_history,amputation"

TEMPLATES = {
    "P001_1_L.csv": f"{_RECORDING_HEADER}\n"
    "0,41.5,55.0,61.2,70.3,58.8,49.1,30.4,82.0\n"
    "1,42.1,54.2,62.0,71.1,58.1,48.6,31.0,81.2\n"
    "2,40.9,55.7,61.5,69.8,59.4,49.9,30.1,82.9\n",
    "participants.csv": f"{_SHEET_HEADER}\nP001,patient,f,66,168,81,2,no,no\nV001,volunteer,m,61,180,78,0,no,no\n",
}


def recording_text(time_s: Floats, pressure_kpa: Floats, *, synthetic: bool = True) -> str:
    """The `synthetic` column keeps these feet apart from real ones in whatever study they reach."""
    row = "%.10g" + ",%.1f" * pressure_kpa.shape[1] + (",yes\n" if synthetic else "\n")
    rows = (row * len(time_s)) % tuple(np.column_stack([time_s, pressure_kpa]).ravel().tolist())
    return f"{_RECORDING_HEADER}{',synthetic' if synthetic else ''}\n{rows}"


def write_cohort(
    folder: Path, patients: int = 25, volunteers: int = 18, seed: int = 0, rate_hz: float = 1.0
) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    sheet, paths = io.StringIO(), []
    print(_SHEET_HEADER, file=sheet)
    for p, feet in cohort(patients, volunteers, seed, rate_hz):
        details = (
            p.id,
            p.group,
            p.sex,
            p.age_years,
            p.height_cm,
            p.weight_kg,
            p.risk_category,
            p.ulcer_history,
        )
        print(*details, p.amputation, sep=",", file=sheet)
        for foot in feet:
            paths.append(folder / f"{p.id}_{foot.label.session}_{str(foot.label.side)[0].upper()}.csv")
            paths[-1].write_text(recording_text(foot.time_s, foot.pressure_kpa), encoding="utf-8")
    paths.append(folder / "DEMO-participants.csv")
    paths[-1].write_text(sheet.getvalue(), encoding="utf-8")
    return paths
