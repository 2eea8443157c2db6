"""The Python API beside the fastest scripts that do the same, in one process and with start-up left out on both sides.

The scripts' worker processes are started beforehand. Each side runs once untimed, and then they take turns.
"""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

import plantar_dash as plantar
from benchmarks import walk_script
from benchmarks.running import cohorts
from plantar_dash.model.machine import THREADS
from plantar_dash.numerics.lowess import ANCHORS_PER_WINDOW
from tests.analyses.offloading.strides import SENSORS, Pedar
from tests.conftest import DATA

_TURNS = 5
_WALKS = 900
_VISITS = 3
_PRESSURE_PACKAGE_S = 17.0  # The processor time of pressuRe 0.2.7 for this file, as stated with its results.


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def _race(title: str, ours: Callable[[], Any], theirs: Callable[[], Any], turns: int = _TURNS) -> tuple[Any, Any]:
    """Returns each side's last result."""
    results = ours(), theirs()
    times_s = []
    for _ in range(turns):
        seconds, results = zip(_timed(ours), _timed(theirs), strict=True)
        times_s.append(seconds)
    our_s, their_s = np.transpose(times_s)
    ratios = their_s / our_s
    print(f"{title}: {np.median(our_s):.2f} s against {np.median(their_s):.2f} s,", end=" ")
    print(f"{np.median(ratios):.2f}x ({ratios.min():.2f} to {ratios.max():.2f})", flush=True)
    return results[0], results[1]


def _workers() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(THREADS, get_context("spawn"))


def _print_profiles_agreement(members: Any, theirs: dict[str, tuple[int, np.ndarray]]) -> None:
    clusters, rpp = zip(*(theirs[file] for file in members.file), strict=True)
    gap = np.abs(members.filter(like="mean_rpp").to_numpy() - rpp).max()
    print(f"  mean RPP within {gap:.3f}, adjusted Rand {adjusted_rand_score(clusters, members.cluster):.3f}")


def _race_profiles(files: Path, script: Callable[[float], Any]) -> None:
    results = _race(
        "  files to profiles",
        lambda: plantar.profiles(plantar.read(files), preset="published").members,
        lambda: script(0.05),
    )
    _print_profiles_agreement(*results)

    feet = plantar.read(files)
    our_spans, their_spans = (count(0.04, 0.001) for _ in range(2))  # A span that was used before is cached.
    results = _race(
        "  new settings",
        lambda: plantar.profiles(feet, preset="published", span=next(our_spans)).members,
        lambda: script(next(their_spans)),
    )
    _print_profiles_agreement(*results)


def profiles(scratch: Path, seed: int) -> None:
    """Beside the script at its quickest, and with LOWESS fitted as often as ours."""
    from benchmarks import fast_script

    files = cohorts(scratch, seed, 10)
    with _workers() as pool:
        for fits in (fast_script.FEW_FITS, ANCHORS_PER_WINDOW):
            print(f"860 feet, with {fits} fits in each of the script's windows")
            _race_profiles(files, partial(fast_script.profiles, files, fits=fits, pool=pool))


def write_walk(folder: Path, seed: int, number: int) -> None:
    """Both feet, with 14 of the real pedar file's strides each, and a high place of the person's own."""
    person, visit = divmod(number, _VISITS)
    random = np.random.default_rng([seed, person])
    peaks = {str(random.choice(list(SENSORS))): random.uniform(150, 450)}
    walk = Pedar(peaks, date=f"25.0{visit + 1}.25", sides=("left", "right"))
    (folder / f"P{person + 1:04}_{visit + 1}.asc").write_text(walk.text(DATA, seed + number))


def dense_walks(scratch: Path, seed: int) -> None:
    (files := scratch / "walks").mkdir()
    with _workers() as pool:
        list(pool.map(partial(write_walk, files, seed), range(_WALKS), chunksize=8))
        size_mb = sum(file.stat().st_size for file in files.iterdir()) / 1e6
        ours, theirs = _race(
            f"{_WALKS} dense walks of {size_mb:.0f} MB, files to measures",
            lambda: plantar.measures(plantar.read(files)),
            lambda: walk_script.measures(files, pool),
            turns=3,
        )
    both = ours.merge(theirs.to_pandas(), on=["participant", "session", "side", "region"], suffixes=("", "_peer"))
    print(f"  {len(both):,} of {len(ours):,} rows are matched, {(both.steps == both.steps_peer).mean():.1%} in steps")
    for name in walk_script.MEASURES:
        is_close = np.isclose(both[name], both[f"{name}_peer"], rtol=0.01, atol=0.001)
        print(f"  {name}: {is_close.mean():.1%} of the rows within 1 %")


def pedar_file(_scratch: Path, _seed: int) -> None:
    """In processor time, as the figure that it is compared with."""
    times_s = []
    for _ in range(1 + 20):
        started = time.process_time()
        rows = plantar.measures(plantar.read(DATA / "insole/pedar/pedar_example.asc"), per_step=True)
        times_s.append(time.process_time() - started)
    our_s = np.median(times_s[1:])
    print(f"The pedar file to {len(rows)} rows of steps and regions: {our_s:.3f} s,", end=" ")
    print(f"{_PRESSURE_PACKAGE_S / our_s:.0f}x the {_PRESSURE_PACKAGE_S:g} s stated for pressuRe")
