"""Every feature in Chromium, from the click to the painted figure, and beside a bare Dash app."""

import json
import shutil
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.running import OURS, cohorts, ours
from plantar_dash.pipeline.roster import roster
from plantar_dash.study.store import Study
from plantar_dash.web.app import PAGES
from tests.browser import serving

# Opens an address, or clicks a button and waits for its result's address. Then waits until that page is painted.
_PAINTED = """async ({ address, button }) => {
  const before = document.querySelector("h1");
  const started = performance.now();
  const until = async (isDone) => {
    do {
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      if (performance.now() - started > 3e5) throw new Error(`${address ?? button} was not painted`);
    } while (!isDone());
  };
  const named = (name) => new URLSearchParams(location.search).get(name);
  if (button) {
    const earlier = named("analysis");
    document.querySelector(button).click();
    await until(() => named("analysis") !== earlier && !named("job"));
  } else {
    history.pushState({}, "", address);
    window.dispatchEvent(new CustomEvent("_dashprivate_pushstate"));
  }
  const isDrawn = (one) => one.closest(".slide:not(.current)") || one.querySelector(".main-svg, .ag-header-cell");
  await until(() => !before.isConnected && document.querySelector("h1"));
  await until(() => [...document.querySelectorAll(".dash-graph, .grid")].every(isDrawn));
  if (document.body.textContent.includes("This cannot be shown")) throw new Error(`${address ?? button} failed`);
  return (performance.now() - started) / 1000;
}"""
_FIGURES = """() => [...document.querySelectorAll(".js-plotly-plot")].map(
  (plot) => [{ data: plot.data, layout: plot.layout }, plot.clientWidth])"""
_READING_AHEAD_S = 60
_RUNS = {
    "/clustering": "profiles",
    "/clustering/methods": "methods",
    "/clustering/groups": "groups",
    "/sensors": "sensors",
    "/gait": "gait",
    "/sway": "sway",
    "/temperature": "thermal",
    "/temperature/insoles": "warming",
}


@contextmanager
def opened_in_browser(link: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1366, "height": 768})
        page.set_default_timeout(900_000)
        page.goto(link)
        page.wait_for_selector("h1")
        yield page


def opening_s(page: Page, address: str) -> float:
    seconds = page.evaluate(_PAINTED, {"address": address})
    page.wait_for_timeout(150)
    return seconds


def _run(page: Page, analysis: str) -> float:
    page.wait_for_timeout(500)  # The page may still be completing its address.
    return page.evaluate(_PAINTED, {"button": f"#run-{analysis}"})


def median_opening(page: Page, address: str, blank: str, repeats: int) -> float:
    return statistics.median([opening_s(page, one) for _ in range(repeats) for one in (blank, address)][1::2])


def _addresses(study: Study) -> dict[str, str]:
    handle = roster(study)[0].handle
    return {path: f"{path}?person={handle}" for path in PAGES if not path.startswith("/upload/")}


def _opening_pages(page: Page, study: Study, repeats: int) -> dict[str, tuple[float, float, list]]:
    """Per page: seconds, kB sent, and its figures with their widths."""
    replies, found = [], {}
    page.on("response", lambda reply: "_dash-update" in reply.url and reply.status == 200 and replies.append(reply))
    for path, address in _addresses(study).items():
        seconds = median_opening(page, address, "/account", repeats)
        sent_kb = max(int(reply.headers["content-length"]) for reply in replies) / 1000
        found[path] = seconds, sent_kb, page.evaluate(_FIGURES)
        replies.clear()
    return found


def _changing_k(page: Page, ks: tuple[int, ...]) -> float:
    opening_s(page, "/clustering")
    times_s = []
    for k in ks:
        page.select_option("#k", str(k))
        times_s.append(_run(page, "profiles"))
    return statistics.median(times_s)


def _largest_process_mb() -> float:
    """Of the servers that this benchmark has started, at its peak."""
    ours_alone = (one for one in psutil.Process().children() if "plantar_dash" in one.cmdline())
    peaks = (Path(f"/proc/{one.pid}/status").read_text().partition("VmHWM:")[2].split()[0] for one in ours_alone)
    return max(map(int, peaks)) / 1024


def every_page(scratch: Path, seed: int) -> None:
    for times in (1, 10):
        files, folder = cohorts(scratch, seed, times, companions=True), scratch / f"browser-{times}"
        print(f"{times}x the paper's size")
        with serving([*OURS, "--study", folder]) as link, opened_in_browser(link) as page:
            opening_s(page, "/upload")
            started = time.perf_counter()
            page.set_input_files("#folder-input", files)
            page.get_by_text("Last upload").wait_for()
            print(f"  upload and import {time.perf_counter() - started:.1f} s")
            for path, analysis in _RUNS.items():
                opening_s(page, path)
                print(f"  run {path} {_run(page, analysis):.2f} s")
            found = _opening_pages(page, Study(folder), 3 if times == 1 else 1)
            found["changing k"] = _changing_k(page, (2, 3, 5)), 0, found["/clustering"][2]
            print(f"  the server's peak: {_largest_process_mb():.0f} MB")
        bare_s = _bare(scratch, found) if times == 1 else {}
        for path, (seconds, sent_kb, figures) in found.items():
            beside = f", bare {bare_s[path]:.2f} s, {seconds / bare_s[path]:.1f}x" if figures and bare_s else ""
            print(f"  {path:32} {seconds:.2f} s, {sent_kb:.0f} kB, {len(figures)} figures{beside}")


def _bare(scratch: Path, found: dict[str, tuple[float, float, list]]) -> dict[str, float]:
    paths = {name: f"/page-{number}" for number, name in enumerate(found) if found[name][2]}
    (scratch / "figures.json").write_text(json.dumps({path: found[name][2] for name, path in paths.items()}))
    command = [sys.executable, Path(__file__).with_name("bare_app.py"), scratch / "figures.json"]
    with serving(command) as link, opened_in_browser(link) as page:
        return {name: median_opening(page, path, "/blank", 3) for name, path in paths.items()}


def largest_pages(scratch: Path, seed: int) -> None:
    """The pages of profiles and participants at 8,600 feet, once the dashboard has read ahead."""
    ours("import", cohorts(scratch, seed, 100), "--study", folder := scratch / "browser-100")
    ours("profiles", "--study", folder, "--stability")
    with serving([*OURS, "--study", folder]) as link, opened_in_browser(link) as page:
        page.wait_for_timeout(1000 * _READING_AHEAD_S)
        for path, (seconds, sent_kb, _) in _opening_pages(page, Study(folder), 1).items():
            print(f"  {path:32} {seconds:.2f} s, {sent_kb:.0f} kB")
        print(f"  the server's peak: {_largest_process_mb():.0f} MB")
