import csv
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest

from plantar_dash.analyses.sway.method.measures import sway_measures
from plantar_dash.demo import sway
from plantar_dash.demo.cohort import cohort
from plantar_dash.numerics.standing.trial import trial_of
from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import participants, recordings, trials
from tests.readers.standing import cop_table

FILES = {f"take{n}.csv": cop_table("time [s],COP ML [mm],COP AP [mm]", size=n) for n in (1, 2, 3)}
SHEET = {
    "trials.csv": "file,participant,age,arm,eyes,Days after onset\n"
    "take1.csv,P017,60,B,squinting,90\ntake2.csv,P017,61,B,closed,20\ntake3.csv,P020,70,A,open,5\n"
}


def by_file(study):
    return {entry.file: entry for entry in recordings.entries(study, ["sway"])}


def test_the_real_cohorts_match_their_published_measures(study, real_data):
    folder = real_data / "sway"
    named = [folder / "bds/BDSinfoCOP.txt", folder / "bds-cop", *sorted(folder.glob("pds/PDS*[fP].txt"))]
    found = import_files(study, [file for file in files_under(named) if "LICENSE" not in file[0]])
    assert Counter(outcome.status for outcome in found) == {"imported": 157}
    entries = list(by_file(study).values())
    details, people = trials.details(study, entries), participants.recorded(study, entries)
    for entry in entries:
        trial = trial_of(recordings.sway_trial(study, entry.id), recordings.layout(study, entry.layout_key))
        published = [float(details[entry.id][name]) for name in ("COParea", "COPvelo", "COPmfreq")]
        assert astuple(sway_measures(trial)) == pytest.approx(published, rel=1e-6)
    assert (len(entries), len({entry.label.slot for entry in entries}), len(people)) == (154, 154, 37)
    assert len(participants.everyone(study)) == 109 + 49
    with (folder / "bds-cop/expected.tsv").open() as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            entry = next(entry for entry in entries if entry.file == row["Trial"] + ".csv")
            assert (entry.label.participant, details[entry.id]["Vision"]) == (row["Subject"], row["Vision"])
            assert people[entry.label.key].other["AgeGroup"] == row["AgeGroup"]


@pytest.mark.parametrize("batches", [(FILES, SHEET), (SHEET, FILES)])
def test_a_sheet_names_the_trials_whenever_it_comes(study, add, batches):
    assert {outcome.status for batch in batches for outcome in add(batch)} == {"imported"}
    entries = by_file(study)
    first = entries["take1.csv"]
    assert (first.title, entries["take2.csv"].label.session) == ("P017, session 2, take1", "1")
    assert trials.details(study, [first]) == {first.id: {"eyes": "squinting", "days after onset": "90", "age": "60"}}
    assert participants.everyone(study)["p017"].other == {"arm": "B"}
    assert participants.everyone(study).keys() == {"p017", "p020"}
    assert {outcome.status for outcome in add(FILES | SHEET)} == {"duplicate"}


def test_people_may_share_file_names_in_folders_of_their_own(study, add):
    files = {f"P0{n}/trial1.csv": FILES[f"take{n}.csv"] for n in (1, 2)}
    add(files | {"sheet.csv": "file,participant,eyes\ntrial1.csv,P01,open\ntrial1.csv,P02,closed\n"})
    entries = recordings.entries(study, ["sway"])
    details = trials.details(study, entries)
    assert [(e.label.participant, details[e.id]["eyes"]) for e in entries] == [("P01", "open"), ("P02", "closed")]


def test_a_correction_outranks_the_sheet(study, add):
    add(FILES)
    correcting.correct_recording(study, by_file(study)["take1.csv"].id, {"participant": "P099"})
    add(SHEET)
    assert [entry.label.participant for entry in by_file(study).values()] == ["P017", "P020", "P099"]


def test_erasure_removes_the_rows_of_trials(study, add):
    add(FILES | SHEET)
    correcting.correct_participant(study, "p017", {"withdrawn": True})
    erasure.erase(study, "p017")
    everything = b"".join(path.read_bytes() for path in study.folder.rglob("*") if path.is_file()).lower()
    assert [word for word in (b"p017", b"squinting", b"take1", b"take2", b"take3") if word in everything] == [b"take3"]
    assert [outcome.status for outcome in add(FILES)] == ["needs-input", "needs-input", "duplicate"]


@pytest.mark.parametrize(("patients", "volunteers", "expected"), [(0, 0, 0), (1, 1, 6), (25, 18, 31)])
def test_the_demo_has_the_papers_shape(study, add, patients, volunteers, expected):
    people = [person for person, _ in cohort(patients, volunteers, 0)]
    assert {outcome.status for outcome in add(dict(sway.files(np.random.default_rng(0), people)))} <= {"imported"}
    entries = by_file(study)
    assert (len(entries), entries.keys()) == (expected, sway.planted(people).keys())
    assert {(str(e.set), e.samples) for e in entries.values()} <= {("synthetic 10 markers and centre of mass", 1800)}
