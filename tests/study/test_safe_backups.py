"""A backup never costs an older one, and asks nothing of the study's own disk."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.opening import open_as_found, open_study, read_signals
from plantar_dash.pipeline.progress import silent
from plantar_dash.study import backups, catalogue, drafts
from plantar_dash.study.checking import check
from tests.builders import recording


@pytest.fixture
def out(study, add, tmp_path):
    """A good backup of `study`, alone in its folder."""
    add({f"P{n}_1_L.csv": recording(n, 200) for n in range(3)})
    (tmp_path / "backups").mkdir()
    backups.back_up(study, tmp_path / "backups" / "b.zip", silent)
    return tmp_path / "backups" / "b.zip"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_a_backup_of_the_same_study_is_replaced(study, out, tmp_path):
    out.with_name("thesis.docx").write_text("Years of work")
    with zipfile.ZipFile(out.with_name("photos.zip"), "w") as packed:
        packed.writestr("foot.jpg", "x")
    before = contents(out.parent)
    for name in ("thesis.docx", "photos.zip"):
        with pytest.raises(Refused, match="not a backup"):
            backups.back_up(study, out.with_name(name), silent)
    with pytest.raises(Refused, match="another study"):
        backups.back_up(open_study(tmp_path / "empty", create=True), out, silent)
    assert contents(out.parent) == before
    assert backups.back_up(study, out, silent).files == 6


def test_a_backup_that_does_not_read_back_replaces_nothing(study, out, monkeypatch):
    def rot(draft):
        draft.stream.seek(100)
        draft.stream.write(b"rot")

    before = contents(out.parent)
    monkeypatch.setattr(drafts.DraftFile, "flush", rot)
    with pytest.raises(Refused, match="did not read back"):
        backups.back_up(study, out, silent)
    assert contents(out.parent) == before


def test_what_is_whole_in_a_damaged_study_can_be_saved_under_a_new_name(study, out, command, tmp_path):
    original = next(study.originals.iterdir())
    original.write_bytes(b"rot")
    status, reply = command("backup", "--study", study.folder, "--out", out.with_name("rest.zip"))
    assert (status, reply["files"], reply["problems"]) == (1, 5, [f"originals/{original.name} is damaged."])
    status, reply = command("restore", out.with_name("rest.zip"), "--study", tmp_path / "new")
    assert (status, reply["problems"]) == (0, [f"originals/{original.name} is missing."])


@pytest.mark.parametrize("version", ["format-1", "format-2", "current"])
def test_a_backup_needs_no_write_to_the_study(study, out, tmp_path, monkeypatch, version):
    folder = study.folder
    if version != "current":
        folder = tmp_path / version
        shutil.unpack_archive(Path(__file__).with_name(f"{version}.zip"), folder)
    (folder / "signals" / "1.npz").write_bytes(b"")
    before = contents(folder)
    monkeypatch.setattr(catalogue, "_SETTINGS", ["query_only = ON"])
    with closing(open_as_found(folder)) as found:
        done = backups.back_up(found, out.with_name("new.zip"), silent)
    monkeypatch.undo()
    assert (done.problems, contents(folder)) == ([], before)
    assert sorted(path.name for path in out.parent.iterdir()) == ["b.zip", "new.zip"]
    checked = check(backups.restore(out.with_name("new.zip"), tmp_path / "new", silent), silent)
    assert (checked.files, checked.problems) == (done.files, [])


KILLED_BACKUP = """
import os, signal, sys
from pathlib import Path
from plantar_dash.study import backups
from plantar_dash.pipeline.opening import open_as_found

def die(share, words):
    if share >= float(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)

backups.back_up(open_as_found(Path(sys.argv[1])), Path(sys.argv[2]), die)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a draft has a name.")
@pytest.mark.parametrize("share", ["0.3", "0.9"])
def test_a_killed_backup_leaves_nothing(study, out, share):
    before = contents(out.parent), contents(study.folder).keys()
    killed = subprocess.run([sys.executable, "-c", KILLED_BACKUP, study.folder, out, share], check=False)
    assert (killed.returncode, (contents(out.parent), contents(study.folder).keys())) == (-9, before)


def test_where_a_draft_needs_a_name_the_next_backup_deletes_one_left_behind(study, out, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    out.with_name(".b.zip.0a1b2c3d.partial").write_text("Half a backup")
    backups.back_up(study, out, silent)
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("statement", ["PRAGMA user_version = 99", "UPDATE layouts SET data = '1'"])
def test_a_refused_restore_closes_its_catalogue(study, out, tmp_path, monkeypatch, statement):
    study.write(statement)
    with zipfile.ZipFile(out, "w") as packed:
        packed.write(study.folder / "study.sqlite", "study.sqlite")
    opened = []
    connect = catalogue.connect

    def noting(folder):
        opened.append(connect(folder))
        return opened[-1]

    monkeypatch.setattr(catalogue, "connect", noting)
    with pytest.raises(Refused):
        backups.restore(out, tmp_path / "new", silent, read_signals)
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        opened[-1].execute("SELECT 1")
