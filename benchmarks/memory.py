"""The peak memory of importing, measuring, showing and analysing one long recording, each in a process of its own.

python3 run.py python -m benchmarks.memory [--megabytes 699] [tekscan] [pedar] [walk] [stand]

A table of eight sensors ends at the limit of lines, if that comes before the megabytes.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path

import numpy as np

from plantar_dash.readers.limits import MAX_SAMPLES

STRIDE_FRAMES = 100
STRIDES = 7
RATE_HZ = 100


def walk_kpa(along: np.ndarray) -> np.ndarray:
    """Some strides, as frames by sensors, with the load rolling from heel to toe. `along` runs from 0 to 1."""
    share = np.arange(STRIDES * STRIDE_FRAMES)[:, None] % STRIDE_FRAMES / (0.6 * STRIDE_FRAMES)
    load = 250 * np.sin(np.pi * share.clip(max=1)) ** 0.5 * np.exp(-(((along - share) / 0.25) ** 2))
    load *= np.random.default_rng(0).uniform(0.9, 1.1, load.shape)
    return np.where(load > 15, load, 0)


def tekscan() -> Iterator[str]:
    row, column = np.mgrid[:60, :21]
    on_sensor = ((row - 29.5) / 31) ** 2 + ((column - 10) / 10) ** 2 < 1
    frames = []
    for frame in walk_kpa(1 - row.ravel() / 59).astype(int):
        cells = np.where(on_sensor, frame.reshape(60, 21).astype(str), "B")
        frames.append("\n".join(map(",".join, cells.tolist())))
    yield (
        "DATA_TYPE MOVIE\nSENSOR_TYPE FSCAN\nROWS 60\nCOLS 21\nROW_SPACING 5.08 mm\nCOL_SPACING 5.08 mm\n"
        f"SECONDS_PER_FRAME {1 / RATE_HZ}\nUNITS KPa\nASCII_DATA @@\n"
    )
    yield from (f"\nFrame {number + 1}\n{frames[number % len(frames)]}\n" for number in count())


def timed_rows(values: np.ndarray) -> Iterator[str]:
    rows = ["\t".join(f"{value:.3f}" for value in row) for row in values.tolist()]
    return (f"{number / RATE_HZ:.2f}\t{rows[number % len(rows)]}\n" for number in count())


def pedar() -> Iterator[str]:
    sensors = "\t".join(map(str, range(1, 100)))
    yield (
        f"sensor type: vw\npressure values in kPa\nleft insole: {sensors}\nright insole: {sensors}\n"
        f"time[secs]\t{sensors}\t{sensors}\n"
    )
    left = walk_kpa(np.linspace(0, 1, 99))
    yield from timed_rows(np.hstack([left, np.roll(left, STRIDE_FRAMES // 2, axis=0)]))


def plain(values_kpa: np.ndarray) -> Iterator[str]:
    regions = ["D1", "MTB1", "MTB2", "MTB3", "MTB4", "MTB5", "Lateral", "Heel"]
    yield "\t".join(["time [s]", *(f"{region} [kPa]" for region in regions)]) + "\n"
    yield from islice(timed_rows(values_kpa), MAX_SAMPLES)


def walk() -> Iterator[str]:
    return plain(walk_kpa(np.array([0.9, 0.75, 0.75, 0.72, 0.7, 0.68, 0.4, 0.1])))


def stand() -> Iterator[str]:
    """One unbroken stand, which is the most that is ever smoothed at once."""
    return plain(np.random.default_rng(0).normal(np.linspace(30, 90, 8), 2, (50_000, 8)))


EXPORTS = {"tekscan": (tekscan, "@@\n"), "pedar": (pedar, ""), "walk": (walk, ""), "stand": (stand, "")}


def write_export(kind: str, file: Path, size_bytes: int) -> None:
    texts, ending = EXPORTS[kind]
    with file.open("w", encoding="ascii") as stream:
        for text in texts():
            size_bytes -= stream.write(text)
            if size_bytes <= 0:
                break
        stream.write(ending)


def importing(folder: Path) -> None:
    from plantar_dash.pipeline.importing import import_files
    from plantar_dash.pipeline.opening import open_study

    (outcome,) = import_files(open_study(folder / "study", create=True), [("P01_left.txt", folder / "export")])
    assert outcome.status == "imported", outcome.reason


def measuring(folder: Path) -> None:
    from plantar_dash.analyses.measures.measuring import measure_feet
    from plantar_dash.pipeline.feet import feet_of
    from plantar_dash.pipeline.opening import open_study
    from plantar_dash.study import recordings

    study = open_study(folder / "study")
    measured, left_out = measure_feet(study, feet_of(recordings.entries(study, None)))
    assert measured, left_out


def showing(folder: Path) -> None:
    """What the pages of a foot compute: its roll-over, and its traces and features after preprocessing."""
    from plantar_dash.analyses.measures.rolling import roll_over
    from plantar_dash.analyses.profiles.method.features import foot_features
    from plantar_dash.numerics.presets import Preprocessing
    from plantar_dash.pipeline.feet import feet_of
    from plantar_dash.pipeline.opening import open_study
    from plantar_dash.pipeline.preprocessing import prepare
    from plantar_dash.present.traces import traces_around_foot
    from plantar_dash.study import recordings

    study = open_study(folder / "study")
    foot = feet_of(recordings.entries(study, None))[0]
    entry = foot.entries[0]
    roll_over(study, foot)
    prepared = prepare(study, entry, Preprocessing())
    foot_features(prepared)
    traces_around_foot(prepared, recordings.layout(study, entry.layout_key), entry)


def analysing(folder: Path) -> None:
    """Marking a sensor as faulty, and then the lines of gait and the choice of sensors, where they apply."""
    from plantar_dash.analyses.gait.finding import steps_of
    from plantar_dash.analyses.sensors.method.placement import place
    from plantar_dash.analyses.sensors.method.reduction import reduce
    from plantar_dash.pipeline.correcting import correct_recording
    from plantar_dash.pipeline.opening import open_study
    from plantar_dash.study import recordings

    study = open_study(folder / "study")
    correct_recording(study, 1, {"faulty": (1,)})
    entry = next(entry for entry in recordings.entries(study, None) if entry.id == 1)
    layout = recordings.layout(study, entry.layout_key)
    signal = recordings.signal(study, entry.id)
    if entry.set.activity == "walking":
        steps_of(entry, signal, layout)
    if layout.is_dense:
        reduce([signal], place(signal, layout, entry.label.side), entry.marks.faulty, walking=True)


def peak_mb_and_cpu_s(step: Callable[[Path], None], folder: Path) -> tuple[float, float]:
    step(folder)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6, time.process_time()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["tekscan"], help=f"any of {', '.join(EXPORTS)}")
    parser.add_argument("--megabytes", type=int, default=699)
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            write_export(kind, folder / "export", arguments.megabytes * 10**6)
            file_mb = (folder / "export").stat().st_size / 1e6
            for step in (importing, measuring, showing, analysing):
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                    peak_mb, cpu_s = process.submit(peak_mb_and_cpu_s, step, folder).result()
                samples_mb = sum(file.stat().st_size for file in folder.glob("study/signals/*")) / 1e6
                print(
                    f"{kind}, {file_mb:,.0f} MB, {step.__name__}: peak {peak_mb:,.0f} MB, which is "
                    f"{peak_mb - samples_mb:+,.0f} MB on its {samples_mb:,.0f} MB of samples; {cpu_s:.0f} CPU-seconds",
                    flush=True,
                )


if __name__ == "__main__":
    main()
