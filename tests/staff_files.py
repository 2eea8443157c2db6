"""Small files of the kinds that study staff have: what each outcome must say, and the values that it must give."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pytest

from plantar_dash.numerics.bouts import standing_samples
from plantar_dash.study import participants, recordings


@dataclass(frozen=True)
class Expected:
    """The outcome of uploading the whole folder. `says` is a pattern."""

    status: str
    says: str


def imported(says):
    return Expected("imported", says)


def same_as(file):
    return Expected("duplicate", f"Same samples as .*{file}")


TO_BE_MAPPED = Expected("needs-input", "Say once what its columns are")
OUTCOMES = {
    "K03_1_L_subjectcolumn.csv": TO_BE_MAPPED,
    "K05_1_L_sevensensors.csv": imported("no pressures for Lateral midfoot"),
    "P01_1_L_slowlogger.csv": imported("P01"),
    "P02_1_L_standwalkstand.csv": imported("P02"),
    "P03_1_alternating.csv": TO_BE_MAPPED,
    "P04_walk_Lt.csv": imported("P04, .*left foot"),
    "P04_walk_Rt.csv": imported("P04, .*right foot"),
    "P06_1_L_tekscandate.csv": imported("P06"),
    "P08_1_L_insolejoints.csv": Expected("needs-input", "8 columns of numbers"),
    "P09_1_control.csv": TO_BE_MAPPED,
    "P903_2026-03-01.jpg": imported("P903"),
    "P903_2026-03-02.jpg": imported("P903"),
    "P908_2026-03-01.jpg": imported("P908"),
    "P911_2026-04-01.jpg": imported("only a right foot found"),
    "c3d-first-frame-0.c3d": imported("10 markers"),
    "c3d-ok.c3d": same_as("c3d-first-frame-0"),
    "flir-little-endian.jpg": imported("flir-little-endian"),
    "flir-ok.jpg": same_as("flir-little-endian"),
    "flir-png-unswapped.jpg": same_as("flir-little-endian"),
    "flir-wrong-settings.jpg": same_as("flir-little-endian"),
    "loadsol-one-sensor.txt": imported("2 feet"),
    "pedar-masks.mva": Expected("refused", r"pedar.*per mask.*\.asc"),
    "pedcad-peak-picture.apd": Expected("refused", "pedCAD.*one still picture"),
    "sheet-contact-columns.csv": imported("2 participants.*Held back.*name_first.*street.*mrn.*naissance"),
    "sheet-german.csv": imported("2 participants.*Held back.*Geb.*Patientenname.*Straße.*Telefon"),
    "sheet-record-id.csv": imported("3 participants"),
    "sheet-sex-and-empty-gender.csv": imported("2 participants"),
    "sheet-two-visits.csv": imported("2 participants.*between visits"),
    "tekscan-one-phase.csv": Expected("refused", "still picture.*all its frames"),
    "trc-names-unspaced.trc": imported("10 markers"),
    "trc-opensim-names.trc": same_as("trc-names-unspaced"),
    "trc-spaces.trc": same_as("trc-names-unspaced"),
    "xsensor-wide.csv": imported("left foot.*states no unit"),
    "zebris-cop.csv": Expected("needs-input", "front to back"),
}
PRIVATE = ("Aaa", "Bbb", "000-0001", "Made-up Road", "X0001", "1900", "Ccc 1", "0000001")
THREE_SENSORS = {
    "device": "three sensors",
    "unit": "",
    "time_unit": "ms",
    "columns": {"time": 2},
    "sensors": [{"column": 3 + n, "across": 0.5, "along": along} for n, along in enumerate((0.1, 0.7, 0.9))],
}
ROUND_THE_LEFT_SOLE = [(8, 165), (166, 265)]


def mappings(folder):
    return {
        "K03_1_L_subjectcolumn.csv": json.dumps(THREE_SENSORS),
        "P03_1_alternating.csv": (folder / "alternating-feet.mapping.json").read_text("utf-8"),
        "P08_1_L_insolejoints.csv": (folder / "insolejoints.mapping.json").read_text("utf-8"),
    }


def check_outcomes(outcomes):
    """`outcomes` has each file's path, status and reason."""
    by_name = {path.rpartition("/")[2]: (status, reason) for path, status, reason in outcomes}
    assert {name for name in by_name if not name.endswith((".json", ".md"))} == OUTCOMES.keys()
    for name, expected in OUTCOMES.items():
        status, reason = by_name[name]
        assert status == expected.status, (name, reason)
        assert re.search(expected.says, reason), (name, reason)
        assert not any(word in reason for word in ("damaged", *PRIVATE)), (name, reason)


