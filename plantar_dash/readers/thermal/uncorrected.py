"""Thermograms as studies of version 0.2.0 hold them: with the camera's settings, whether or not those fit skin."""

import re

from plantar_dash.model.recording import Samples, Thermogram
from plantar_dash.readers.source import Source
from plantar_dash.readers.thermal import flir, images, matrix


def states_settings(source: Source) -> bool:
    """Quick, and never False for a file that does."""
    top = source.first_bytes[:4096].replace(b"\0", b"")  # UTF-16 then reads as ASCII.
    return images.is_radiometric(source) or source.is_workbook or bool(re.search(rb"(?i)emissi|refl", top))


def samples_in(source: Source) -> list[Samples]:
    """For rebuilding such a study's samples. Empty for any other file."""
    if images.is_radiometric(source):
        exposure = flir.unpack(source.data)
        return [Thermogram(flir.celsius(exposure.counts, exposure.calibration, exposure.settings))]
    if states_settings(source) and matrix.recognises(source):
        return [one.samples for one in matrix.read_as_exported(source).recordings]
    return []
