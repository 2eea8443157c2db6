"""Measures in the sidebar."""

from plantar_dash.analyses.measures.pages import overview
from plantar_dash.ui.navigation import Part

PARTS = [Part("Measures", "table", tabs={"Measures": overview})]
