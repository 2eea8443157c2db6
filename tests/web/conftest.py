import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def serving(command, **options):
    """Start a dashboard on a free port and give the link that it prints."""
    with subprocess.Popen(
        [*command, "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True, **options
    ) as server:
        try:
            yield next(match[0] for line in server.stdout if (match := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        names = (os.environ.get("PLANTAR_DASH_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            pytest.skip("Chromium is not installed; put it on PATH or set PLANTAR_DASH_TEST_BROWSER.")
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(chromium):
    """Open a launch link. Any console error, or request to another address, fails the test."""
    problems, contexts = [], []

    def open_link(link):
        origin = "/".join(link.split("/")[:3])
        contexts.append(chromium.new_context(base_url=origin, viewport={"width": 1366, "height": 768}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda r: r.url.startswith((origin + "/", "data:", "blob:")) or problems.append(r.url))
        page.goto(link)
        return page

    yield open_link
    seen = list(problems)
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def servers():
    with ExitStack() as stack:
        yield lambda command, **options: stack.enter_context(serving(command, **options))


@pytest.fixture
def dashboard(servers, visit):
    """Serve a study and open it in the browser."""
    return lambda study: visit(servers([sys.executable, "-m", "plantar_dash", "--study", study.folder]))
