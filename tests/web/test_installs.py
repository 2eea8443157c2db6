"""Each way of starting the program serves the styled demo, from outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


def wheel(folder):
    subprocess.run([*UV, "build", "--wheel", "--out-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed.")
    for name in ("plantar_dash", "assets"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for step in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m source"):
        subprocess.run(["git", *step.split()], cwd=folder, check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


def check_demo(command, servers, visit, tmp_path):
    page = visit(servers([*command, "--demo"], cwd=tmp_path, env=os.environ | {"PLANTAR_DASH_HOME": str(tmp_path)}))
    expect(page.locator(".small-profiles img")).to_have_count(4)
    expect(page.locator(".sidebar")).to_have_css("position", "sticky")
    expect(page.locator(".btn-primary")).to_have_css("background-color", "rgb(11, 101, 117)")
    page.goto("/clustering")
    page.select_option("#k", "3")
    page.get_by_role("button", name="Find profiles").click()
    expect(page.locator("#outcome")).to_contain_text("k = 3")


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_serves_the_demo(source, servers, visit, pristine_demo, tmp_path):
    if source is git_url:  # It gives the same files as the wheel, which makes its own demo.
        shutil.copytree(pristine_demo, tmp_path / "demo")
    environment, locked = tmp_path / "environment", tmp_path / "locked.txt"
    subprocess.run([*UV, "venv", "--python", sys.executable, environment], check=True)
    export = ["export", "--frozen", "--no-dev", "--no-emit-project", "--no-hashes", "--output-file", locked]
    subprocess.run([*UV, *export], cwd=ROOT, check=True)
    subprocess.run(
        [*UV, "pip", "install", "--python", environment, "-c", locked, source(tmp_path / "source")], check=True
    )
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    check_demo([scripts / "plantar-dash"], servers, visit, tmp_path)


def test_python_app_py_serves_the_demo(servers, visit, pristine_demo, tmp_path):
    shutil.copytree(pristine_demo, tmp_path / "demo")
    check_demo([sys.executable, ROOT / "app.py"], servers, visit, tmp_path)


def test_the_wsgi_server_needs_the_token_too(tmp_path):
    script = "import app; print(*(app.server.test_client().get(path).status_code for path in ('/', '/?token=t')))"
    environment = os.environ | {"PLANTAR_DASH_HOME": str(tmp_path), "PLANTAR_DASH_TOKEN": "t"}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment, text=True).endswith(
        "403 302\n"
    )
