"""A talk stores nothing: its address lists its slides."""

from plantar_dash.contract import AnyAnalysis

ANALYSES: list[AnyAnalysis] = []
