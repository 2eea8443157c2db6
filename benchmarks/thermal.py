"""Times import plus features of the Plantar Thermogram Database beside a plain script, and checks its models.

python3 run.py python benchmarks/thermal.py FOLDER
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from files_to_profiles import OURS, REPEATS, timed

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.method import regions
from plantar_dash.analyses.thermal.method.classification import best_features, plain_features
from plantar_dash.analyses.thermal.method.classifiers import LabelledFeet, Method, nested_scores
from plantar_dash.analyses.thermal.method.scores import auc
from plantar_dash.analyses.thermal.thermograms import feet_of
from plantar_dash.model.arrays import Floats
from plantar_dash.model.participant import PATIENT
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.pipeline import running
from plantar_dash.study.store import Study


def accuracy(study: Study) -> None:
    result = finding.load_thermal(study, running.run(study, THERMAL, finding.ThermalRequest()))
    keys, people = np.unique([foot.entry.label.key for foot in result.latest], return_inverse=True)
    positive = np.array([result.group_of(key) == PATIENT for key in keys])

    def show(name: str, rows: list[Floats], method: Method, *, shuffled: bool = False) -> None:
        found = []
        for seed in range(10):
            labels = np.random.default_rng(seed).permutation(positive) if shuffled else positive
            sample = LabelledFeet(np.array(rows), people, labels[people].astype(int))
            found.append(auc(labels, nested_scores(sample, method, seed)))
        print(f"{name}: AUC {np.mean(found):.3f} ({min(found):.3f} to {max(found):.3f} over ten seeds)")

    best = [best_features(foot.features) for foot in result.latest]
    show("Best model", best, "svm")
    show("Best model, labels shuffled", best, "svm", shuffled=True)
    show("Plain statistics", [plain_features(foot.features) for foot in result.latest], "untuned svm")
    gaps = []
    for foot in result.feet:
        bare = ThermalFoot(foot.features.side, feet_of(study, foot.entry)[0].temperature_c)
        gaps.append(
            abs(regions.thermal_change_index(regions.angiosome_means_c(regions.cropped(bare))) - foot.features.tci)
        )
    print(f"TCI by our split against supplied angiosomes: median gap {np.median(gaps):.2f} °C, most {max(gaps):.2f}")


def main(folder: Path) -> None:
    runs = []
    with tempfile.TemporaryDirectory() as scratch:
        for repeat in range(REPEATS):
            study = ["--study", Path(scratch, str(repeat))]
            import_s, _ = timed([*OURS, "import", folder, *study, "--json"])
            features_s, ours = timed([*OURS, "thermal", *study, "--no-model", "--json"])
            plain_s, plain = timed([sys.executable, Path(__file__).with_name("thermal_script.py"), folder])
            runs.append((import_s, features_s, import_s + features_s, plain_s))
        import_s, features_s, ours_s, plain_s = map(statistics.median, zip(*runs, strict=True))
        print(f"Import {import_s:.2f} s, features {features_s:.2f} s, both {ours_s:.2f} s (medians of {REPEATS})")
        print(f"Plain script {plain_s:.2f} s: {plain_s / ours_s:.1f}x")
        theirs = {name: one["regions"][0] | one for name, one in plain.items()}
        gap = max(abs(f[name] - theirs[f["file"]][name]) for f in ours["feet"] for name in ("median_c", "iqr_c", "tci"))
        print(f"Median, IQR and TCI of {len(ours['feet'])} feet agree within {gap:.5f} °C")
        print(f"All models and left against right: {timed([*OURS, 'thermal', *study, '--json'])[0]:.2f} s")
        accuracy(Study(Path(scratch, "0")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
