"""What a file holds, without a study."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix
from plantar_dash.model.recording import Recording, Signal, SwayTrial
from plantar_dash.numerics.episodes import detect_activity
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items


def _plain(number: Any) -> float:
    """Twelve digits hide the rounding of a change of unit or of summing."""
    return float(f"{number:.12g}")


def _matrix_facts(matrix: Matrix, values: Floats) -> dict[str, Any]:
    """Frames, rows and columns count from 0, in the file's order."""
    places, sums = np.column_stack(matrix.row_and_column()), values.sum(axis=1)
    frame, channel = divmod(int(values.argmax()), values.shape[1])
    fullest = int(sums.argmax())
    return {
        "rows": matrix.rows,
        "columns": matrix.columns,
        "max_at": [frame, *places[channel].tolist()],
        "mean_loaded": _plain(sums.sum() / np.count_nonzero(values)),
        "cells_loaded": int(values.any(axis=0).sum()),
        "fullest_frame": fullest,
        "fullest_frame_total": _plain(sums[fullest]),
        "fullest_frame_cop": [_plain(value) for value in values[fullest] @ places / (sums[fullest] or 1)],
    }


def _point_facts(recording: Recording) -> list[dict[str, Any]]:
    """Means are along the file's own axes."""
    names, facts = recording.layout.points, []
    for name, track in zip(
        names, np.split(recording.samples.require(SwayTrial).positions_cm, len(names), axis=1), strict=True
    ):
        seen = track[~np.isnan(track[:, 0])]
        mean = [*map(_plain, seen.mean(axis=0))] if len(seen) else None
        facts.append({"name": name, "missing": len(track) - len(seen), "mean": mean})
    return facts


def _facts(recording: Recording) -> dict[str, Any]:
    samples = recording.samples
    label = recording.label
    values = samples.as_array()
    return {
        "kind": recording.kind,
        **{name: getattr(label, name) for name in ("participant", "session", "side", "date")},
        "activity": detect_activity(samples) if isinstance(samples, Signal) else None,
        "unit": recording.unit,
        "samples": len(values),
        "channels": values.shape[1],
        "duration_s": round(float(samples.row_axis()[-1]), 6),
        "missing": int(np.isnan(values).sum()),
        "min": _plain(np.nanmin(values)),
        "max": _plain(np.nanmax(values)),
        "total": _plain(np.nansum(values)),
        "first_sensor_total": _plain(np.nansum(values[:, 0])),
        "first_frame_total": _plain(np.nansum(values[0])),
        **({"matrix": _matrix_facts(matrix, np.nan_to_num(values))} if (matrix := recording.layout.matrix) else {}),
        **({"points": _point_facts(recording)} if recording.kind == "sway" else {}),
    }


def inspect_file(path: Path, answers: Mapping[str, str]) -> dict[str, Any]:
    """An archive may stand for the one file in it."""
    with ExitStack() as open_archives:
        loads = [(item.path, item.load) for item in list_items([(path.as_posix(), path)], open_archives) if item.load]
        if len(loads) != 1:
            raise Refused(f"This holds {len(loads)} files to read, not one. Inspect them one by one, or import it.")
        file_format, contents = read_file(loads[0][0], loads[0][1](), answers, as_filed=True)
    return {
        "format": file_format,
        "recordings": [_facts(recording) for recording in contents.recordings],
        "participants": [vars(person) for person in contents.participants],
        **({"trials": len(contents.trials)} if contents.trials else {}),
        "notes": list(contents.notes),
    }
