"""Stored thermograms as upright feet, with the pictures and angiosomes that came in files of their own."""

from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.recording import Entry, Thermogram
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.soles.segmentation import corrected_feet
from plantar_dash.readers import open_source, read_file
from plantar_dash.readers.thermal.uncorrected import states_settings
from plantar_dash.study import outcomes, recordings, samples
from plantar_dash.study.store import Study

KINDS = ("thermogram",)


def image_of(study: Study, entry: Entry) -> Floats:
    """A file that states camera settings is read anew, since version 0.2.0 stored it without checking them."""
    stored = recordings.thermogram(study, entry.id).temperature_c.astype(float)
    if entry.label.identity == "published":
        return stored
    imported = samples.as_imported(study, entry)
    if not imported:
        return stored

    data, answers = imported
    if not states_settings(open_source(entry.path, data)):
        return stored
    try:
        contents = read_file(entry.path, data, outcomes.answers(study) | answers)[1]
    except NeedsInput as doubt:
        raise Refused(f"{doubt} Upload the file again to do so.") from None
    reread = contents.recordings[0].samples.require(Thermogram)
    return reread.temperature_c.astype(np.float32).astype(float)


def feet_of(study: Study, entry: Entry) -> list[ThermalFoot]:
    """One or two, whatever side the file's name gives."""
    image = image_of(study, entry)
    feet = corrected_feet(image, entry)
    if len(feet) > 1 or not np.isnan(image).any() or entry.loops:
        return feet
    shape = feet[0].temperature_c.shape
    picture = recordings.picture(study, entry)
    rgb = picture.rgb if picture and picture.rgb.shape[:2] == shape else None
    parts = recordings.angiosomes(study, entry)
    angiosomes = {
        name: ~np.isnan(part.temperature_c) for name, part in parts.items() if part.temperature_c.shape == shape
    }
    return [replace(feet[0], picture=rgb, angiosomes=angiosomes if len(angiosomes) == 4 else {})]
