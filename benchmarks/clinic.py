"""Pages, an upload, commands and the API in a clinic of 30, 300 and 3,000 patients.

python3 run.py uv run python -m benchmarks.clinic [PATIENTS ...] [--studies DIR] [--seed S] [--only PART ...]
"""

import argparse
import os
import secrets
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

import plantar_dash as plantar
from benchmarks import clinic_data
from benchmarks.browser import opened_in_browser, opening_s
from benchmarks.clinic_data import LATEST, REFERENCE
from benchmarks.running import OURS, ours
from plantar_dash.analyses.findings import attention
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.study import outcomes
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.store import Study
from plantar_dash.web.app import PAGES
from tests.browser import serving

_PARTS = ("pages", "commands", "api")
_UPLOADS = 3
_BLANK = "/account"
_NEED_A_FILE = ("/upload/map", "/upload/markers", "/upload/sheet", "/upload/file", "/upload/delete")
_OF_OTHER_DEVICES = ("/temperature", "/sway")
_IDLE_AFTER_START_S = 15  # A clinic's server runs all day. What it does in its first seconds is timed apart.

# What was timed, with its seconds.
Times = Iterator[tuple[str, list[float]]]


def _working_copy(kept: Path, folder: Path) -> Study:
    """A stored file is never altered, so a link to it will do."""

    def copy(source: str, target: str) -> None:
        (shutil.copy if source.endswith(CATALOGUE) else os.link)(source, target)

    shutil.copytree(kept, folder, copy_function=copy, ignore=shutil.ignore_patterns("job-cache", "temporary"))
    os.sync()
    return open_study(folder)


def _fitted(study: Study) -> Member:
    return next(one for one in roster(study) if any(entry.label.trial == "after" for entry in one.entries))


def _further_visits(study: Study, folder: Path, seed: int) -> Iterator[Path]:
    """Today's walk of one patient after another."""
    random = np.random.default_rng(seed)
    shown = _fitted(study)
    names = [member.person.id for member in roster(study) if member is not shown]
    for session in count(4):
        for name in names:
            file = folder / f"{name}_{session}.asc"
            file.write_bytes(clinic_data.walk_today(random))
            yield file


def _from_blank_s(page: Page, address: str) -> float:
    opening_s(page, _BLANK)
    return opening_s(page, address)


def _upload_s(page: Page, file: Path) -> float:
    _from_blank_s(page, "/upload")
    started = time.perf_counter()
    page.set_input_files("#files-input", file)
    page.locator("#upload-outcomes").get_by_text(file.name).first.wait_for()
    return time.perf_counter() - started


def _pages(study: Study, scratch: Path, seed: int) -> Times:
    """Each page for the first time, again, and straight after a colleague has uploaded a walk."""
    handle = _fitted(study).handle
    visits = _further_visits(study, scratch, seed)
    paths = [path for path in PAGES if path not in (_BLANK, *_NEED_A_FILE) and not path.startswith(_OF_OTHER_DEVICES)]
    started = time.perf_counter()
    with serving([*OURS, "--study", study.folder]) as link, opened_in_browser(link) as page:
        yield "Starting the server and the browser, up to the Overview", [time.perf_counter() - started]
        time.sleep(_IDLE_AFTER_START_S)
        addresses = {path: f"{path}?person={handle}" for path in paths}
        times_s = {path: [_from_blank_s(page, address) for _ in range(2)] for path, address in addresses.items()}
        for path, address in addresses.items():
            file = next(visits)
            before = outcomes.latest_id(study)
            import_files(study, [(file.name, file)])
            attention.refresh_since(study, before)
            yield f"`{path}`", [*times_s[path], _from_blank_s(page, address)]
        uploads_s = [_upload_s(page, next(visits)) for _ in range(_UPLOADS)]
        yield "One walk, from the drop to its outcome", [statistics.median(uploads_s)]


def _commands(study: Study, scratch: Path, seed: int) -> Times:
    """With their start-up. The new seed keeps an analysis from being taken from the stored ones."""
    fitted = _fitted(study).person.id
    latest = ["--where", LATEST, "--seed", seed]
    commands = {
        "import": [next(_further_visits(study, scratch, seed + 1)).rename(scratch / "NEW1_1.asc")],
        "findings": [],
        "offloading": ["--participant", fitted],
        "measures": ["--out", scratch / "measures.parquet"],
        "differences": ["--measure", "pti_kpa_s", "--by", "group", "--reference", REFERENCE, *latest],
        "profiles": latest,
        "erase": ["NEW1", "--yes"],
    }
    for name, arguments in commands.items():
        yield f"Command `{name}`", [ours(name, *arguments, "--study", study.folder).seconds]


def _seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def _api(study: Study, _scratch: Path, seed: int) -> Times:
    """In this process, one call after the other."""
    fitted = _fitted(study).person.id
    started = time.perf_counter()
    data = plantar.open_study(study.folder)
    yield "API `open_study`", [time.perf_counter() - started]
    latest = {"where": [LATEST], "seed": seed + 1}
    calls = {
        "findings": lambda: plantar.findings(data),
        "offloading": lambda: plantar.offloading(data, fitted),
        "measures": lambda: plantar.measures(data),
        "differences": lambda: plantar.differences(data, "pti_kpa_s", by="group", reference=REFERENCE, **latest),
        "profiles": lambda: plantar.profiles(data, **latest),
    }
    for name, call in calls.items():
        yield f"API `{name}`", [_seconds(call)]


def _timed_parts(kept: Path, seed: int, parts: list[str]) -> Times:
    with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        study = _working_copy(kept, Path(scratch) / "study")
        for name, part in {"pages": _pages, "api": _api, "commands": _commands}.items():
            if name in parts:
                yield from part(study, Path(scratch), seed)


def main(studies: Path, sizes: list[int], seed: int, parts: list[str]) -> None:
    cells: dict[str, list[str]] = defaultdict(list)
    for patients in sizes:
        kept = studies / str(patients)
        if not kept.exists():
            clinic_data.build(studies / "unfinished", patients, seed)
            (studies / "unfinished").rename(kept)
        clinic_data.settle(open_study(kept))
        for name, times_s in _timed_parts(kept, seed, parts):
            cells[name].append(" / ".join(f"{seconds:.2f}" for seconds in times_s))
    print("Seconds. A page has its first opening / a repeated one / the first after an upload.\n")
    print("| |", " | ".join(f"{patients:,} patients" for patients in sizes), "|")
    print("|---" * (1 + len(sizes)) + "|")
    for name, own in cells.items():
        print("|", " | ".join([name, *own]), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("patients", type=int, nargs="*", default=[30, 300, 3000])
    parser.add_argument("--studies", type=Path, metavar="DIR", help="keep the built studies here, for the next run")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}")
    with tempfile.TemporaryDirectory() as folder:
        studies = arguments.studies or Path(folder)
        shutil.rmtree(studies / "unfinished", ignore_errors=True)
        main(studies, arguments.patients, arguments.seed, arguments.only)
