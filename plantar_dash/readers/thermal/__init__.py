"""Thermograms: temperature matrices, radiometric JPEGs and the Plantar Thermogram Database."""
