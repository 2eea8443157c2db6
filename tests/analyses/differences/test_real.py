"""Differences that are known in real recordings."""

from types import SimpleNamespace

import numpy as np
import pytest

import plantar_dash as plantar
from plantar_dash import readers
from plantar_dash.analyses.differences import document, wording
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.model.recording import Label, Recording
from plantar_dash.model.regions import REGIONS
from plantar_dash.pipeline import running
from plantar_dash.readers.source import Contents
from tests.analyses.gait.test_method import SPEEDPP, speedpp_steps

SUBJECTS = ["000", "001", "003", "004", "006", "007", "009"]


def test_gaitpdb_s_patients_load_the_heel_less_and_stride_alike(gaitpdb_study):
    feet = plantar.open_study(gaitpdb_study.folder)
    force = plantar.differences(feet, "peak_force_n", by="group")
    heel = force.rows.set_index("region").loc["Heel"]
    assert heel.difference == pytest.approx(-98, abs=2)
    assert 1e-8 < heel.p < 1e-6
    assert force.finding.startswith("Peak force at the heel is 98 N lower in patients than in volunteers.")
    (stride,) = plantar.differences(feet, "stride_s", by="group").rows.itertuples()
    assert stride.difference == pytest.approx(0.02, abs=0.005)
    assert stride.p > 0.1


def import_speedpp(add, monkeypatch, real_data, steps):
    """No device writes speedpp's format, so a reader of the test's own takes each step by its file's name."""
    path = real_data / "plate" / "speedpp" / "conditions_subset.csv"
    speeds = np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:].T

    def read(source):
        subject, speed, trial = source.path.split("_")
        (signal,) = speedpp_steps(real_data, subject, [int(trial)])
        label = Label(f"S{subject}", side="right", trial=f"{speed} trial {trial}")
        return Contents((Recording(label, SPEEDPP, "kPa", signal),))

    monkeypatch.setitem(readers.READERS, "c3d", SimpleNamespace(recognises=lambda source: True, read=read))
    names = [
        f"{subject}_{speed}_{trial}"
        for subject, own in zip(SUBJECTS, speeds, strict=True)
        for speed, code in (("slow", 1), ("fast", 3))
        for trial in np.flatnonzero(own == code)[:steps]
    ]
    add({name: name for name in names})


def test_walking_fast_raises_heel_and_toes_in_every_person(study, add, monkeypatch, real_data):
    import_speedpp(add, monkeypatch, real_data, steps=5)
    request = DifferenceRequest(measure="peak_kpa", by="condition", reference="slow")
    result = DIFFERENCES.open(study, running.run(study, DIFFERENCES, request)).result
    assert (result.paired, result.reference, result.levels) == (True, "barefoot, slow", ["barefoot, fast"])
    rows = {result.region_of(row): row for row in result.rows}
    for region in ("Heel", "Hallux"):
        assert len(rows[region].changes) == 7
        assert min(rows[region].changes) > 0
    assert "higher in all 7 people" in wording.details(result, "barefoot, fast")
    assert document.shown_table(result, "barefoot, fast").to_records()[-1]["higher_in"] == "7 of 7"

    (test,) = result.pictures.tests
    heel = result.pictures.common.region_of == REGIONS.index("Heel")
    assert (test.surviving & heel).any()
    assert (test.difference[test.surviving & heel] > 0).all()
    assert "outlined places" in document.pictures_section(result, "barefoot, fast").lead[0]
