"""This analysis's figures."""
