"""What a file holds, without a study."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NotRequired, TypedDict

import numpy as np

from plantar_dash.model.arrays import Floats, count_per_column, per_row
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix
from plantar_dash.model.recording import Activity, Kind, Recording, Side, Signal, SwayTrial
from plantar_dash.numerics.parts import detect_activity
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items


class MatrixFacts(TypedDict):
    """Frames, rows and columns count from 0, in the file's order."""

    rows: int
    columns: int
    max_at: list[int]
    mean_loaded: float
    cells_loaded: int
    fullest_frame: int
    fullest_frame_total: float
    fullest_frame_cop: list[float]


class PointFacts(TypedDict):
    """The mean is along the file's own axes."""

    name: str
    missing: int
    mean: list[float] | None


class RecordingFacts(TypedDict):
    kind: Kind
    participant: str
    session: str
    side: Side | None
    date: str | None
    activity: Activity | None
    unit: str | None
    samples: int
    channels: int
    duration_s: float
    missing: int
    min: float
    max: float
    total: float
    first_sensor_total: float
    first_frame_total: float
    matrix: NotRequired[MatrixFacts]
    points: NotRequired[list[PointFacts]]


class FileFacts(TypedDict):
    """The JSON of the command `inspect`."""

    format: str
    recordings: list[RecordingFacts]
    participants: list[dict[str, object]]
    trials: NotRequired[int]
    notes: list[str]


def _plain(number: float | np.floating) -> float:
    """Twelve digits hide the rounding of a change of unit or of summing."""
    return float(f"{number:.12g}")


def _row_totals(values: Floats) -> Floats:
    return per_row(partial(np.nansum, axis=1, dtype=float), values)


def _matrix_facts(matrix: Matrix, values: Floats) -> MatrixFacts:
    places = np.column_stack(matrix.row_and_column())
    sums = _row_totals(values)
    frame = int(per_row(lambda block: np.nan_to_num(block).max(axis=1), values).argmax())
    channel = int(np.nan_to_num(values[frame]).argmax())
    loaded_frames = count_per_column(lambda block: np.abs(block) > 0, values)
    fullest = int(sums.argmax())
    return {
        "rows": matrix.rows,
        "columns": matrix.columns,
        "max_at": [frame, *places[channel].tolist()],
        "mean_loaded": _plain(sums.sum() / loaded_frames.sum()),
        "cells_loaded": int(np.count_nonzero(loaded_frames)),
        "fullest_frame": fullest,
        "fullest_frame_total": _plain(sums[fullest]),
        "fullest_frame_cop": [
            _plain(value) for value in np.nan_to_num(values[fullest]) @ places / (sums[fullest] or 1)
        ],
    }


def _point_facts(trial: SwayTrial, names: tuple[str, ...]) -> list[PointFacts]:
    tracks = np.split(trial.positions_cm, len(names), axis=1)
    facts: list[PointFacts] = []
    for name, track in zip(names, tracks, strict=True):
        seen = track[~np.isnan(track[:, 0])]
        mean = [*map(_plain, seen.mean(axis=0))] if len(seen) else None
        facts.append({"name": name, "missing": len(track) - len(seen), "mean": mean})
    return facts


def _facts(recording: Recording) -> RecordingFacts:
    samples = recording.samples
    label = recording.label
    values = samples.as_array()
    facts: RecordingFacts = {
        "kind": recording.kind,
        "participant": label.participant,
        "session": label.session,
        "side": label.side,
        "date": label.date,
        "activity": detect_activity(samples) if isinstance(samples, Signal) else None,
        "unit": recording.unit,
        "samples": len(values),
        "channels": values.shape[1],
        "duration_s": round(float(samples.row_axis()[-1]), 6),
        "missing": int(count_per_column(np.isnan, values).sum()),
        "min": _plain(np.nanmin(values)),
        "max": _plain(np.nanmax(values)),
        "total": _plain(_row_totals(values).sum()),
        "first_sensor_total": _plain(np.nansum(values[:, 0])),
        "first_frame_total": _plain(np.nansum(values[0])),
    }
    if recording.layout.matrix:
        facts["matrix"] = _matrix_facts(recording.layout.matrix, values)
    if isinstance(samples, SwayTrial):
        facts["points"] = _point_facts(samples, recording.layout.points)
    return facts


def inspect_file(path: Path, answers: Mapping[str, str]) -> FileFacts:
    """An archive may stand for the one file in it."""
    with ExitStack() as open_archives:
        loads = [(item.path, item.load) for item in list_items([(path.as_posix(), path)], open_archives) if item.load]
        if len(loads) != 1:
            raise Refused(f"This holds {len(loads)} files to read, not one. Inspect them one by one, or import it.")
        name, load = loads[0]
        file_format, contents = read_file(name, load(), answers, as_filed=True)
    facts: FileFacts = {
        "format": file_format,
        "recordings": [_facts(recording) for recording in contents.recordings],
        "participants": [vars(person) for person in contents.participants],
        "notes": list(contents.notes),
    }
    if contents.trials:
        facts["trials"] = len(contents.trials)
    return facts
