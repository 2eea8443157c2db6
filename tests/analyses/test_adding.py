"""A new analysis is one folder and one line. This adds one to a copy of the package."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from plantar_dash.study import results
from tests.builders import recording

ROOT = Path(__file__).parents[2]


def example_in_the_docs():
    text = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    return text.split("```python\n")[1].split("```")[0]


@pytest.fixture
def with_toy(tmp_path):
    """The environment in which the copy is the package."""
    copy = tmp_path / "copy"
    for folder in ("plantar_dash", "assets"):
        shutil.copytree(ROOT / folder, copy / folder)
    folder = copy / "plantar_dash" / "analyses" / "lengths"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "analysis.py").write_text(example_in_the_docs(), encoding="utf-8")
    listing = folder.parent / "__init__.py"
    listing.write_bytes(listing.read_bytes().replace(b"FOLDERS = [", b'FOLDERS = ["lengths",'))
    return {"cwd": copy, "env": os.environ | {"PYTHONPATH": str(copy)}}


def test_one_folder_and_one_line_make_a_whole_analysis(study, add, with_toy, servers, visit, tmp_path):
    add({f"P{n}_1_L.csv": recording(n, samples=10 * n + 1) for n in (1, 2, 3)})
    program = [sys.executable, "-m", "plantar_dash"]

    def command(*arguments):
        done = subprocess.run(
            [*program, *arguments, "--study", study.folder, "--json"], capture_output=True, **with_toy
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    printed = command("lengths", "--at-least-s", "15", "--out", tmp_path / "report.html")
    assert printed["summary"] == "2 recordings are long enough."
    assert "2 recordings are long enough." in (tmp_path / "report.html").read_text(encoding="utf-8")

    page = visit(servers([*program, "--study", study.folder], **with_toy))
    page.locator(".sidebar").get_by_role("link", name="Lengths").click()
    expect(page.get_by_text("2 recordings are long enough.")).to_be_visible()
    page.get_by_text("Change the analysis").click()
    page.get_by_label("At least s").fill("5")
    page.get_by_role("button", name="Run the analysis").click()
    expect(page.get_by_text("3 recordings are long enough.")).to_be_visible()
    assert study.rows("SELECT kind FROM jobs") == [("lengths",)]
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel").click()
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes()))["Lengths"]
    assert list(sheet.values) == [("Recordings", "Total (s)"), (3, 60)]

    add({"P4_1_L.csv": recording(4)})
    page.reload()
    expect(page.get_by_text("Out of date.")).to_be_visible()
    assert command("erase", "P1", "--yes")["results"] == 2
    assert results.listed(study, "lengths") == []
