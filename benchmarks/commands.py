"""Every command, and how profiles scale."""

import shutil
from pathlib import Path

import numpy as np

from benchmarks.running import at_50_hz, cohorts, ours
from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.method.distances import distance_matrix
from plantar_dash.numerics.clustering import medoids
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.study.store import Study


def every_command(scratch: Path, seed: int) -> None:
    for times in (1, 10):
        files, study = cohorts(scratch, seed, times, companions=True), scratch / f"commands-{times}"
        backup = scratch / f"backup-{times}.zip"
        print(f"{times}x the paper's size, with temperature channels and the companions' recordings")
        for words in (
            ("import", files),
            ("profiles", "--save", "first"),
            ("profiles", "--k", 3),
            ("profiles", "--stability"),
            ("profiles", "--signal", "temperature"),
            ("compare", "methods"),
            ("compare", "groups"),
            ("release",),
            ("assign", files / "AA-P01_1_L.csv", "--profiles", "first"),
            ("report", "--profiles", "first", "--out", scratch / "report.html"),
            ("report", "--participant", "AA-P01", "--out", scratch / "report.html"),
            *(("gait",), ("thermal",), ("sway", "--measures-only"), ("sway",), ("check",)),
            ("backup", "--out", backup),
        ):
            print(
                f"  {' '.join(str(w) for w in words[:3] if not isinstance(w, Path)):36}", ours(*words, "--study", study)
            )
        print(f"  {'restore':36}", ours("restore", backup, "--study", scratch / f"restored-{times}"))
    print(f"  {'sensors, one file':36}", ours("sensors", files / "walking" / "AA-P01_1.asc"))


def _loss_by_sampling(study: Study) -> float:
    """How much costlier k-medoids is than with five starts on all the feet, at worst."""
    feet = measure(study, select(study, Selection()), Preprocessing()).features
    distances, losses = distance_matrix(feet, "rpp"), []
    for k in (4, 7, 10):
        labels = medoids.k_medoids(distances, k, 0)
        cost = sum(medoids.medoid(distances, np.flatnonzero(labels == label))[1] for label in range(k))
        losses.append(cost / min(run.loss for run in medoids.seeded_runs(distances, k, 0, 5)) - 1)
    return max(losses)


def scaling(scratch: Path, seed: int) -> None:
    for name in (1, 10, 100, "50 Hz"):
        files, study = (
            at_50_hz(scratch, seed) if name == "50 Hz" else cohorts(scratch, seed, int(name)),
            scratch / "study",
        )
        imported = ours("import", files, "--study", study)
        # Pressure release needs every foot preprocessed, and clusters nothing.
        print(f"{name}: import {imported}; preprocessing {ours('release', '--study', study)}")
        for distance in ("rpp", "pairs", "centers"):
            found = ours("profiles", "--study", study, "--distance", distance, "--stability")
            print(f"  {len(found.output['feet']):,} feet, {distance}, verdict: {found}, k = {found.output['k']}")
        if name == 100:
            for algorithm in ("average", "dbscan"):
                print(f"  {algorithm}:", ours("profiles", "--study", study, "--algorithm", algorithm))
            print(f"  Cost of trying starts on samples: {_loss_by_sampling(Study(study)):+.2%}")
        shutil.rmtree(study)
        if name not in (1, 10):
            shutil.rmtree(files)
