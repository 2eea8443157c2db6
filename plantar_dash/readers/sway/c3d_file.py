"""C3D motion capture, in each of its six encodings."""

import io
import threading
import warnings
from dataclasses import dataclass

import c3d
import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.readers.headers import unit_spelling
from plantar_dash.readers.numbers import is_in_range
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway import markers
from plantar_dash.readers.vendors.common import damaged

# The library warns of every optional parameter that is absent, and the filters of warnings are shared by threads.
_QUIET = threading.Lock()


def recognises(source: Source) -> bool:
    start = source.first_bytes
    return start[1:2] == b"\x50" and 0 < start[0] < 32 and b"\0\0" in start[:512]


def _texts(reader: c3d.Reader, *parameters: str) -> list[str]:
    found = filter(None, map(reader.get, parameters))
    return [str(text) for parameter in found for text in np.ravel(parameter.string_array)]


@dataclass(frozen=True)
class _Capture:
    """`frames` is frames by points by x, y, z and the residual, which is negative where a point was not seen."""

    frames: Floats
    labels: list[str]
    unit: str
    rate_hz: float
    promised_frames: int


def _parse(data: bytes) -> _Capture:
    reader = c3d.Reader(io.BytesIO(data))
    frames = np.array([points[:, :4].copy() for _, points, _ in reader.read_frames()], dtype=float)
    units = "".join(_texts(reader, "POINT:UNITS")).strip("\0")
    promised_frames = int(reader.frame_count)
    # The library takes the count of frames for the last one's number, which is one too many where they start at 0.
    if reader.first_frame == 0 and reader.last_frame == int(reader.header.last_frame) + 1:
        promised_frames -= 1
    return _Capture(
        frames=frames[:promised_frames],
        labels=_texts(reader, "POINT:LABELS", "POINT:LABELS2"),
        unit=unit_spelling(units),
        rate_hz=float(reader.point_rate),
        promised_frames=promised_frames,
    )


def read(source: Source) -> Contents:
    try:
        with _QUIET, warnings.catch_warnings(action="ignore"):
            capture = _parse(source.data)
    except Exception:  # The library checks little, so damage can surface as any error.
        raise damaged("This C3D file cannot be read.") from None
    frames = capture.frames
    rate_hz = capture.rate_hz
    promised = capture.promised_frames
    if len(frames) < max(promised, 2) or not 0 < rate_hz < 1e5:
        raise damaged(f"This C3D file holds {len(frames):,} of its {promised:,} frames, at {rate_hz:g} Hz.")
    if not frames.shape[1]:
        raise Refused("This C3D file has no markers. Export the force plate's centre of pressure as a table instead.")
    positions = np.where(frames[..., 3:] < 0, np.nan, frames[..., :3])
    if not is_in_range(positions.ravel()):
        raise damaged("This C3D file holds impossible positions.")
    names = (capture.labels + [""] * frames.shape[1])[: frames.shape[1]]
    return markers.read(source, np.arange(len(frames)) / rate_hz, positions, names, capture.unit)
