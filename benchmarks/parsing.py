"""Times each text reader beside pandas reading the same numbers from a clean CSV.

    python3 run.py python benchmarks/parsing.py DATA_FOLDER

The folder is the one that the tests read. Both sides start from bytes in memory.
"""

import io
import re
import sys
import timeit
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.files import recording_text
from plantar_dash.readers import read_file

SAMPLES = (
    "insole/gaitpdb/plain/GaCo01_01.txt",
    "insole/pedar/pedar_example.asc",
    "insole/moticon/230927_102114.txt",
    "insole/fscan/SubjP01L.asf",
    "insole/xsensor/xsensor_data.csv",
    "insole/stappone/stappone_example.csv",
    "insole/loadsol/poids_par_zone.txt",
    "plate/pressure/emed_test.lst",
    "plate/pawlabeling/barefoot_4 - 11-3-2005 - Entire Plate Roll Off.zip",
)


def content(path: Path) -> bytes:
    if path.suffix != ".zip":
        return path.read_bytes()
    with zipfile.ZipFile(path) as packed:
        return packed.read(packed.namelist()[0])


def every_number_csv(data: bytes) -> bytes:
    """Every number in the file, as it is spelt there, 20 to a line: unused channels and summaries included."""
    numbers = re.findall(
        rb"-?\d+(?:\.\d+)?", data.replace(b",", b".") if b";" in data[:200] else data.replace(b"B,", b"0,")
    )
    return b"\n".join(b",".join(numbers[start : start + 20]) for start in range(0, len(numbers) - 19, 20))


def sensors_csv(data: bytes) -> bytes:
    """Time and sensor values only. A matrix is written a row to a line, since pandas is slow on very wide tables."""
    feet = read_file("", data)[1].recordings
    if matrix := feet[0].layout.matrix:
        values = np.concatenate([foot.signal.values.ravel() for foot in feet])
        table = values[: len(values) // matrix.columns * matrix.columns].reshape(-1, matrix.columns)
    else:
        rows = min(len(foot.signal.time_s) for foot in feet)
        table = np.column_stack([feet[0].signal.time_s[:rows], *(foot.signal.values[:rows] for foot in feet)])
    return pd.DataFrame(table).to_csv(index=False, float_format="%.6g").encode()


def pandas_read(clean: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(clean))


def main(folder: Path) -> None:
    foot = next(cohort(1, 0, rate_hz=20))[1][0]
    plain = recording_text(foot.time_s, foot.pressure_kpa)
    files = {"plain": plain.encode(), "plain, decimal commas": plain.replace(",", ";").replace(".", ",").encode()}
    files |= {read_file("", data := content(folder / path))[0]: data for path in SAMPLES}
    for name, data in files.items():
        baselines = [partial(pandas_read, clean) for clean in (every_number_csv(data), sensors_csv(data))]
        ours_s, every_s, sensors_s = (
            min(timeit.repeat(call, number=1, repeat=15)) for call in (partial(read_file, "", data), *baselines)
        )
        ratios = f"{every_s / ours_s:.2f}x pandas on every number, {sensors_s / ours_s:.2f}x on the sensors alone"
        print(f"{name:22} {len(data) / 1e6:5.1f} MB {1000 * ours_s:6.1f} ms  {ratios}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
