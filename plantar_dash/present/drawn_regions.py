"""The regions at which a foot map draws a measure."""

from collections.abc import Container
from dataclasses import replace

from plantar_dash.model.layouts import Layout
from plantar_dash.model.mapping import PLACES


def with_measured_regions(layout: Layout, measured: Container[str]) -> Layout:
    """For drawing only. A dense device also measures the lesser toes and the medial midfoot."""
    added = [place for place in PLACES if place.name in measured and place.name not in layout.clinical_names]
    return replace(layout, regions=(*layout.regions, *added))
