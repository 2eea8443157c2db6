"""Uploads 300 files, 1.5 GB in all, through Chromium, watching the tab's responsiveness and every process's memory.

python3 run.py python -m benchmarks.large_upload
"""

import shutil
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.files import recording_text
from tests.browser import QUIET_CHROMIUM, serving

FILES, RATE_HZ = 300, 18.5
# The longest time for which the page could not run a 50 ms timer, and so could not have answered a click.
WATCH_STALLS = """() => { let last = performance.now(); window.stall = 0;
    setInterval(() => { const now = performance.now(); stall = Math.max(stall, now - last - 50);
        last = now; }, 50); }"""


def watch_memory(peaks_mb: Counter, done: threading.Event) -> None:
    while not done.wait(0.1):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                peaks_mb[process.name()] = max(peaks_mb[process.name()], process.memory_info().rss // 10**6)


def main(scratch: Path) -> None:
    (files := scratch / "files").mkdir()
    for person, feet in cohort(FILES // 2, 0, rate_hz=RATE_HZ):
        for foot in feet:
            text = recording_text(foot.time_s.round(3), foot.pressure_kpa)
            (files / f"{person.id}_1_{foot.label.side}.csv").write_text(text)
    size_gb = sum(path.stat().st_size for path in files.iterdir()) / 1e9
    peaks_mb, done = Counter(), threading.Event()
    threading.Thread(target=watch_memory, args=(peaks_mb, done), daemon=True).start()
    with serving([sys.executable, "-m", "plantar_dash", "--study", scratch / "study"]) as link, sync_playwright() as p:
        page = p.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM).new_page()
        page.goto(link.replace("/?", "/upload?"))
        page.wait_for_selector("#drop-zone")
        page.evaluate(WATCH_STALLS)
        start = time.perf_counter()
        page.set_input_files("#folder-input", files)
        page.wait_for_selector(f"text={FILES} files: {FILES} imported", timeout=600_000)
        seconds, stall_ms = time.perf_counter() - start, page.evaluate("() => stall")
    done.set()
    print(f"{FILES} files, {size_gb:.2f} GB: {seconds:.0f} s. Longest stall of the tab: {stall_ms:.0f} ms")
    print("Largest process by name, in MB:", dict(peaks_mb))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
