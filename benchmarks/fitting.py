"""A walk's way from the drop to its painted verdict, in Chromium, with the real pedar and F-Scan files' strides.

python3 run.py uv run python -m benchmarks.fitting [--data DIR]
"""

import argparse
import secrets
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browser import opened_in_browser
from benchmarks.running import OURS
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import member_called
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from tests.analyses.offloading.strides import FScan, Pedar
from tests.browser import serving
from tests.conftest import DATA

_ROUNDS = 3
_BOTH = ("left", "right")
_PAINTED = """(round) => document.querySelector(".verdict")
  && [...document.querySelectorAll("figcaption b")].some((title) => title.textContent === round)
  && [...document.querySelectorAll(".graph")].every((graph) => graph.querySelector(".main-svg"))"""


def _walks() -> dict[str, list[Pedar | FScan]]:
    """By device: a baseline, then the rounds."""
    numbers = range(_ROUNDS + 1)
    return {
        "pedar": [Pedar({"MTH1": 400 - 60 * n}, f"1{n}.00", steps=30, sides=_BOTH) for n in numbers],
        "F-Scan": [FScan(1 - 0.1 * n, f"1{n}:00") for n in numbers],
    }


def _drop(page: Page, file: Path, number: int) -> float:
    """The footwear is clicked as soon as it is offered, so no time is the user's."""
    started = time.perf_counter()
    page.set_input_files("#walk-input", file)
    page.get_by_role("button", name="New insole").click()
    page.wait_for_function(_PAINTED, arg=f"Round {number}")
    return time.perf_counter() - started


def drop_to_verdict(scratch: Path, data: Path, seed: int) -> None:
    study = open_study(scratch / "study", create=True)
    files: dict[str, list[Path]] = {}
    for device, walks in _walks().items():
        files[device] = [scratch / f"{device} walk {n}{walk.suffix}" for n, walk in enumerate(walks)]
        for number, (file, walk) in enumerate(zip(files[device], walks, strict=True)):
            file.write_text(walk.text(data, seed + number))
        add_walk(study, WalkDetails(device, "own shoes"), [(files[device][0].name, files[device][0])])
    with serving([*OURS, "--study", study.folder]) as link, opened_in_browser(link) as page:
        origin = "/".join(link.split("/")[:3])
        for device, (_, *rounds) in files.items():
            page.goto(f"{origin}/participants/fitting?person={member_called(study, device).handle}")
            page.wait_for_selector(".main-svg")
            times_s = [_drop(page, file, number) for number, file in enumerate(rounds, start=1)]
            each = ", ".join(f"{seconds:.2f}" for seconds in times_s)
            size_mb = rounds[0].stat().st_size / 1e6
            print(f"{device}, {size_mb:.1f} MB: median {statistics.median(times_s):.2f} s (rounds: {each})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, metavar="DIR", help="the real recordings, as for the tests")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder:
        drop_to_verdict(Path(folder), arguments.data, arguments.seed)
