"""The rule itself: numbers in, verdicts out."""
