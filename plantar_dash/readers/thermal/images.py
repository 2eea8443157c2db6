"""Image files: a radiometric FLIR JPEG, or the false-colour picture of a foot in the database."""

import io
import struct
from dataclasses import replace

import numpy as np

from plantar_dash.model.errors import NotNeeded, Refused
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.thermal import common

_JPEG, _PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
_OTHER_IMAGES = (b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_UNSET_CLOCK_YEAR = 2000
_DAMAGED = "The image is damaged or cut off. Copy it again."
_NO_TEMPERATURES = (
    "This image holds only colours and no temperatures: it is a photograph, or a thermogram saved without its "
    "measurements. Upload the FLIR camera's own radiometric JPEG, or export the temperatures as CSV."
)


def recognises(source: Source) -> bool:
    return source.data.startswith((_JPEG, _PNG, *_OTHER_IMAGES)) or source.data[4:12] == b"ftypheic"


def _radiometric(source: Source) -> Contents:
    import flyr

    try:
        thermogram = flyr.unpack(io.BytesIO(source.data))
        taken = thermogram.camera_metadata and thermogram.camera_metadata.date_time
        # The library passes the radiation through the air twice, as if a window stood halfway, and FLIR Tools once.
        if thermogram.metadata["ir_window_transmission"] == 1:
            thermogram = thermogram.adjust_metadata(object_distance=thermogram.metadata["object_distance"] / 2)
        with np.errstate(all="ignore"):
            image = np.asarray(thermogram.celsius, dtype=float)
    except Exception:  # The library fails in a different way for each damaged record.
        raise Refused(
            "The temperatures in this FLIR image cannot be read: it is damaged, or was saved without them. Copy it "
            "from the camera again, or export the temperatures as CSV."
        ) from None
    common.check_size(*image.shape)
    if (lost := ~np.isfinite(image)).mean() > 0.5:
        raise Refused("This FLIR image's calibration gives no temperatures. Export them as CSV from FLIR Tools.")
    # The calibration has no answer below the camera's range, as in a clear sky.
    image[lost] = image[~lost].min()
    date = taken.date().isoformat() if taken and taken.year > _UNSET_CLOCK_YEAR else None
    return common.contents(common.label_of(source.path, date), image)


def _picture(source: Source) -> Contents:
    from PIL import Image

    label = common.label_of(source.path)
    if label.trial:
        raise NotNeeded("An angiosome's picture adds nothing to its matrix and the foot's own picture.")
    try:
        columns, rows = struct.unpack_from(">II", source.data, 16)
        common.check_size(rows, columns)
        with Image.open(io.BytesIO(source.data), formats=["PNG"]) as opened:
            picture = np.asarray(opened.convert("RGB"), dtype=np.float32)
    except (OSError, SyntaxError, ValueError, struct.error):
        raise Refused(_DAMAGED) from None
    if picture[[0, 0, -1, -1], [0, -1, 0, -1]].any(axis=1).all():  # The database's feet are on black.
        raise Refused(_NO_TEMPERATURES)
    return common.contents(replace(label, trial="picture"), picture)


def read(source: Source) -> Contents:
    if source.data.startswith(_JPEG) and b"FLIR\0" in source.data and b"FFF\0" in source.data:
        return _radiometric(source)
    if source.data.startswith(_PNG) and common.is_database_name(source.path):
        return _picture(source)
    raise Refused(_NO_TEMPERATURES)
