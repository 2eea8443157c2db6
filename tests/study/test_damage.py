"""Harm to any file of a study gives a repair or a clear refusal, and never a further loss."""

import gc
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from plantar_dash.analyses.person import views, visits
from plantar_dash.analyses.profiles import finding
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import correcting, erasure, importing, running
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.progress import silent
from plantar_dash.pipeline.roster import roster
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.study import outcomes, recordings, results, schema, store, stored_files
from plantar_dash.study.checking import check
from plantar_dash.web.workers import JobManager
from tests.builders import recording, text_of, values

FEET = {f"P{n}_1_L.csv": recording(n, 200) for n in range(8)}
HELD = recording(50, 200)
REQUEST = finding.ProfileRequest(preprocessing=Preprocessing.of("raw"), method=Method(k=2))

DISTANCES = results.Key(kind="distances", method_version=1, request="request", fingerprint="inputs")


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def stored(folder):
    return {path: path.read_bytes() for kind in ("originals", "signals") for path in (folder / kind).glob("*")}


def harm(path, how):
    if path.is_dir() and how == "delete":
        shutil.rmtree(path)
    elif path.is_dir():
        for file in path.iterdir():
            harm(file, how)
    elif how == "delete":
        path.unlink()
    else:
        data = path.read_bytes()
        path.write_bytes({"empty": b"", "halve": data[: len(data) // 2], "clip": data[:-7]}[how])


def lose(study, name):
    (entry,) = (one for one in recordings.entries(study) if one.path == name)
    harm(stored_files.signal_path(study, entry.id), "halve")
    harm(study.originals / sha256(FEET[name]), "halve")
    return entry


def analysed(study):
    return finding.load_profiles(study, running.run(study, PROFILES, REQUEST, silent))


TARGETS = {
    "catalogue": "study.sqlite",
    "journal": "study.sqlite-journal",
    "copy before a migration": "before-format-3.sqlite",
    "original": f"originals/{sha256(FEET['P0_1_L.csv'])}",
    "held original": f"originals/{sha256(HELD)}",
    "signal": "signals/1.npz",
    "array": "arrays/1.npy",
    "job cache": "job-cache/cache.db",
    **{f"all of {name}": name for name in store.SUBFOLDERS},
}


def leave_journal(study):
    """As a kill does in the middle of a transaction, before the catalogue itself is touched."""
    journal = study.folder / "study.sqlite-journal"
    with pytest.raises(InterruptedError), study.transaction():
        study.write("DELETE FROM recordings")
        left = journal.read_bytes()
        raise InterruptedError
    study.close()
    journal.write_bytes(left)


@pytest.mark.parametrize("how", ["delete", "empty", "halve", "clip"])
@pytest.mark.parametrize("target", TARGETS)
def test_harm_to_any_kind_of_file_loses_nothing_more(study, add, command, tmp_path, target, how):
    add(FEET)
    (held,) = add({"P1_1_L.csv": HELD})
    array = np.arange(900.0)
    results.array(study, DISTANCES, [], lambda: array)
    JobManager(study).handle.close()
    shutil.copy(study.folder / "study.sqlite", study.folder / "before-format-3.sqlite")
    samples = [recordings.signal(study, one.id).values.tolist() for one in recordings.entries(study)]
    backup = tmp_path / "backup.zip"
    assert (held.status, command("backup", "--study", study.folder, "--out", backup)[0]) == ("needs-input", 0)
    leave_journal(study)
    gc.collect()  # Closes the connection of the command above, as the end of its process would.
    harm(study.folder / TARGETS[target], how)
    left = stored(study.folder)
    good_backup = backup.read_bytes()
    sources = tmp_path / "sources"
    sources.mkdir()
    (sources / "New_1_L.csv").write_text(recording(60, 200))

    steps = {
        "backup": command("backup", "--study", study.folder, "--out", backup),
        "check": command("check", "--study", study.folder),
        "import": command("import", sources, "--study", study.folder),
    }
    failed = {step for step, (status, _) in steps.items() if status}
    assert "fault of its own" not in json.dumps(steps)
    assert left.keys() <= stored(study.folder).keys()
    assert command("restore", backup, "--study", tmp_path / "restored")[0] == 0
    assert len(stored(tmp_path / "restored")) == 17
    if target == "catalogue":
        assert all("The catalogue study.sqlite" in reply["error"] for _, reply in steps.values())
        assert (stored(study.folder), backup.read_bytes()) == (left, good_backup)
        return
    if "original" in target:
        assert (failed, backup.read_bytes()) == ({"backup", "check"}, good_backup)
        assert TARGETS[target] in steps["check"][1]["problems"][0]
        add(FEET)
        add({"P1_1_L.csv": HELD})
    else:
        assert failed == set()
    study = open_study(study.folder)
    assert check(study, silent).problems == []
    assert [recordings.signal(study, one.id).values.tolist() for one in recordings.entries(study)[1:]] == samples
    assert results.array(study, DISTANCES, [], lambda: array).tolist() == array.tolist()
    with closing(JobManager(study).handle) as cache:
        assert cache.set("key", 1)


def test_an_older_catalogue_deletes_and_overwrites_nothing(study, add, command, tmp_path):
    add(dict(list(FEET.items())[:2]))
    correcting.correct_participant(study, "p0", {"withdrawn": True})
    older = (study.folder / "study.sqlite").read_bytes()
    add(FEET)
    command("backup", "--study", study.folder, "--out", tmp_path / "b.zip")
    before = stored(study.folder)
    study.close()
    (study.folder / "study.sqlite").write_bytes(older)
    add({"New_1_L.csv": recording(60)})
    assert "does not list 12 stored files" in command("check", "--study", study.folder)[1]["problems"][0]
    assert "was kept" in command("backup", "--study", study.folder, "--out", tmp_path / "b.zip")[1]["error"]
    with pytest.raises(Refused, match="Nothing was erased"):
        erasure.erase(open_study(study.folder), "p0")
    assert before.items() <= stored(study.folder).items()


def test_what_an_interrupted_import_placed_is_cleared_up(study, add, monkeypatch):
    add({"P0_1_L.csv": FEET["P0_1_L.csv"]})
    before = stored(study.folder)

    def interrupt(_folder):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "flush_folder", interrupt)
        add({"P1_1_L.csv": FEET["P1_1_L.csv"]})
    assert (len(stored(study.folder)), check(study, silent).problems) == (4, [])
    open_study(study.folder)
    assert (stored(study.folder), list(study.temporary.iterdir())) == (before, [])


def test_another_recording_s_samples_are_never_taken_for_one_s_own(study, add):
    add(FEET)
    own = recordings.signal(study, 1).values.tolist()
    shutil.copy(study.signals / "2.npz", study.signals / "1.npz")
    assert recordings.signal(study, 1).values.tolist() == own


def test_samples_are_rebuilt_with_the_mapping_that_staff_have_since_forgotten(study, add):
    table = text_of([[f"c{n}" for n in range(8)], *values(1).tolist()])
    sensors = [{"column": n, "across": 0.5, "along": n / 9} for n in range(1, 9)]
    mapping = json.dumps({"device": "Own insole", "rate_hz": 37, "unit": "kPa", "sensors": sensors, "columns": {}})
    assert add({"P1_1_L.csv": table}, {ANY_MAPPING: mapping})[0].status == "imported"
    before = recordings.signal(study, 1)
    for key in outcomes.answers(study):
        outcomes.forget_answer(study, key)
    harm(study.signals, "delete")
    assert check(study, silent).repaired == ["signals/1.npz"]
    np.testing.assert_equal(vars(recordings.signal(study, 1)), vars(before))


@pytest.mark.parametrize("version", ["format-1", "format-2", "demo"])
def test_every_kind_of_recording_is_rebuilt_as_it_was(tmp_path, request, version):
    folder = tmp_path / "study"
    if version == "demo":
        shutil.copytree(request.getfixturevalue("pristine_demo"), folder)
    else:
        shutil.unpack_archive(Path(__file__).with_name(f"{version}.zip"), folder)
    study = open_study(folder)
    study.write("DELETE FROM answers")
    examples = {(one.kind, one.set): one.id for one in recordings.entries(study, None)}.values()
    before = [vars(recordings.samples_of(study, entry_id)) for entry_id in examples]
    harm(study.signals, "delete")
    np.testing.assert_equal([vars(recordings.samples_of(study, entry_id)) for entry_id in examples], before)
    assert len(list(study.signals.iterdir())) == len(examples)


@pytest.mark.parametrize("name", ["P0_1_L.csv", "P7_1_L.csv"])
def test_a_lost_foot_alone_is_left_out_until_its_file_is_imported_again(study, add, name):
    add(FEET)
    lost = lose(study, name)
    result = analysed(study)
    assert (len(result.feet), [foot.entry.id for foot in result.left_out]) == (7, [lost.id])
    assert f"copy of {name} is damaged" in result.left_out[0].reason
    assert recordings.entry(study, lost.id).quality.unusable == result.left_out[0].reason
    (member,) = (one for one in roster(study) if one.key == lost.label.key)
    (view,) = views.view_visits(study, visits.visits(member))
    assert view.problems == [f"The left foot cannot be analysed. {result.left_out[0].reason}"]
    (outcome,) = add({name: FEET[name]})
    assert (outcome.status, "repaired" in outcome.reason) == ("imported", True)
    assert (len(analysed(study).feet), check(study, silent).problems) == (8, [])
    assert add({name: FEET[name]})[0].status == "duplicate"


def test_half_a_held_file_is_not_imported_as_a_whole_one(study, add):
    add(FEET)
    add({"P1_1_L.csv": HELD})
    (study.originals / sha256(HELD)).write_text("".join(HELD.splitlines(keepends=True)[:150]))
    (outcome,) = importing.answer_question(study, importing.waiting_files(study)[0][0].id, "replace")
    assert (outcome.status, importing.waiting_files(study)) == ("refused", [])
    assert ((study.originals / sha256(FEET["P1_1_L.csv"])).exists(), check(study, silent).problems) == (True, [])


@pytest.mark.parametrize("how", ["empty", "halve"])
def test_an_older_study_leaves_the_write_ahead_log_whatever_copy_lies_there(tmp_path, how):
    shutil.unpack_archive(Path(__file__).with_name("format-2.zip"), tmp_path)
    with closing(sqlite3.connect(tmp_path / "study.sqlite", isolation_level=None)) as older_version:
        older_version.execute("PRAGMA journal_mode = WAL")
        older_version.execute("INSERT INTO answers VALUES ('late', 'answer')")
        with pytest.raises(Refused, match="has this study open"):
            open_study(tmp_path)
    copy = shutil.copy(tmp_path / "study.sqlite", tmp_path / "before-format-3.sqlite")
    harm(copy, how)
    study = open_study(tmp_path)
    assert (study.rows("PRAGMA journal_mode"), outcomes.answers(study)["late"]) == ([("delete",)], "answer")
    with closing(sqlite3.connect(copy)) as kept:
        assert schema.format_version(kept) == 2
