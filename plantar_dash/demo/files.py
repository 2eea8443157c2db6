"""The synthetic cohort in the plain format, and the templates that show that format."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from plantar_dash.demo import sway, thermograms, walking
from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.follow_up import footwear_pair, repeat_sessions
from plantar_dash.demo.outcomes import FISSURES, with_outcomes
from plantar_dash.demo.temperatures import WARMING_PATTERNS, insole_temperatures
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.participant import PATIENT
from plantar_dash.model.recording import Label

_RECORDING_HEADER = ",".join(["time [s]", *(f"{name} [kPa]" for name in STANDARD.region_names)])
_SHEET_HEADER = "participant,group,sex,age,height,weight,risk_category,ulcer_history,amputation"

TEMPLATES = {
    "P001_1_L.csv": f"{_RECORDING_HEADER}\n"
    "0,41.5,55.0,61.2,70.3,58.8,49.1,30.4,82.0\n"
    "1,42.1,54.2,62.0,71.1,58.1,48.6,31.0,81.2\n"
    "2,40.9,55.7,61.5,69.8,59.4,49.9,30.1,82.9\n",
    "participants.csv": f"{_SHEET_HEADER}\nP001,patient,f,66,168,81,2,no,no\nV001,volunteer,m,61,180,78,0,no,no\n",
}


def recording_text(time_s: Floats, pressure_kpa: Floats, temperature_c: Floats | None = None, **constants: str) -> str:
    """`constants` are further columns with one value for all rows."""
    table = np.column_stack([time_s, pressure_kpa, *([] if temperature_c is None else [temperature_c])])
    heat = [f"{name} temperature [°C]" for name in STANDARD.region_names if temperature_c is not None]
    row = "%.10g" + ",%.1f" * (table.shape[1] - 1) + "".join(f",{value}" for value in constants.values()) + "\n"
    return ",".join([_RECORDING_HEADER, *heat, *constants]) + "\n" + (row * len(time_s)) % tuple(table.ravel().tolist())


def _write(folder: Path, label: Label, time_s: Floats, kpa: Floats, temperature_c: Floats | None = None) -> Path:
    """The `synthetic` column keeps these feet apart from real ones in whatever study they reach."""
    path = folder / f"{label.participant}_{label.session}_{str(label.side)[0].upper()}.csv"
    footwear = {"footwear": label.footwear} if label.footwear else {}
    path.write_text(
        recording_text(time_s, kpa, temperature_c, date=str(label.date), **footwear, synthetic="yes"), encoding="utf-8"
    )
    return path


def write_cohort(
    folder: Path,
    patients: int = 25,
    volunteers: int = 18,
    seed: int = 0,
    followed_up: int = 0,
    temperatures: bool = False,
) -> list[Path]:
    """The first `followed_up` people come twice more, and the very first also walks in two kinds of footwear."""
    folder.mkdir(parents=True, exist_ok=True)
    sheet = io.StringIO()
    paths = []
    random = np.random.default_rng([seed, 1])
    print(_SHEET_HEADER, FISSURES, sep=",", file=sheet)
    for number, (person, feet) in enumerate(cohort(patients, volunteers, seed)):
        p = with_outcomes(person, feet)
        details = (p.id, p.group, p.sex, p.age_years, p.height_cm, p.weight_kg, p.risk_category, p.ulcer_history)
        print(*details, p.amputation, p.other[FISSURES], sep=",", file=sheet)
        heat = np.random.default_rng([seed, 9, number])
        pattern = int(heat.integers(len(WARMING_PATTERNS)))
        rise_c = heat.normal(3 if p.group == PATIENT else 4, 0.5)
        for foot in feet:
            first = number == 0
            later = (
                repeat_sessions(random, foot, changes=first and foot.label.side == "right")
                if number < followed_up
                else ()
            )
            for one in (foot, *later):
                warmth = insole_temperatures(heat, one.standing, pattern, rise_c) if temperatures else None
                paths.append(_write(folder, one.label, one.time_s, one.pressure_kpa, warmth))
            paths += [
                _write(folder, *walk) for walk in (footwear_pair(random, foot.label) if first and followed_up else ())
            ]
    paths.append(folder / "DEMO-participants.csv")
    paths[-1].write_text(sheet.getvalue(), encoding="utf-8")
    return paths


def write_companions(
    folder: Path, patients: int = 25, volunteers: int = 18, seed: int = 0, *, some_return: bool = False
) -> list[Path]:
    """Recordings of the same people for the companion analyses, each kind in a folder of its own."""
    people = [person for person, _ in cohort(patients, volunteers, seed)]
    paths = []
    walks = partial(walking.files, some_return=some_return)
    kinds: list[Callable[..., Iterable[tuple[str, str]]]] = [walks, thermograms.files, sway.files]
    for number, files in enumerate(kinds, 2):
        for name, text in files(np.random.default_rng([seed, number]), people):
            paths.append(folder / name)
            paths[-1].parent.mkdir(parents=True, exist_ok=True)
            paths[-1].write_text(text, encoding="utf-8")
    return paths
