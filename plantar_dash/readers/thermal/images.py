"""Image files: a radiometric FLIR JPEG, or the false-colour picture of a foot in the database."""

import io
import struct

import numpy as np
from PIL import Image

from plantar_dash.model.errors import NotNeeded, Refused
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.thermal import common, flir, settings

_JPEG = b"\xff\xd8\xff"
_PNG = b"\x89PNG\r\n\x1a\n"
_OTHER_IMAGES = (b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*")
_DAMAGED = "The image is damaged or cut off. Copy it again."
_NO_TEMPERATURES = (
    "This image holds only colours and no temperatures: it is a photograph, or a thermogram saved without its "
    "measurements. Upload the FLIR camera's own radiometric JPEG, or export the temperatures as CSV."
)


def recognises(source: Source) -> bool:
    return source.first_bytes.startswith((_JPEG, _PNG, *_OTHER_IMAGES)) or source.first_bytes[4:12] == b"ftypheic"


def is_radiometric(source: Source) -> bool:
    return source.first_bytes.startswith(_JPEG) and b"FLIR\0" in source.data and b"FFF\0" in source.data


def _radiometric(source: Source) -> Contents:
    exposure = flir.unpack(source.data)
    label = common.label_of(source.path, exposure.taken.date)
    if label.date == exposure.taken.date:  # A name that gives another day overrules the camera's clock.
        label = exposure.taken.on(label)
    wrong = settings.wrong(exposure.settings, source)
    used = settings.for_skin(exposure.settings, wrong)
    image = flir.celsius(exposure.ordered_counts, exposure.calibration, used)
    if not wrong:
        return common.contents(label, image)
    note = (
        f"The camera was set to {settings.described(exposure.settings, wrong)}, which cannot fit skin in a room. "
        f"The temperatures were calculated with {settings.described(used, wrong)} instead. Correct the camera."
    )
    return common.contents(label, image, note)


def _picture(source: Source) -> Contents:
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
    return common.picture_contents(label, picture)


def read(source: Source) -> Contents:
    if is_radiometric(source):
        return _radiometric(source)
    if source.first_bytes.startswith(_PNG) and common.is_database_name(source.path):
        return _picture(source)
    raise Refused(_NO_TEMPERATURES)
