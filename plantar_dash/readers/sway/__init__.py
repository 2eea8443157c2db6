"""Trials of quiet standing, from markers or a force plate, and the sheets that list them."""
