"""The cohort filter: reading what was typed, applying it to recordings, and putting it into words."""
