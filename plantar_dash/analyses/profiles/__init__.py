"""Foot profiles."""
