"""The measurements in a radiometric FLIR JPEG, laid out as in ExifTool's table of FLIR tags.

`flyr` turns them into temperatures. Its own parser knows only one byte order for each part of the file.
"""

import io
import struct
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import flyr
import numpy as np
from PIL import Image, JpegImagePlugin

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.readers.thermal import common
from plantar_dash.readers.thermal.settings import KELVIN, Settings
from plantar_dash.readers.times import Start

_RAW_IMAGE = 1
_CAMERA_INFO = 32
_EXIF_TIME = 306
_UNSET_CLOCK_YEAR = 2000
# Each constant's name in `flyr`, with its type and its place in the camera's record.
_CALIBRATION = {
    "planck_r1": ("f", 0x58),
    "planck_b": ("f", 0x5C),
    "planck_f": ("f", 0x60),
    "atmospheric_trans_alpha1": ("f", 0x70),
    "atmospheric_trans_alpha2": ("f", 0x74),
    "atmospheric_trans_beta1": ("f", 0x78),
    "atmospheric_trans_beta2": ("f", 0x7C),
    "atmospheric_trans_x": ("f", 0x80),
    "planck_o": ("i", 0x308),
    "planck_r2": ("f", 0x30C),
}
_NO_CALIBRATION = "This FLIR image's calibration gives no temperatures. Export them as CSV from FLIR Tools."


@dataclass(frozen=True, eq=False)
class Exposure:
    """`counts` are the sensor's, in the byte order that FLIR usually writes."""

    counts: Ints
    is_png: bool
    calibration: dict[str, float]
    settings: Settings
    taken: Start

    @property
    def ordered_counts(self) -> Ints:
        """Nothing states a PNG's byte order. In the wrong one, neighbouring pixels leap apart."""
        if not self.is_png:
            return self.counts
        return min(self.counts, self.counts.byteswap(), key=_roughness)


def _roughness(counts: Ints) -> float:
    return float(np.abs(np.diff(counts.astype(float))).mean())


def _records(block: bytes) -> dict[int, bytes]:
    (version,) = struct.unpack_from(">I", block, 20)
    order = ">" if version < 2**16 else "<"
    directory, count = struct.unpack_from(f"{order}II", block, 24)
    records = {}
    for kind, start, length in struct.iter_unpack(f"{order}H10xII12x", block[directory : directory + 32 * count]):
        records[kind] = memoryview(block)[start : start + length]
    return {kind: bytes(records[kind]) for kind in (_RAW_IMAGE, _CAMERA_INFO)}


def _order_of(record: bytes) -> str:
    """A record opens with the number 2, in its own byte order."""
    return ">" if record.startswith(b"\0\2") else "<"


def _counts(record: bytes) -> tuple[Ints, bool]:
    """And whether they were stored as a PNG."""
    order = _order_of(record)
    columns, rows = struct.unpack_from(f"{order}HH", record, 2)
    common.check_size(rows, columns)
    if min(rows, columns) < 2:
        raise ValueError("no image")
    pixels = record[32:]
    if not pixels.startswith(b"\x89PNG"):
        return np.frombuffer(pixels, f"{order}u2", rows * columns).reshape(rows, columns), False
    with Image.open(io.BytesIO(pixels), formats=["PNG"]) as png:
        if png.size != (columns, rows) or not png.mode.startswith("I"):
            raise ValueError("not the stated image")
        return np.asarray(png).astype(np.uint16).byteswap(), True


def _settings(record: bytes) -> Settings:
    numbers = struct.unpack_from(f"{_order_of(record)}6f4xf", record, 0x20)
    emissivity, distance_m, reflected_k, air_k, window_k, window_transmission, humidity = numbers
    return Settings(
        emissivity=emissivity,
        distance_m=distance_m,
        reflected_c=reflected_k - KELVIN,
        air_c=air_k - KELVIN,
        window_c=window_k - KELVIN,
        window_transmission=window_transmission,
        humidity=humidity,
    )


def _taken(exif_time: object) -> Start:
    with suppress(ValueError):
        taken = datetime.strptime(str(exif_time), "%Y:%m:%d %H:%M:%S")
        if taken.year > _UNSET_CLOCK_YEAR:
            return Start(taken.date().isoformat(), taken.time().isoformat())
    return Start()


def _unpacked(data: bytes) -> Exposure:
    with JpegImagePlugin.JpegImageFile(io.BytesIO(data)) as jpeg:
        segments = [segment for name, segment in jpeg.applist if name == "APP1" and segment.startswith(b"FLIR\0")]
        taken = _taken(jpeg.getexif().get(_EXIF_TIME))
    # A segment's seventh byte is its number, and the eighth that of the last.
    numbered = {segment[6]: segment[8:] for segment in segments}
    records = _records(b"".join(numbered[number] for number in range(segments[0][7] + 1)))
    camera = records[_CAMERA_INFO]
    calibration = {
        name: struct.unpack_from(_order_of(camera) + kind, camera, place)[0]
        for name, (kind, place) in _CALIBRATION.items()
    }
    counts, is_png = _counts(records[_RAW_IMAGE])
    return Exposure(counts, is_png, calibration, _settings(camera), taken)


def unpack(data: bytes) -> Exposure:
    try:
        return _unpacked(data)
    except (OSError, SyntaxError, ValueError, LookupError, struct.error):
        raise Refused(
            "The temperatures in this FLIR image cannot be read: it is damaged, or was saved without them. Copy it "
            "from the camera again, or export the temperatures as CSV."
        ) from None


def celsius(counts: Ints, calibration: dict[str, float], settings: Settings) -> Floats:
    # The library passes the radiation through the air twice, as if a window stood halfway, and FLIR Tools once.
    distance_m = settings.distance_m / 2 if settings.window_transmission == 1 else settings.distance_m
    parameters = {
        "emissivity": settings.emissivity,
        "object_distance": distance_m,
        "reflected_apparent_temperature": round(settings.reflected_c + KELVIN, 2),
        "atmospheric_temperature": round(settings.air_c + KELVIN, 2),
        "ir_window_temperature": round(settings.window_c + KELVIN, 2),
        "ir_window_transmission": settings.window_transmission,
        "relative_humidity": settings.humidity,
    }
    try:
        with np.errstate(all="ignore"):
            image = np.asarray(flyr.FlyrThermogram(counts, calibration | parameters).celsius, dtype=float)
    except (ArithmeticError, ValueError):
        raise Refused(_NO_CALIBRATION) from None
    lost = ~np.isfinite(image)
    if lost.mean() > 0.5:
        raise Refused(_NO_CALIBRATION)
    # The calibration has no answer below the camera's range, as in a clear sky.
    image[lost] = image[~lost].min()
    return image
