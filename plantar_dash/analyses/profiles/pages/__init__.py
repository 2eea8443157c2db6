"""This analysis in the dashboard. `parts` lists the pages."""
