"""Stored thermograms as upright feet, with the pictures and angiosomes that came in files of their own."""

from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.thermal import ANGIOSOMES, ThermalFoot
from plantar_dash.numerics.soles.segmentation import corrected_feet
from plantar_dash.study import outcomes, recordings, samples
from plantar_dash.study.store import Study

KINDS = ("thermogram",)


def image_of(study: Study, entry: Entry) -> Floats:
    """A file that states camera settings is read anew, since version 0.2.0 stored it without checking them."""
    stored = recordings.values(study, entry.id).astype(float)
    if entry.label.identity == "published" or not (imported := samples.as_imported(study, entry)):
        return stored
    # These load slowly, and the database's feet do without them.
    from plantar_dash.readers import open_source, read_file
    from plantar_dash.readers.thermal.uncorrected import states_settings

    data, answers = imported
    if not states_settings(open_source(entry.path, data)):
        return stored
    try:
        contents = read_file(entry.path, data, outcomes.answers(study) | answers)[1]
    except NeedsInput as doubt:
        raise Refused(f"{doubt} Upload the file again to do so.") from None
    return contents.recordings[0].signal.values.astype(np.float32).astype(float)


def feet_of(study: Study, entry: Entry) -> list[ThermalFoot]:
    """One or two, whatever side the file's name gives."""
    image = image_of(study, entry)
    feet = corrected_feet(image, entry)
    if len(feet) > 1 or not np.isnan(image).any() or entry.loops:
        return feet
    parts = {name: recordings.values(study, part_id) for name, part_id in entry.attached}
    fitting = {name: values for name, values in parts.items() if values.shape[:2] == feet[0].temperature_c.shape}
    angiosomes = {name: ~np.isnan(fitting[name]) for name in ANGIOSOMES if name in fitting}
    return [replace(feet[0], picture=fitting.get("picture"), angiosomes=angiosomes if len(angiosomes) == 4 else {})]
