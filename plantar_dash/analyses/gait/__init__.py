"""Gait models from the centre-of-pressure line."""
