import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pypdf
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


def chromium_path(browser_type):
    names = (os.environ.get("PLANTAR_DASH_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), browser_type.executable_path)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        path = chromium_path(playwright.chromium)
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


@pytest.fixture(scope="session")
def host():
    """Serve a study from the one process that has the libraries loaded, and give its launch link."""
    command = [sys.executable, "-m", "tests.host"]
    root = Path(__file__).parents[1]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=root) as process:

        def ask(order, argument):
            print(order, argument, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        @contextmanager
        def hosting(study):
            link = ask("serve", study.folder)
            try:
                yield link
            finally:
                ask("stop", link)

        yield hosting
        process.terminate()


@pytest.fixture
def served(host):
    """Serve a study until the test ends, and give its launch link."""
    with ExitStack() as stack:
        yield lambda study: stack.enter_context(host(study))


@pytest.fixture
def dashboard(served, visit):
    """Serve a study and open it in the browser."""
    return lambda study: visit(served(study))


@pytest.fixture
def printed(chromium, tmp_path):
    """Open a report offline and print it. Returns each page's text."""

    def print_report(path):
        page, problems = chromium.new_context(offline=True).new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on(
            "request",
            lambda request: request.url.startswith(("file:", "data:", "blob:")) or problems.append(request.url),
        )
        page.goto(path.as_uri())
        page.wait_for_selector("body.drawn")
        expect(page.get_by_role("button", name="Print or save as PDF")).to_be_visible()
        too_wide = "[...document.querySelectorAll('table, .main-svg')].filter(e => e.getBoundingClientRect().right > e.closest('section').getBoundingClientRect().right + 1).length"  # noqa: E501
        assert (page.evaluate(f"() => {too_wide}"), page.locator(".modebar-btn").count(), problems) == (0, 0, [])
        page.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
        page.context.close()
        pages = pypdf.PdfReader(tmp_path / "report.pdf").pages
        assert (round(pages[0].mediabox.width), round(pages[0].mediabox.height)) == (595, 842)
        return [one.extract_text().replace(" ", "") for one in pages]

    return print_report
