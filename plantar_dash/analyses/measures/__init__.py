"""Pressure, force and timing of each foot, per step and region, and the study's table of them."""
