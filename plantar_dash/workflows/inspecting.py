"""What a file holds, without a study."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Recording
from plantar_dash.readers import read_file
from plantar_dash.readers.batch import list_items
from plantar_dash.workflows.importing import describe


def _facts(recording: Recording) -> dict[str, Any]:
    entry, label, values = describe(recording, ""), recording.label, recording.signal.values
    return {
        "kind": "pressure",
        **{name: getattr(label, name) for name in ("participant", "session", "side", "date")},
        "activity": entry.set.activity,
        "unit": recording.unit,
        "samples": entry.samples,
        "channels": values.shape[1],
        "duration_s": round(entry.duration_s, 6),
        "missing": int(np.isnan(values).sum()),
        # Twelve digits hide the rounding of a change of unit or of summing.
        "max": float(f"{np.nanmax(values):.12g}"),
        "total": float(f"{np.nansum(values, dtype=float):.12g}"),
    }


def inspect_file(path: Path, answers: Mapping[str, str]) -> dict[str, Any]:
    """An archive may stand for the one file in it."""
    with ExitStack() as open_archives:
        loads = [(item.path, item.load) for item in list_items([(path.as_posix(), path)], open_archives) if item.load]
        if len(loads) != 1:
            raise Refused(f"This holds {len(loads)} files to read, not one. Inspect them one by one, or import it.")
        file_format, contents = read_file(loads[0][0], loads[0][1](), answers)
    return {
        "format": file_format,
        "recordings": [_facts(recording) for recording in contents.recordings],
        "participants": [vars(person) for person in contents.participants],
        "notes": list(contents.notes),
    }
