"""Findings follow the study by themselves, so there is nothing to run and this folder has no `Analysis`."""

from plantar_dash.contract import AnyAnalysis

ANALYSES: list[AnyAnalysis] = []
