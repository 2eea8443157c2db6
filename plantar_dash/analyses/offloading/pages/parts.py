"""A fitting is a tab of its participant's page, which web/site.py lists, and has no part of its own."""

from plantar_dash.ui.navigation import Part

PARTS: list[Part] = []
