"""The fastest peer for measures: pedar exports to a table, scripted from pyarrow and NumPy.

It takes one layout of file on trust, and every contact but the first and the last for a mid-gait step.
"""

from concurrent.futures import Executor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from scipy.special import stdtrit

from plantar_dash.model.pedar import areas_cm2
from tests.analyses.offloading.strides import SENSORS

MEASURES = ("peak_kpa", "pti_kpa_s", "peak_force_n", "fti_n_s", "contact_area_cm2")
_HEAD_LINES = 6
_COLUMNS = [str(number) for number in range(199)]
_AREAS_CM2 = areas_cm2()["y"]


def read(path: Path) -> np.ndarray:
    """Time and the sensors, by frames."""
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(column_names=_COLUMNS, skip_rows=_HEAD_LINES, use_threads=False, block_size=1 << 26),
        pyarrow.csv.ParseOptions(delimiter="\t"),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(_COLUMNS, pa.float64())),
    )
    return np.array([column.to_numpy() for column in table.columns])


def foot_rows(kpa: np.ndarray, frame_s: float) -> list[dict[str, object]]:
    total = kpa.sum(axis=0)
    edges = np.flatnonzero(np.diff(total > 0.1 * np.percentile(total, 95), prepend=False, append=False))
    contacts = edges.reshape(-1, 2)
    limits = contacts[np.diff(contacts)[:, 0] * frame_s >= 0.2][1:-1].ravel()
    steps = len(limits) // 2
    rows = []
    for region, numbers in SENSORS.items():
        sensors = np.array(numbers) - 1
        own = kpa[sensors]
        per_frame = np.array([own.max(axis=0), 0.1 * _AREAS_CM2[sensors] @ own, _AREAS_CM2[sensors] @ (own > 0)])
        peak_kpa, peak_n, area_cm2 = np.maximum.reduceat(per_frame, limits, axis=1)[:, ::2]
        pti, fti = frame_s * np.add.reduceat(per_frame[:2], limits, axis=1)[:, ::2]
        per_step = np.array([peak_kpa, pti, peak_n, fti, area_cm2])
        margins = stdtrit(steps - 1, 0.975) * per_step.std(axis=1, ddof=1) / np.sqrt(steps)
        row: dict[str, object] = {"region": region, "steps": steps}
        for name, mean, margin in zip(MEASURES, per_step.mean(axis=1).tolist(), margins.tolist(), strict=True):
            row |= {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
        rows.append(row)
    return rows


def walk_rows(path: Path) -> list[dict[str, object]]:
    values = read(path)
    frame_s = float(np.median(np.diff(values[0])))
    feet = {"left": values[1:100], "right": values[100:]}
    whose = dict(zip(("participant", "session"), path.stem.split("_"), strict=True))
    return [whose | {"side": side} | row for side, kpa in feet.items() for row in foot_rows(kpa, frame_s)]


def measures(folder: Path, pool: Executor) -> pa.Table:
    by_walk = pool.map(walk_rows, sorted(folder.glob("*.asc")), chunksize=8)
    return pa.Table.from_pylist([row for rows in by_walk for row in rows])
