"""Synthetic cohorts, written as ordinary files."""
