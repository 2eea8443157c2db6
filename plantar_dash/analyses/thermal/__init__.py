"""Plantar temperature."""
