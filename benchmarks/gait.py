"""Times fuzzy c-means beside scikit-fuzzy, and prints what the gait analysis finds in the real recordings.

python3 run.py python -m benchmarks.gait DATA_FOLDER
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import skfuzzy
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.gait import document as about
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.analyses.gait.finding import GaitRequest, load_gait
from plantar_dash.analyses.gait.method import models
from plantar_dash.analyses.gait.method.settings import GaitMethod
from plantar_dash.analyses.gait.method.steps import walk
from plantar_dash.model.recording import Marks
from plantar_dash.numerics.clustering.fuzzy import MOST_ROUNDS, STARTS, TOLERANCE, fuzzy_c_means
from plantar_dash.numerics.validation import held_out, person_folds
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study.store import Study
from tests.analyses.gait.test_method import SPEEDPP, speedpp_steps


def against_scikit_fuzzy(steps: int = 20_000, clusters: int = 4) -> None:
    random = np.random.default_rng()
    points = random.uniform(0.2, 0.8, (clusters, 10))[random.integers(clusters, size=steps)]
    points += random.normal(0, 0.12, points.shape)
    started = time.perf_counter()
    ours = fuzzy_c_means(points, clusters, 0).objective
    ours_s, started = time.perf_counter() - started, time.perf_counter()
    # Its tolerance is on the norm of all changes, so this one lets it stop at least as early as ours.
    tolerance = TOLERANCE * np.sqrt(steps * clusters)
    theirs = min(skfuzzy.cmeans(points.T, clusters, 2, tolerance, MOST_ROUNDS, seed=s)[4][-1] for s in range(STARTS))
    theirs_s = time.perf_counter() - started
    print(
        f"{steps:,} steps: {ours_s:.2f} s against {theirs_s:.2f} s, {theirs_s / ours_s:.1f}x; {ours:.3f}, {theirs:.3f}"
    )


def walking_speeds(data: Path) -> None:
    conditions = np.genfromtxt(data / "plate/speedpp/conditions_subset.csv", delimiter=",", names=True, dtype=int)
    subjects, method = conditions.dtype.names[1:], GaitMethod()
    steps = [walk(one, SPEEDPP, None, Marks()).steps for name in subjects for one in speedpp_steps(data, name[4:])]
    features, speed = np.vstack([one.features for one in steps]), np.concatenate([conditions[s] for s in subjects])
    people, contact_s = np.repeat(np.arange(len(subjects)), 60), np.array([one.contact_s for one in steps])
    for clusters in (2, 3, 4):
        found = models.find_models(features, clusters, 0, scaled=False)
        shares = found.memberships(features)
        rand = [round(adjusted_rand_score(truth, shares.argmax(axis=1)), 2) for truth in (people, speed)]
        agreement = models.identification(features, found, people, method, scaled=False).agreement["gaussian"]
        print(
            f"speedpp, {clusters} models: membership {shares.max(axis=1).mean():.2f}, agreement {agreement:.2f},",
            end="",
        )
        print(f" adjusted Rand with person and speed {rand}")
    for name, x in (("the ten features", features), ("contact time", contact_s)):
        told = held_out(
            lambda train, test, x=x: models.identify(x[train], speed[train], x[test], method, scaled=False),
            person_folds(people, 0),
        )
        print(f"speedpp, speed from {name}, split by person: {(told == speed).mean():.2f}")


def parkinson(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = Study(Path(folder), create=True)
        import_files(study, files_under([data / "insole/gaitpdb/recordings"]))
        for feet in ("both", "mirrored"):
            result = load_gait(study, running.run(study, GAIT, GaitRequest(method=GaitMethod(feet))))
            groups = about.groups_section(result)
            print(f"gaitpdb, {feet}:", about.headline(result), about.firmness_evidence(result), result.names)
            print(
                "   ", about.agreement_words(result), *groups.lead, *(f"{f.value} {f.meaning};" for f in groups.facts)
            )


if __name__ == "__main__":
    against_scikit_fuzzy()
    walking_speeds(Path(sys.argv[1]))
    parkinson(Path(sys.argv[1]))
