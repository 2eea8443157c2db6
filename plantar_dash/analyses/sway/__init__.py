"""Postural sway."""
