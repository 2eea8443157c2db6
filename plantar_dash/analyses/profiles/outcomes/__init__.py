"""Profiles against what became of the feet. It is worked out when asked for, since events change no profile."""
