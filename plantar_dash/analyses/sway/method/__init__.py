"""Quiet standing: sway measures, and clustering by dynamic time warping (DTW)."""
