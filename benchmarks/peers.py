"""Profiles beside a first attempt at a script, and their parts beside libraries. The results must agree."""

import statistics
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.running import cohorts, ours, peer
from plantar_dash.analyses.profiles import comparisons
from plantar_dash.analyses.profiles.analysis import METHODS
from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.files import write_cohort
from plantar_dash.numerics.clustering.medoids import default_starts
from plantar_dash.numerics.lowess import lowess
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.study import results
from plantar_dash.study.store import Study


def _agreement(our_output: dict[str, Any], theirs: dict[str, Any]) -> str:
    feet = our_output["feet"]
    clusters, rpp = zip(*(theirs[foot["file"]] for foot in feet), strict=True)
    gap = np.abs(np.array(rpp) - [foot["mean_rpp"] for foot in feet]).max()
    return f"mean RPP within {gap:.3f}, adjusted Rand {adjusted_rand_score(clusters, [f['cluster'] for f in feet]):.3f}"


def _from_files(files: Path, study: Path) -> tuple[float, Any]:
    imported, found = (
        ours("import", files, "--study", study),
        ours("profiles", "--study", study, "--preset", "published"),
    )
    return imported.seconds + found.seconds, found.output


def _warm_up(scratch: Path, script: str, *arguments: Any) -> None:
    """Installs the script's environment and compiles our kernel, neither of which is timed."""
    write_cohort(tiny := scratch / "tiny", 2, 2)
    _from_files(tiny, Path(tempfile.mkdtemp(dir=scratch)))
    peer(script, tiny, *arguments)


def plain_script(scratch: Path, seed: int) -> None:
    _warm_up(scratch, "plain_script.py")
    files = cohorts(scratch, seed, 1)
    runs = [_from_files(files, Path(tempfile.mkdtemp(dir=scratch))) for _ in range(5)]
    seconds, theirs = statistics.median(run[0] for run in runs), peer("plain_script.py", files)
    # It uses one core, so its processor time is what it would take on an idle machine.
    their_s = min(theirs.seconds, theirs.cpu_s)
    print(f"86 feet, files to profiles: {seconds:.2f} s against {their_s:.1f} s, {their_s / seconds:.0f}x;", end=" ")
    print(_agreement(runs[0][1], theirs.output))


def lowess_alone(_scratch: Path, seed: int) -> None:
    from benchmarks.fast_script import smoothed

    foot = next(cohort(1, 0, seed))[1][0]
    time_s, values, window = foot.time_s, np.ascontiguousarray(foot.pressure_kpa.T), len(foot.time_s) // 20
    calls = (lambda: lowess(time_s, values, window, window // 3)), (lambda: smoothed(time_s, values, 0.05))
    gap = np.abs(calls[0]() - calls[1]()).mean() / np.ptp(values)
    our_s, their_s = (min(timeit.repeat(call, number=1, repeat=30)) for call in calls)
    print(f"Eight sensors, delta a third of the window: {1e3 * our_s:.2f} ms against {1e3 * their_s:.1f} ms,", end=" ")
    print(f"{their_s / our_s:.1f}x; mean gap {gap:.1e} of the range")


def method_grid(scratch: Path, seed: int) -> None:
    ours("import", cohorts(scratch, seed, 10), "--study", folder := scratch / "grid")
    study = Study(folder)
    feet = measure(study, select(study, Selection()), Preprocessing()).features
    names = ("mean_rpp", "slopes", "correlations")
    np.savez(features := scratch / "features.npz", **{name: [getattr(foot, name) for foot in feet] for name in names})
    started = time.perf_counter()
    result_id = running.run(study, METHODS, ProfileRequest())
    seconds = time.perf_counter() - started
    rows = results.load(study, comparisons.METHODS, result_id, comparisons.MethodComparison).rows
    for starts in (default_starts(len(feet)), 0):
        theirs = peer("plain_grid.py", features, starts).output
        same = [
            abs((score.silhouette or 0) - (their_score or 0)) < 1e-6
            for row in rows
            for score, their_score in zip(
                row.scores, theirs["silhouettes"][row.method.distance][row.method.algorithm], strict=True
            )
        ]
        print(
            f"860 feet: {seconds:.1f} s against {theirs['seconds']:.1f} s with {starts} random starts of k-medoids, "
            f"{theirs['seconds'] / seconds:.1f}x; {sum(same)} of {len(same)} silhouettes are equal"
        )
