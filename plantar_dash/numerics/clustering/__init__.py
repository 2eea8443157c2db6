"""Clustering of a distance matrix, and how far to believe it."""
