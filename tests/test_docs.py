"""The docs' commands and links are real."""

import re
import shlex
from pathlib import Path

import pytest

from plantar_dash.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_worked_example_runs_as_written(tmp_path, monkeypatch):
    example = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8").split("## A worked example")[1].split("##")[0]
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^    plantar-dash (.*)", example, re.MULTILINE)
    assert len(commands) > 8
    assert [main(shlex.split(line)) for line in commands] == [0] * len(commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_options_exist(page, capsys):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\((?!https:)([^)#]+)", text) if not (page.parent / link).exists()] == []
    for command, rest in re.findall(r"plantar-dash ([a-z]+)((?: [^\n`&]*)?(?:\n {10,}\[.*)?)", text):
        with pytest.raises(SystemExit):
            main([command, "--help"])
        known = capsys.readouterr().out
        assert [option for option in re.findall(r"--[a-z-]+", rest) if option not in known] == [], command


def anchors(page):
    """As GitHub spells them."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_name_headings_that_exist(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [(file, name) for file, name in links if name not in anchors(page.parent / (file or page.name))] == []


def test_every_page_is_linked_and_every_picture_is_shown():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    linked = {Path(link).name for link in re.findall(r"\]\(([^)#]+)", text)}
    files = [*(ROOT / "docs").glob("*.md"), *(ROOT / "docs").rglob("*.png")]
    assert [file.name for file in files if file.name not in linked] == []
