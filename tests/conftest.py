import json
import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from plantar_dash.cli import main
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.readers.batch import files_under
from plantar_dash.study.store import Study
from plantar_dash.web.demo_study import open_demo

pytest_plugins = ["tests.browser"]

DATA = Path(os.environ.get("PLANTAR_DASH_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")

settings.register_profile(
    "seeded", derandomize=True, max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: needs Chromium; leave these out with -m 'not browser'")


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker("browser")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def real_data():
    if not DATA.is_dir():
        pytest.skip("The real recordings are absent; set PLANTAR_DASH_TEST_DATA to their folder.")
    return DATA


@pytest.fixture(scope="session")
def gaitpdb(real_data):
    return real_data / "insole" / "gaitpdb"


@pytest.fixture(scope="session")
def gaitpdb_study(gaitpdb, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("gaitpdb"), create=True)
    import_files(study, files_under([gaitpdb / "recordings", gaitpdb / "demographics.txt"]))
    return study


@pytest.fixture(scope="session")
def pristine_demo(tmp_path_factory, worker_id):
    """Made by the first worker that needs it. It gets its name only when it is whole."""
    own_folder = tmp_path_factory.getbasetemp()
    shared = (own_folder if worker_id == "master" else own_folder.parent) / "pristine-demo"
    if not shared.exists():
        with closing(open_demo(tmp_path_factory.mktemp("demo"))) as made:
            draft = shutil.copytree(made.folder, own_folder / "demo-draft")
        with suppress(OSError):  # Another worker was quicker.
            draft.rename(shared)
    return shared


@pytest.fixture
def demo(pristine_demo, tmp_path):
    """A copy of the demo study that a test may change."""
    with closing(open_study(shutil.copytree(pristine_demo, tmp_path / "demo"))) as copy:
        yield copy


@pytest.fixture
def study(tmp_path):
    with closing(open_study(tmp_path / "study", create=True)) as empty:  # Windows cannot delete it while it is open.
        yield empty


@pytest.fixture
def add(study, tmp_path):
    """Import `{path: text or bytes}` into `study`, and return the outcomes."""

    def import_contents(files, answers=None):
        for number, content in enumerate(files.values()):
            (tmp_path / f"file-{number}").write_bytes(content.encode() if isinstance(content, str) else content)
        return import_files(study, [(name, tmp_path / f"file-{n}") for n, name in enumerate(files)], answers)

    return import_contents


@pytest.fixture
def command(capsys):
    """Run a command with --json; return its exit status and the one object it printed."""

    def run(*arguments):
        status = main([*map(str, arguments), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run
