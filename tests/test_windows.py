"""What Windows does differently, staged so that any system can test it."""

import errno
import io
import mimetypes
import os
import platform
import re
import sys
import sysconfig
import threading
from collections import Counter
from pathlib import Path

import platformdirs
import pytest

import run
from plantar_dash.cli import main
from plantar_dash.console.streams import piped_line, until_reader_leaves
from plantar_dash.model.errors import Refused
from plantar_dash.study import disk
from plantar_dash.web.app import create_app
from plantar_dash.web.default_folders import advice_to_move, default_folder
from tests.builders import recording


def sharing_violation():
    error = PermissionError(errno.EACCES, "The file is being used by another process")
    error.winerror = 32
    return error


@pytest.fixture
def scanner(monkeypatch):
    """Holds every file for the first two attempts to move or delete it. Gives the attempts by name."""
    attempts = Counter()

    def held_at_first(act):
        def attempt(path, *arguments, **options):
            attempts[Path(path).name] += 1
            if attempts[Path(path).name] % 3:
                raise sharing_violation()
            return act(path, *arguments, **options)

        return attempt

    monkeypatch.setattr(disk, "_PAUSE_S", 0)
    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, held_at_first(getattr(os, name)))
    return attempts


def test_import_backup_restore_and_erasure_outlast_a_scanner(study, add, command, tmp_path, scanner):
    add({"Quill_1_L.csv": recording(1), "P2_1_L.csv": recording(2)})
    assert command("backup", "--study", study.folder, "--out", tmp_path / "b.zip")[0] == 0
    assert command("restore", tmp_path / "b.zip", "--study", tmp_path / "new")[0] == 0
    assert command("erase", "Quill", "--study", tmp_path / "new", "--yes")[0] == 0
    assert command("check", "--study", tmp_path / "new")[0] == 0
    assert len(list((tmp_path / "new" / "originals").iterdir())) == 1
    assert not [*study.temporary.iterdir(), *tmp_path.glob(".*.partial"), *tmp_path.glob("new/restoring")]
    assert scanner["study.sqlite"] == 3


def test_a_folder_outlasts_a_scanner(tmp_path, scanner):
    (folder := tmp_path / "upload").mkdir()
    (folder / "walk").touch()
    disk.delete_folder(folder)
    assert not folder.exists()


@pytest.mark.parametrize(("error", "is_repeated"), [(sharing_violation(), True), (OSError(errno.ENOSPC, ""), False)])
def test_an_error_that_lasts_is_raised(monkeypatch, error, is_repeated):
    monkeypatch.setattr(disk, "_PATIENCE_S", 0.2)
    attempts = []

    def fail():
        attempts.append(error)
        raise error

    with pytest.raises(type(error)):
        disk.patiently(fail)
    assert (len(attempts) > 1) == is_repeated


def test_a_file_that_is_really_open_is_replaced_and_deleted(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_bytes(b"old")
    new.write_bytes(b"new")
    threading.Timer(0.1, old.open("rb").close).start()
    disk.replace(new, old)
    assert old.read_bytes() == b"new"
    threading.Timer(0.1, old.open("rb").close).start()
    disk.delete(old)
    assert list(tmp_path.iterdir()) == []


def test_files_keep_their_types_whatever_the_registry_says(study):
    wanted = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}
    for ending in (*wanted, ".csv"):
        mimetypes.add_type("text/plain", ending)
    client = create_app(study, "t").server.test_client()
    page = client.get("/?token=t", follow_redirects=True).text
    sent = set()
    for address, ending in re.findall(r'(?:src|href)="(/[^"?]+(\.(?:js|css|svg|woff2)))[?"]', page):
        with client.get(address) as response:
            sent.add((ending, response.mimetype))
    assert sent == set(wanted.items())
    assert client.get("/download/measures-dictionary.csv").mimetype == "text/csv"


