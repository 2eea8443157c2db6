"""Scores the best eight sensors beside SciPy's pivoted QR, and times the analysis and its sliders.

    python3 run.py python benchmarks/sensors.py DATA_FOLDER

The folder is the one that the tests read. A slider's time is the server's: loading the result, drawing and encoding.
"""

import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from plotly.io.json import to_json_plotly
from scipy.linalg import qr

from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import ReductionView
from plantar_dash.analyses.sensors.finding import KIND, SensorRequest, Sensors, pools
from plantar_dash.model.arrays import Floats
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import recordings, results
from plantar_dash.study.store import Study
from plantar_dash.web.app import render_page

FILES = (
    "pedar/pedar_example.asc",
    "fscan/SubjP01L.asf",
    "fscan/SubjP01R.asf",
    "moticon/230927_102114.txt",
    "xsensor/xsensor_data.csv",
)


def pivoted_qr_r2(values: Floats) -> float:
    first, second = np.split(values.astype(float), [len(values) // 2])
    first, second = first - first.mean(axis=0), second - first.mean(axis=0)
    chosen = qr(first, mode="r", pivoting=True)[1][:8]
    errors = second - second[:, chosen] @ np.linalg.lstsq(first[:, chosen], first)[0]
    return float(1 - np.sum(errors**2) / np.sum((second - second.mean(axis=0)) ** 2))


def least_ms(work: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=5))


def analyse_afresh(study: Study, request: SensorRequest) -> None:
    results.delete(study, running.run(study, SENSORS, request))


def page(study: Study, path: str, search: str) -> str:
    return str(to_json_plotly(render_page(study, path, search)))


def main(data: Path, folder: Path) -> None:
    study = Study(folder, create=True)
    import_files(study, files_under([data / "insole" / name for name in FILES]))
    print("| Recording | Sensors (varying) | Best 8 | Pivoted QR | Tree's 8 | Standard 8 | Analysis | Slider | Page |")
    for entry in (entry for pool in pools(study).values() for entry in pool.entries):
        request = SensorRequest(recordings=(entry.id,))
        analysis_ms = least_ms(partial(analyse_afresh, study, request))
        view = ReductionView(results.load(study, KIND, running.run(study, SENSORS, request), Sensors).insoles[0], {})
        values = recordings.signal(study, entry.id).values
        best, tree, standard = (one.r2 for one in view.sets.values())
        # The whole page is an upper bound for the parts that a slider draws again.
        slider_ms = least_ms(partial(page, study, "/sensors/groups", "threshold=0.02"))
        size_kb = max(len(page(study, path, "threshold=0.02")) for path in ("/sensors", "/sensors/groups")) / 1000
        print(
            f"| {entry.set.device}, {entry.label.side} | {values.shape[1]} ({len(view.reduction.channels)}) "
            f"| {best:.4f} | {pivoted_qr_r2(values):.4f} | {tree:.3f} | {standard:.3f} "
            f"| {analysis_ms:.0f} ms | {slider_ms:.0f} ms | {size_kb:.0f} kB |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch) / "study")
