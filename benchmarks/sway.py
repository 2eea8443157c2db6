"""Times DTW and DBA beside dtaidistance and tslearn, measures memory, and times whole clusterings.

    uv run --with dtaidistance --with tslearn python benchmarks/sway.py DATA_FOLDER [matrix dba memory clustering]

The folder is the one that the tests read. The peers use a squared cost and count a diagonal step once, so their
answers differ from ours, but they fill the same cells. Contestants take turns, and each keeps its best time.
"""

import os
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.signal import butter, resample_poly, sosfiltfilt

from plantar_dash.analyses.sway.method import dba, dtw
from plantar_dash.analyses.sway.method.clustering import cluster
from plantar_dash.analyses.sway.method.estimate import estimate_s
from plantar_dash.model.arrays import Floats
from plantar_dash.model.machine import THREADS

KS = (3, 4, 5)
ROUNDS = 5


def smooth_noise(*shape: int) -> Floats:
    """Slots without clusters, where labels are slowest to settle."""
    generator = np.random.default_rng(0)
    noise = sosfiltfilt(butter(2, 0.04, output="sos"), generator.normal(size=shape), axis=1, padtype="even")
    return np.ascontiguousarray(noise * generator.lognormal(0, 0.4, (shape[0], 1, 1)))


def cop_slots(data: Path) -> Floats:
    """Slots of 5 s at 30 Hz."""
    files = sorted((data / "sway/bds-cop").glob("BDS0*.csv"))
    trials = np.array([np.loadtxt(file, delimiter=";", skiprows=1, usecols=(1, 2)) for file in files])
    return resample_poly(trials - trials.mean(axis=1, keepdims=True), 3, 10, axis=1).reshape(-1, 150, 2)


def race(title: str, ours: Callable[[], object], peers: dict[str, Callable[[], object]], turns: int) -> None:
    times = np.array([[timeit.timeit(run, number=1) for run in (ours, *peers.values())] for _ in range(turns)])
    our_s, *peer_times_s = times.min(axis=0)
    print(f"{title}: {our_s:.3f} s")
    for name, peer_s in zip(peers, peer_times_s, strict=True):
        print(f"  {name}: {peer_s:.3f} s, {peer_s / our_s:.1f} times as long")


def time_matrix() -> None:
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    # Importing dtw_cc_omp fails unless the threaded C code is there.
    from dtaidistance import dtw_cc_omp, dtw_ndim  # noqa: F401

    slots = smooth_noise(186, 300, 33)
    peer = partial(dtw_ndim.distance_matrix, slots, use_c=True, parallel=True)
    title = f"Matrix of {slots.shape} on {THREADS} threads"
    race(title, partial(dtw.distance_matrix, slots), {"dtaidistance": peer}, turns=2)


def time_dba() -> None:
    from dtaidistance.dtw_barycenter import dba_loop
    from tslearn.barycenters import dtw_barycenter_averaging

    averages = {
        "dtaidistance": lambda series: dba_loop(series, series[0].copy(), max_it=ROUNDS, thr=None, use_c=True),
        "tslearn": lambda series: dtw_barycenter_averaging(series, init_barycenter=series[0], max_iter=ROUNDS, tol=0),
    }
    members = smooth_noise(31, 300, 33)
    columns = members.transpose(2, 0, 1).copy()
    peers = {}
    for name, average in averages.items():
        peers[f"{name}, a path per variable"] = lambda average=average: [average(column) for column in columns]
        peers[f"{name}, one path for all variables (less work)"] = partial(average, members)
    ours = partial(dba.average, members, members[0], ROUNDS, tolerance_sd=-1)
    race(f"{ROUNDS} rounds of DBA on {members.shape}, one thread", ours, peers, turns=2)


def measure_memory() -> None:
    """The kernels allocate nothing themselves, so NumPy's traced memory is all there is."""
    for count in (186, 1860):
        slots = smooth_noise(count, 60, 33)
        dtw.distance_matrix(slots[:2])
        tracemalloc.start()
        matrix = dtw.distance_matrix(slots)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"Peak memory beyond the matrix of {slots.shape}: {(peak_bytes - matrix.nbytes) / 1e6:.1f} MB")


def time_clustering() -> None:
    for slots in (smooth_noise(186, 150, 33), cop_slots(Path(sys.argv[1]))):
        dtw.distance_matrix(slots[:2])
        began = time.perf_counter()
        matrix = dtw.distance_matrix(slots)
        guess_s = estimate_s(*slots.shape, [], KS, matrix_known=False)
        print(f"{slots.shape}: matrix {time.perf_counter() - began:.2f} s, estimated {guess_s:.2f} s")
        for method in ("pam", "dba"):
            took_s = timeit.timeit(partial(cluster, slots, matrix, method, KS, 0), number=1)
            guess_s = estimate_s(*slots.shape, [method], KS, matrix_known=True)
            print(f"  {method} for K = {KS}: {took_s:.2f} s, estimated {guess_s:.2f} s")


if __name__ == "__main__":
    parts = {"matrix": time_matrix, "dba": time_dba, "memory": measure_memory, "clustering": time_clustering}
    for part in sys.argv[2:] or parts:
        parts[part]()
