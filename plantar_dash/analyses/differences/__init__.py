"""Differences in a measure between groups, conditions, sessions or sides."""
