"""A synthetic clinic: three visits of pedar walks for each patient, some with a fitting, and a participant sheet."""

import io
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.demo.feet import CONDITIONS, CUSTOM_INSOLES, OWN_SHOES, Footwear, SyntheticSole, sole_with
from plantar_dash.demo.walking import pedar_header
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.layouts import pedar_positions
from plantar_dash.model.recording import SIDES
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import with_where
from plantar_dash.pipeline.filtering.typed import checked
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.readers.batch import files_under
from plantar_dash.study import clinic
from plantar_dash.study.store import Study

LATEST = "session=latest"
REFERENCE = "no neuropathy"
_RATE_HZ = 50
_STRIDES = 15
_STANCE_SHARE = 0.62
_FITTED_SHARE = 0.25
_WORSENING_SHARE = 0.1
_PATIENTS_AT_ONCE = 100
_PLACES = np.array(pedar_positions())
_WORN_DOWN = replace(OWN_SHOES, load_factors={"MTH2": 1.5, "MTH3": 1.5})
_SHEET_HEADER = "participant,group,sex,age,height,weight,risk_category,ulcer_side,ulcer_site,ulcer_date,hba1c"


def _foot_kpa(random: np.random.Generator, sole: SyntheticSole, stride_frames: int) -> Floats:
    """Steps differ in their load and their noise. Working each out afresh would cost more than importing the walk."""
    stride = sole.pressure_kpa(random, _PLACES, np.arange(stride_frames) / stride_frames / _STANCE_SHARE)
    gains = random.normal(1, 0.04, (_STRIDES, 1, 1)) * random.normal(1, 0.04, (_STRIDES, 1, len(_PLACES)))
    kpa = (stride * gains).reshape(-1, len(_PLACES))
    return np.where(kpa < 10, 0, (kpa / 2.5).round() * 2.5)


def _walk(random: np.random.Generator, soles: list[SyntheticSole], footwear: Footwear, began: datetime) -> bytes:
    stride_frames = round(random.normal(1.15, 0.05) * _RATE_HZ)
    feet = [
        np.roll(_foot_kpa(random, sole.wearing(footwear), stride_frames), round(shift * stride_frames), axis=0)
        for sole, shift in zip(soles, (0.3, 0.8), strict=True)
    ]
    columns = np.vstack([np.arange(len(feet[0])) / _RATE_HZ, feet[0].T, feet[1].T])
    rows = io.BytesIO()
    table = pa.table({str(number): column for number, column in enumerate(columns)})
    pyarrow.csv.write_csv(table, rows, pyarrow.csv.WriteOptions(include_header=False, delimiter="\t"))
    return pedar_header(began).encode() + rows.getvalue()


def _soles(random: np.random.Generator, height_cm: float, weight_kg: float) -> list[SyntheticSole]:
    conditions = ["healthy" if random.random() < 0.5 else random.choice(list(CONDITIONS)) for _ in SIDES]
    return [
        sole_with(random, condition, 1.5 * height_cm, weight_kg, random.uniform(0, 0.17)) for condition in conditions
    ]


def walk_today(random: np.random.Generator) -> bytes:
    return _walk(random, _soles(random, 172, 85), OWN_SHOES, datetime.combine(date.today(), time(0, 1)))


def _visits(random: np.random.Generator, soles: list[SyntheticSole]) -> Iterator[tuple[str, bytes]]:
    """The end of each file's name, with its content. The last visit was within the past four months."""
    last = datetime.combine(date.today(), time(10)) - timedelta(days=int(random.integers(1, 120)))
    yield "1", _walk(random, soles, OWN_SHOES, last - timedelta(weeks=26))
    yield "2", _walk(random, soles, OWN_SHOES, last - timedelta(weeks=13))
    if random.random() < _FITTED_SHARE:
        yield "3_before", _walk(random, soles, OWN_SHOES, last)
        yield "3_after", _walk(random, soles, CUSTOM_INSOLES, last + timedelta(minutes=30))
    else:
        yield "3", _walk(random, soles, _WORN_DOWN if random.random() < _WORSENING_SHARE else OWN_SHOES, last)


def _write_patient(random: np.random.Generator, folder: Path, name: str) -> str:
    """Returns their row of the sheet."""
    height_cm = round(random.normal(172, 8))
    weight_kg = round(random.normal(85, 12))
    for ending, walk in _visits(random, _soles(random, height_cm, weight_kg)):
        (folder / f"{name}_{ending}.asc").write_bytes(walk)
    risk = random.integers(4)
    ulcer = [random.choice(SIDES), f"MTH {random.integers(1, 6)}", date.today().year - 2] if risk == 3 else [""] * 3
    group = random.choice(["neuropathy", REFERENCE, "volunteer"], p=[0.55, 0.4, 0.05])
    person = [name, group, random.choice(["f", "m"]), random.integers(45, 88), height_cm, weight_kg, risk]
    return ",".join(map(str, [*person, *ulcer, round(random.normal(7.5, 1), 1)]))


def build(folder: Path, patients: int, seed: int) -> None:
    random = np.random.default_rng([seed, patients])
    study = open_study(folder, create=True)
    names = [f"P{number:04}" for number in range(1, patients + 1)]
    sheet = [_SHEET_HEADER]
    for first in range(0, patients, _PATIENTS_AT_ONCE):
        with tempfile.TemporaryDirectory() as files:
            sheet += [_write_patient(random, Path(files), name) for name in names[first : first + _PATIENTS_AT_ONCE]]
            if len(sheet) > patients:
                (Path(files) / "participants.csv").write_text("\n".join(sheet))
            if failed := [one for one in import_files(study, files_under([Path(files)])) if one.status != "imported"]:
                raise RuntimeError(f"{failed[0].path}: {failed[0].reason}")
    clinic.change(study, ClinicSettings(follows_patients=True))
    study.close()


def settle(study: Study) -> None:
    """As the clinic would have it after a year: profiles in use, everybody checked, and one comparison made."""
    request = with_where(PROFILES.request_type(), checked(study, [LATEST]))
    running.save(study, PROFILES, running.run(study, PROFILES, request), "Clinic profiles")
    attention.refresh(study)
    running.run(study, DIFFERENCES, DIFFERENCES.request_type(measure="peak_kpa", by="group", reference=REFERENCE))
