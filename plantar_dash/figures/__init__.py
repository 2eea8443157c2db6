"""Results drawn as Plotly figures, in plain dictionaries."""
