import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.references import open_reference
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import jobs as runner
from plantar_dash.pipeline.cohort import select
from plantar_dash.study import jobs, notes, recordings, schema
from plantar_dash.study.store import Study
from plantar_dash.web.workers import TASKS
from tests.builders import recording


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits.")
def test_a_study_is_private(study, add):
    add({"P1_1_L.csv": recording()})
    assert stat.S_IMODE(study.folder.stat().st_mode) == 0o700
    assert not any(path.stat().st_mode & 0o077 for path in study.folder.rglob("*"))


def test_a_folder_with_other_files_under_our_names_is_left_alone(tmp_path):
    (tmp_path / "originals").mkdir()
    with pytest.raises(Refused, match="not a study"):
        Study(tmp_path, create=True)


def test_a_migration_backs_up_and_keeps_the_data(study, add, monkeypatch):
    add({"P1_1_L.csv": recording()})
    version = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: db.execute("CREATE TABLE later (x)")])
    migrated = Study(study.folder)
    assert (schema.format_version(migrated.db), len(recordings.entries(migrated))) == (version + 1, 1)
    assert schema.format_version(sqlite3.connect(study.folder / f"before-format-{version + 1}.sqlite")) == version


def test_a_failed_migration_changes_nothing(study, monkeypatch):
    steps = [lambda db: db.execute("DROP TABLE answers"), lambda db: db.execute("NOT SQL")]
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *steps])
    with pytest.raises(Refused):
        Study(study.folder)
    assert study.rows("SELECT * FROM answers") == []


def test_a_study_from_a_newer_version_is_refused(study):
    study.write("PRAGMA user_version = 99")
    with pytest.raises(Refused, match="format 99"):
        Study(study.folder)


def test_a_job_whose_process_died_shows_as_failed(study):
    job_id = jobs.add(study, "profiles", ProfileRequest())
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        jobs.update(study, job_id, state="running", process=(process.pid, 0.0))
    assert jobs.get(study, job_id).state == "failed"


def test_a_refusal_becomes_the_job_s_message(study):
    runner.run_job(str(study.folder), job_id := jobs.add(study, "profiles", ProfileRequest()), TASKS)
    assert "no recordings yet" in jobs.get(study, job_id).message


def test_a_cancelled_job_stops_at_its_next_report(study, monkeypatch):
    reached = []

    def work(study, _request, progress):
        runner.cancel(study, job_id)
        progress(0.5, "Halfway")
        reached.append("the end")

    job_id = jobs.add(study, "profiles", ProfileRequest())
    runner.run_job(str(study.folder), job_id, {"profiles": runner.Task(ProfileRequest, work)})
    assert (jobs.get(study, job_id).state, reached) == ("cancelled", [])


def test_a_study_stored_in_format_1_opens_whole(tmp_path, command):
    """The archive was written by version 0.1.0, from six random recordings."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    study = Study(tmp_path)
    stored, result = open_reference(study, "First")
    assert select(study, result.request.selection).fingerprint == stored.fingerprint
    assert [entry.label.side for entry in recordings.entries(study)] == ["right", *["left"] * 5]
    assert (notes.of_participant(study, "p1")[0].text, result.people["p5"].age_years) == ("A note.", 55)
    again = command("profiles", "--study", tmp_path, "--seed", 1)[1]
    assert [foot["mean_rpp"] for foot in again["feet"]] == [foot.mean_rpp.tolist() for foot in result.feet]


def test_too_old_a_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(Refused, match=r"needs SQLite 3\.24"):
        Study(tmp_path / "new", create=True)
    assert not (tmp_path / "new").exists()
