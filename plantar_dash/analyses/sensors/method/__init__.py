"""Sensor reduction: which sensors move together, and which few keep most of the signal."""