def stored(study, file):
    """Each recording of the file, with its samples."""
    entries = [entry for entry in recordings.entries(study, None) if entry.path.endswith(file)]
    return [(entry, recordings.samples_of(study, entry.id)) for entry in entries]


def _check_pressures(study):
    for file in ("P03_1_alternating.csv", "P09_1_control.csv"):
        feet = stored(study, file)
        assert [(len(foot.time_s), np.isnan(foot.values).sum()) for _, foot in feet] == [(600, 0), (600, 0)]
        assert [np.diff(foot.time_s).mean() for _, foot in feet] == pytest.approx([0.02, 0.02], rel=0.01)
    ((_, three),) = stored(study, "K03_1_L_subjectcolumn.csv")
    assert (three.values.shape, three.time_s[1]) == ((1000, 3), pytest.approx(0.02))
    ((entry, signal),) = stored(study, "P02_1_L_standwalkstand.csv")
    assert [bout.kind for bout in entry.bouts] == ["standing", "walking", "standing"]
    assert [bout.end_s - bout.start_s for bout in entry.bouts[::2]] == pytest.approx([7, 9], abs=0.6)
    assert signal.values[standing_samples(signal, entry)].max() == pytest.approx(74.4)
    assert stored(study, "P06_1_L_tekscandate.csv")[0][0].label.date == "2020-11-28"
    forces = [(len(foot.time_s), foot.values.max()) for _, foot in stored(study, "loadsol-one-sensor.txt")]
    assert forces == [(150, pytest.approx(738.2, abs=0.05)), (150, pytest.approx(737.8, abs=0.05))]
    ((entry, frames),) = stored(study, "xsensor-wide.csv")
    matrix = recordings.layout(study, entry.layout_key).matrix
    assert (entry.label.side, len(frames.time_s), matrix.rows, matrix.columns) == ("left", 14, 26, 10)


def _check_sway(study):
    by_kind = {entry.kind: samples for entry, samples in stored(study, "P08_1_L_insolejoints.csv")}
    assert (by_kind["sway"].positions_cm.shape[1], by_kind["pressure"].values.shape[1]) == (30, 8)
    assert len(stored(study, "c3d-first-frame-0.c3d")[0][1].time_s) == 100
    ((entry, body),) = stored(study, "trc-names-unspaced.trc")
    sites = recordings.layout(study, entry.layout_key).points
    heights_cm = dict(zip(sites, body.positions_cm.mean(axis=0)[2::3], strict=True))
    assert (len(body.time_s), len(sites)) == (50, 10)
    assert (heights_cm["left hip"], heights_cm["right ankle"]) == pytest.approx((96, 8), abs=0.1)
    ((_, plate),) = stored(study, "zebris-cop.csv")
    assert plate.time_s == pytest.approx(np.arange(300) / 30)
    assert np.abs(np.diff(plate.positions_cm[:2], axis=0)).sum() == pytest.approx(0.027, abs=1e-4)


def _check_people(study):
    people = participants.listed(study)
    assert not any(word in repr(people) for word in PRIVATE)
    german = [
        (one.sex, one.age_years, one.height_cm, one.weight_kg, one.risk_category, one.other["HbA1c"])
        for one in (people["r01"], people["r02"])
    ]
    assert german == [("m", 66, 178, 81.5, 2, "7,9"), ("f", 54, 165, 62.3, 0, "5,2")]
    assert [people[key].weight_kg for key in "123"] == [70, 88, 64]
    assert [(people[key].sex, people[key].weight_kg) for key in ("s01", "s02")] == [("f", 68.4), ("m", 88)]
    assert "70.2" in people["s01"].other.values()


def check_stored(study):
    """Once every question has its answer."""
    _check_pressures(study)
    _check_sway(study)
    _check_people(study)
    ((_, image),) = stored(study, "flir-little-endian.jpg")
    assert (image.temperature_c.min(), image.temperature_c.max()) == pytest.approx((21, 31), abs=0.05)
