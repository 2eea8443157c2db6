"""A fitting stores no result: each verdict is made from the study as it is. So this folder has no `Analysis`."""

from plantar_dash.contract import AnyAnalysis

ANALYSES: list[AnyAnalysis] = []
