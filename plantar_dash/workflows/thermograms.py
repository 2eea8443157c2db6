"""Stored thermograms as upright feet, with the pictures and angiosomes that came in files of their own."""

from dataclasses import replace

import numpy as np

from plantar_dash.analysis.thermal.segmentation import upright_feet
from plantar_dash.model.recording import Entry
from plantar_dash.model.thermal import ANGIOSOMES, ThermalFoot
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

KINDS = ("thermogram",)


def feet_of(study: Study, entry: Entry) -> list[ThermalFoot]:
    """One foot for a segmented thermogram, and one or two for a whole image."""
    image = recordings.values(study, entry.id).astype(float)
    feet = upright_feet(image, entry.label.side, entry.seeds)
    if len(feet) > 1 or not np.isnan(image).any():
        return feet
    parts = {name: recordings.values(study, part_id) for name, part_id in entry.attached}
    fitting = {name: values for name, values in parts.items() if values.shape[:2] == feet[0].temperature_c.shape}
    angiosomes = {name: ~np.isnan(fitting[name]) for name in ANGIOSOMES if name in fitting}
    return [replace(feet[0], picture=fitting.get("picture"), angiosomes=angiosomes if len(angiosomes) == 4 else {})]
