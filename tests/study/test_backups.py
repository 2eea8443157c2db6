import errno
import os
import sqlite3
import threading
import zipfile

import pytest

from plantar_dash.analyses.profiles import finding
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.model.actor import ACTOR, Actor
from plantar_dash.pipeline import correcting, erasure, importing, running
from plantar_dash.pipeline import jobs as runner
from plantar_dash.pipeline.progress import silent
from plantar_dash.study import audit, backups, jobs, recordings, store
from plantar_dash.study.checking import check
from tests.builders import recording

FEET = {f"Zq{n:02}_1_L.csv": recording(n, 200) for n in range(30)}


def test_a_backup_taken_during_an_import_gives_the_same_results(study, add, command, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_GROUP_S", 0)
    add(dict(list(FEET.items())[:8]))
    importer = threading.Thread(target=add, args=[FEET])

    def once_the_catalogue_is_copied(_share, _words):
        if importer.ident is None:
            importer.start()
            importer.join()

    before = command("profiles", "--study", study.folder)[1]
    backups.back_up(study, tmp_path / "b.zip", once_the_catalogue_is_copied)
    assert len(recordings.entries(study)) == 30
    assert command("restore", tmp_path / "b.zip", "--study", tmp_path / "new")[0] == 0
    assert (
        command("profiles", "--study", tmp_path / "new", "--seed", 0, "--k", before["k"])[1]["feet"] == before["feet"]
    )
    assert command("import", tmp_path / "file-29", "--study", tmp_path / "new")[0] == 0
    if os.name == "posix":  # Windows has no permission bits.
        assert not any(path.stat().st_mode & 0o077 for path in [tmp_path / "b.zip", *(tmp_path / "new").rglob("*")])


def test_backups_between_an_import_s_commits_are_all_whole(study, add, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_GROUP_S", 0)
    (importer := threading.Thread(target=add, args=[FEET])).start()
    made = []
    while importer.is_alive() or not made:
        made.append(tmp_path / f"{len(made)}.zip")
        backups.back_up(study, made[-1], silent)
    for path in made[:: len(made) // 5 + 1]:
        restored = backups.restore(path, path.with_suffix(""), silent)
        for entry in recordings.entries(restored):
            assert recordings.samples_of(restored, entry.id).digest() == recordings.samples_of(study, entry.id).digest()


def test_a_restore_overwrites_nothing_and_takes_only_backups(study, add, command, tmp_path):
    add({"P1_1_L.csv": recording()})
    command("backup", "--study", study.folder, "--out", good := tmp_path / "b.zip")
    assert "not empty" in command("restore", good, "--study", study.folder)[1]["error"]
    (cut := tmp_path / "cut.zip").write_bytes(good.read_bytes()[:-100])
    with zipfile.ZipFile(good) as packed, zipfile.ZipFile(newer := tmp_path / "newer.zip", "w") as rewritten:
        catalogue = bytearray(packed.read("study.sqlite"))
        catalogue[63] = 99  # SQLite's user_version.
        rewritten.writestr("study.sqlite", catalogue)
    with zipfile.ZipFile(good, "a") as packed:
        packed.writestr("../outside", "x")
    for path, words in ((cut, "damaged"), (newer, "format 99"), (good, "not a backup")):
        assert words in command("restore", path, "--study", tmp_path / "new")[1]["error"]
        assert list((tmp_path / "new").iterdir()) == []


@pytest.mark.parametrize("failing", [1, 2, 7, 12])
def test_a_full_disk_loses_nothing_that_was_acknowledged(study, add, monkeypatch, failing):
    add(dict(list(FEET.items())[:3]))
    writes, real = iter(range(1, 1000)), store.private_file

    def filling_up(path):
        if path.name.startswith("tmp") and next(writes) >= failing:
            real(path).close()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(path)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(importing, "_GROUP_S", 0)
        patch.setattr(store, "private_file", filling_up)
        add(FEET)
    assert (len(recordings.entries(study)), check(study, silent).problems) == (3 + (failing - 1) // 2, [])
    assert list(study.temporary.iterdir()) == []
    add(FEET)
    assert len(recordings.entries(study)) == 30


def test_a_full_catalogue_stays_whole(study, add):
    study.write(f"PRAGMA max_page_count = {study.rows('PRAGMA page_count')[0][0] + 2}")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        add(FEET)
    assert check(study, silent).problems == []


def test_the_audit_trail_keeps_who_but_nothing_of_an_erased_participant(study, add, command, tmp_path):
    add(dict(list(FEET.items())[:2]))
    token = ACTOR.set(Actor("nurse", "admin"))
    correcting.correct_participant(study, "zq00", {"age_years": 97.5, "withdrawn": True})
    ACTOR.reset(token)
    command("report", "--study", study.folder, "--participant", "Zq00", "--out", tmp_path / "r.html")
    assert [line.participants for line in audit.lines(study)] == [["zq00"], ["zq00"], ["zq00", "zq01"]]
    erasure.erase(study, "zq00")
    lines = command("audit", "--study", study.folder)[1]["lines"]
    assert [(line["who"], line["action"], line["participants"]) for line in lines] == [
        ("(command line)", "erasure", "(erased)"),
        ("(command line)", "export", "(erased)"),
        ("nurse", "correction", "(erased)"),
        ("(command line)", "import", "(erased), Zq01"),
    ]
    assert not any(word in "".join(study.db.iterdump()).lower() for word in ("zq00", "97.5,"))


def test_jobs_queue_in_order_and_belong_to_their_owner(study, monkeypatch):
    running, most, order = set(), [], []

    def work(_study, number, _progress):
        running.add(number)
        most.append(len(running))
        order.append((number, ACTOR.get().name))
        threading.Event().wait(0.15)
        running.discard(number)

    tasks = {"test": runner.Task(int, work)}
    monkeypatch.setattr(runner, "MOST_RUNNING", 2)
    threads = []
    for number in range(6):
        token = ACTOR.set(Actor(f"user {number}", "viewer"))
        threads.append(
            threading.Thread(target=runner.run_job, args=[str(study.folder), jobs.add(study, "test", number), tasks])
        )
        assert (jobs.latest(study, "test").id, jobs.own(study, number)) == (number + 1, None)
        ACTOR.reset(token)
        threads[-1].start()
    for thread in threads:
        thread.join()
    assert (max(most), sorted(order)) == (2, [(number, f"user {number}") for number in range(6)])
    assert jobs.active(study) == []


def test_an_upload_during_an_analysis_does_not_fail_it(study, add):
    add(dict(list(FEET.items())[:8]))
    result_id = running.run(study, PROFILES, finding.ProfileRequest(), lambda *_: add({"N_1_L.csv": recording(99)}))
    result = finding.load_profiles(study, result_id)
    assert (len(result.feet), len(result.review.map), len(recordings.entries(study))) == (8, 8, 9)
