"""Plantar Dash: foot profiles from plantar pressure recordings."""

__version__ = "0.3.0"
