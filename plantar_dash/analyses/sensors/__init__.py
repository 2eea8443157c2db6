"""Sensor reduction."""
