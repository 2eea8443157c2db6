"""Findings as they head Overview and a participant's page."""
