"""Findings have no place of their own in the sidebar."""

from plantar_dash.ui.navigation import Part

PARTS: list[Part] = []
