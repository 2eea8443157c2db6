"""Times files to profiles at the paper's size, beside the plain script, on a freshly seeded cohort.

    python3 run.py python benchmarks/files_to_profiles.py [SEED]

Both sides are timed as whole commands, start-up included, after one untimed run on a tiny cohort.
"""

import json
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from plantar_dash.demo.files import write_cohort

OURS = [sys.executable, "-m", "plantar_dash"]
PLAIN = [sys.executable, "-m", "uv", "run", "--quiet", str(Path(__file__).with_name("plain_script.py"))]
REPEATS = 5


def timed(*commands: list[Any]) -> tuple[float, Any]:
    """Seconds for all the commands, and the last one's JSON."""
    start = time.perf_counter()
    outputs = [subprocess.run(command, check=True, capture_output=True).stdout for command in commands]
    return time.perf_counter() - start, json.loads(outputs[-1])


def ours(files: Path, preset: str) -> tuple[float, Any]:
    with tempfile.TemporaryDirectory() as study:
        return timed(
            [*OURS, "import", files, "--study", study],
            [*OURS, "profiles", "--study", study, "--preset", preset, "--json"],
        )


def main(seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tiny, files = Path(scratch, "tiny"), Path(scratch, "files")
        write_cohort(tiny, 1, 1, seed)
        write_cohort(files, seed=seed)
        ours(tiny, "standard")
        timed([*PLAIN, tiny])
        plain_s, plain = timed([*PLAIN, files])
        print(f"Seed {seed}, {len(plain)} feet of 95 minutes at 1 Hz\nPlain script: {plain_s:.1f} s")
        for preset in ("standard", "published"):
            runs = [ours(files, preset) for _ in range(REPEATS)]
            seconds, feet = statistics.median(run[0] for run in runs), runs[0][1]["feet"]
            print(f"Plantar Dash, {preset} preset: {seconds:.2f} s (median of {REPEATS}), {plain_s / seconds:.1f}x")
        clusters, rpp = zip(*(plain[foot["file"]] for foot in feet), strict=True)
        gap = np.abs(np.array(rpp) - [foot["mean_rpp"] for foot in feet]).max()
        agreement = adjusted_rand_score(clusters, [foot["cluster"] for foot in feet])
        print(f"Published preset against the script: mean RPP within {gap:.4f}, adjusted Rand {agreement:.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else secrets.randbelow(10**6))
