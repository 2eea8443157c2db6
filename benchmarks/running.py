"""Freshly seeded inputs, and commands timed as a whole, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.files import recording_text, write_cohort, write_companions

OURS = [sys.executable, "-m", "plantar_dash"]


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu_s: float
    peak_mb: float
    output: Any

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:.0f} MB"


def timed(*command: Any) -> Timed:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {output.read()[:300]!r}")
        return Timed(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.load(output))


def ours(*arguments: Any) -> Timed:
    return timed(*OURS, *arguments, "--json")


def peer(script: str, *arguments: Any) -> Timed:
    """Each script names its own dependencies, and runs in an environment of its own."""
    return timed(sys.executable, "-m", "uv", "run", "--quiet", Path(__file__).with_name(script), *arguments)


def _write_one(folder: Path, seed: int, companions: bool, number: int) -> None:
    prefix = "".join(chr(ord("A") + int(digit)) for digit in f"{number:02}") + "-"
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        paths = write_cohort(Path(scratch), seed=seed + number, temperatures=companions)
        for path in paths + (write_companions(Path(scratch), seed=seed + number) if companions else []):
            target = folder / str(path.relative_to(scratch)).replace("DEMO-", prefix)
            target = target if target.name != path.name else target.with_stem(f"{path.stem}-{number}")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(path.read_bytes().replace(b"DEMO-", prefix.encode()))


def cohorts(scratch: Path, seed: int, times: int, *, companions: bool = False) -> Path:
    """So many times the paper's 86 feet of 95 minutes at 1 Hz, each time of other people."""
    if not (folder := scratch / f"files-{times}-{companions}").exists():
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(_write_one, folder, seed, companions), range(times)))
    return folder


def at_50_hz(scratch: Path, seed: int) -> Path:
    (folder := scratch / "files-50-hz").mkdir()
    for person, feet in cohort(seed=seed, rate_hz=50):
        for foot in feet:
            (folder / f"{person.id}_1_{foot.label.side}.csv").write_text(recording_text(foot.time_s, foot.pressure_kpa))
    return folder