@pytest.mark.parametrize(("chosen", "name"), [(None, "Łukasz 足".encode()), ("cp1252", rb"\u0141ukasz \u8db3")])
def test_a_pipe_gets_utf_8_unless_an_encoding_was_chosen(monkeypatch, chosen, name):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    if chosen:
        monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(sys, "stderr", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252", write_through=True))
    with pytest.raises(SystemExit):
        main(["check", "--study", "study", "Łukasz 足"])
    assert name in pipe.getvalue()


def test_a_piped_password_is_utf_8_or_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbfp\xc3\xa4ss\r\np\x84ss\r\n"), "cp1252"))
    assert piped_line() == "päss"
    with pytest.raises(Refused, match="not UTF-8"):
        piped_line()


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_reader_may_leave_early(monkeypatch, tmp_path, code):
    with (tmp_path / "pipe").open("w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        with until_reader_leaves():
            print("unread")
            raise OSError(code, "Closed")
    assert (tmp_path / "pipe").read_bytes() == b""


def test_a_pattern_that_the_shell_has_not_expanded(tmp_path, command):
    (folder := tmp_path / "walks [new]").mkdir()
    for number, name in enumerate(("P1_1_L.csv", "P2_1_L.csv", "P3_1_L.txt")):
        (folder / name).write_text(recording(number), "utf-8")
    assert command("import", folder / "*.csv", "--study", tmp_path / "study")[0] == 0
    assert len(list((tmp_path / "study" / "originals").iterdir())) == 2
    assert command("import", folder / "*.asc", "--study", tmp_path / "study")[0] == 1


def test_a_new_study_is_visible_and_an_earlier_one_is_still_found(tmp_path, monkeypatch):
    def used(folder, changed_s=0):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "study.sqlite").touch()
        os.utime(folder / "study.sqlite", (changed_s, changed_s))
        return folder

    app_data, visible = tmp_path / "AppData" / "Local", tmp_path / "Plantar Dash" / "study"
    in_store = "Packages/PythonSoftwareFoundation.Python.3.{}_qbz5n2kfra8p0/LocalCache/Local/plantar-dash/study"
    monkeypatch.delenv("PLANTAR_DASH_HOME", raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(platformdirs, "user_data_path", lambda: app_data)

    demo = used(app_data / "plantar-dash" / "demo")
    assert (default_folder("demo"), default_folder("study")) == (demo, visible)
    visible.mkdir(parents=True)  # An empty folder hides no study.
    used(app_data / in_store.format(12), changed_s=1e9)
    latest = used(app_data / in_store.format(11), changed_s=2e9)
    assert default_folder("study") == latest
    assert str(visible.parent) in advice_to_move(latest)
    for folder in (app_data / "plantar-dash" / "study", visible):
        assert used(folder) == default_folder("study")
        assert advice_to_move(folder) is None
    monkeypatch.setenv("PLANTAR_DASH_HOME", str(tmp_path / "chosen"))
    assert default_folder("study") == tmp_path / "chosen" / "study"


@pytest.fixture
def python_for(monkeypatch, tmp_path):
    """What run.py asks uv for on a computer of this kind."""

    def request(build, version=(3, 12), kernel=""):
        with monkeypatch.context() as patch:
            patch.setattr(run, "ROOT", tmp_path)
            patch.setattr(sysconfig, "get_platform", lambda: build)
            patch.setattr(platform, "machine", lambda: build.rpartition("-")[2])
            patch.setattr(platform, "version", lambda: kernel)
            patch.setattr(sys, "platform", {"win": "win32", "mac": "darwin", "lin": "linux"}[build[:3]])
            patch.setattr(sys, "version_info", version)
            return run.python_request()

    return request


def test_run_chooses_a_python_that_the_libraries_are_built_for(python_for, tmp_path):
    assert python_for("win-amd64") == python_for("macosx-14.0-arm64") == sys.executable
    assert python_for("win-amd64", (3, 15)) == python_for("linux-x86_64", (3, 9)) == "cpython>=3.11,<3.15"
    assert python_for("win32") == python_for("win-arm64") == "cpython-3.13-windows-x86_64-none"
    assert python_for("macosx-14.0-x86_64", kernel="RELEASE_ARM64_T8103") == "cpython-3.13-macos-aarch64-none"
    with pytest.raises(SystemExit, match="Intel Mac"):
        python_for("macosx-14.0-x86_64", kernel="RELEASE_X86_64")
    (tmp_path / ".venv").mkdir()
    assert python_for("win-amd64") == "cpython>=3.11,<3.15"
