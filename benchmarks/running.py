"""Freshly seeded inputs, and commands timed as a whole, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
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


# A process starts with its parent's peak memory, so commands are started from this small one.
_LAUNCHER = """import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - started} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
sys.exit(bool(status))"""


def timed(*command: Any) -> Timed:
    os.sync()  # Or the inputs that were just written would still be going to the disk.
    with tempfile.NamedTemporaryFile("r") as usage:
        launch = [sys.executable, "-Sc", _LAUNCHER, usage.name, *map(str, command)]
        if (done := subprocess.run(launch, capture_output=True, check=False)).returncode:
            raise RuntimeError(f"{command} failed: {done.stdout[:300]!r} {done.stderr[-300:]!r}")
        seconds, cpu_s, peak_kb = map(float, usage.read().split())
    return Timed(seconds, cpu_s, peak_kb / 1024, json.loads(done.stdout))


def ours(*arguments: Any) -> Timed:
    return timed(*OURS, *arguments, "--json")


@cache
def _peer_python(script: str) -> str:
    """Installed and compiled beforehand, as ours is."""
    uv, path = [sys.executable, "-m", "uv"], str(Path(__file__).with_name(script))
    subprocess.run([*uv, "sync", "--quiet", "--compile-bytecode", "--script", path], check=True)
    return subprocess.check_output([*uv, "python", "find", "--script", path], text=True).strip()


def peer(script: str, *arguments: Any) -> Timed:
    """Each script names its own dependencies, and runs in an environment of its own."""
    return timed(_peer_python(script), Path(__file__).with_name(script), *arguments)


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
