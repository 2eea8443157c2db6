"""Thermograms, and the temperature channels of insoles."""
